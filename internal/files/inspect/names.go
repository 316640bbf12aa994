package inspect

import (
	"fmt"
	"path"
	"strings"
	"unicode"

	"github.com/gabriel-vasile/mimetype"
	"golang.org/x/text/unicode/norm"
)

// longestExtension keeps a sentence after a dot from counting as an extension.
const longestExtension = 32

// SafeName turns a sender's name for a file into one path component that is safe
// on any system. A nameless file becomes "file-<n>" with its MIME type's extension.
func SafeName(name, mimeType string, n int) string {
	name = strings.Map(func(r rune) rune {
		if strings.ContainsRune(`/\:<>"|?*`, r) || isControl(r) {
			return '_'
		}
		return r
	}, name)
	name = strings.TrimRight(norm.NFC.String(name), ". ")
	if name == "" {
		name = fmt.Sprintf("file-%d", n)
		if known := mimetype.Lookup(bareType(mimeType)); known != nil {
			name += known.Extension()
		}
	}
	// Cut first: "con", many spaces and an "x" is a device only once it is cut.
	if name = shorten(name, ""); name[0] == '.' || isDevice(name) {
		return shorten("_"+name, "")
	}
	return name
}

// Numbered turns the safe name "a.txt" into "a (n).txt", within 255 bytes.
func Numbered(name string, n int) string { return shorten(name, fmt.Sprintf(" (%d)", n)) }

// WithSuffix appends a suffix such as ".unpacked" to a safe name, within 255 bytes.
func WithSuffix(name, suffix string) string { return cut(name, maxNameBytes-len(suffix)) + suffix }

// shorten puts mark before the extension, and cuts the stem until the name fits.
func shorten(name, mark string) string {
	ext := path.Ext(name)
	if inner := path.Ext(strings.TrimSuffix(name, ext)); strings.EqualFold(inner, ".tar") {
		ext = inner + ext
	}
	if len(ext) > longestExtension {
		ext = ""
	}
	if len(name) > maxNameBytes && mark+ext == "" {
		mark = "_" // or the cut could leave ".exe" or a dot at the end
	}
	return WithSuffix(strings.TrimSuffix(name, ext), mark+ext)
}

// cut drops what is past size bytes, and any half character.
func cut(text string, size int) string {
	return strings.ToValidUTF8(text[:min(size, len(text))], "")
}

func isControl(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

func isDevice(name string) bool {
	stem, _, _ := strings.Cut(name, ".")
	return listed(deviceNames, policyName(stem))
}
