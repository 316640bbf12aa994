package inspect

import (
	"fmt"
	"path"
	"strings"
	"unicode"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// longestExtension keeps a sentence after a dot from counting as an extension.
const longestExtension = 32

// SafeName turns a sender's name for a file into one path component that is safe
// on any system, and can be typed back. A nameless file becomes "file-<n>" with its MIME type's extension.
func SafeName(name, mimeType string, n int) string {
	name = strings.Map(func(r rune) rune {
		if strings.ContainsRune(`/\:<>"|?*`, r) || isControl(r) {
			return '_'
		}
		return r
	}, name)
	name = strings.TrimRight(text.Typeable(name), ". ")
	if name == "" {
		name = fmt.Sprintf("file-%d", n) + extensionOf(bareType(mimeType))
	}
	// Shorten first, since "con", many spaces and an "x" is a device's name only once it is cut.
	name = shorten(name, "")
	isHidden := name[0] == '.'
	if isHidden || isDevice(name) {
		return shorten("_"+name, "")
	}
	return name
}

// Numbered turns the safe name "a.txt" into "a (n).txt", within 255 bytes.
func Numbered(name string, n int) string { return shorten(name, fmt.Sprintf(" (%d)", n)) }

// WithSuffix appends a suffix such as ".unpacked" to a safe name, within 255 bytes.
func WithSuffix(name, suffix string) string {
	return text.CutBytes(name, maxNameBytes-len(suffix)) + suffix
}

// shorten puts mark before the extension, and cuts the stem until the name fits.
func shorten(name, mark string) string {
	ext := path.Ext(name)
	if inner := path.Ext(strings.TrimSuffix(name, ext)); strings.EqualFold(inner, ".tar") {
		ext = inner + ext // ".tar.gz" stays together.
	}
	if len(ext) > longestExtension {
		ext = ""
	}
	if len(name) > maxNameBytes && mark+ext == "" {
		mark = "_" // Otherwise the cut could leave ".exe", or a dot, at the end.
	}
	return WithSuffix(strings.TrimSuffix(name, ext), mark+ext)
}

// isControl is also true of the characters that break a line or change the direction of text.
func isControl(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// isDevice reports whether Windows would take the name for a device, such as "con.txt".
func isDevice(name string) bool {
	stem, _, _ := strings.Cut(name, ".")
	return listed(deviceNames, policyName(stem))
}
