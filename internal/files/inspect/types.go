package inspect

import (
	"archive/tar"
	"bytes"
	"errors"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// A format says how a file's bytes are read.
type format int

const (
	plain format = iota
	zipped
	tarred
	gzipped
	document
)

const tarBlock = 512

// checkType applies every rule that needs only a file's name, declared type and first bytes.
func (p *pass) checkType(at place, name, mimeType string, head []byte) (format, error) {
	ext, mimeType := extension(name), bareType(mimeType)
	if err := checkLabel(at, ext, mimeType); err != nil {
		return 0, err
	}
	for _, m := range refusedMagic {
		if hasAt(head, m.offset, m.magic) && (m.nulWithin == 0 || slices.Contains(head[:min(m.nulWithin, len(head))], 0)) {
			return 0, at.refuse("is, by its content, "+m.what, otherWay)
		}
	}
	// macOS keeps a file's attributes under its name with "._" in front,
	// so there the extension promises nothing about the bytes. That of a key file still refuses.
	if strings.HasPrefix(name, "._") && hasAt(head, 0, "\x00\x05\x16\x07") && !onlyForKeys(ext) {
		ext = ""
	}
	found := formatOf(head, ext)
	isDocument := found == zipped && listed(documentExtensions, ext)
	if p.sending {
		if err := checkSecretName(at, name); err != nil {
			return 0, err
		}
		if listed(secretExtensions, ext) && !isDocument {
			return 0, at.keyFile(ext)
		}
		if listed(scriptExtensions, ext) && !isText(head) {
			return 0, at.refuse("is named as a script but is not UTF-8 text", "Save it as UTF-8 and try again.")
		}
	}
	for _, l := range labels {
		if (listed(l.extensions, ext) || listed(l.mimeTypes, mimeType)) && !slices.Contains(l.formats, found) {
			return 0, at.mislabelled(l.what)
		}
	}
	if isDocument {
		return document, nil
	}
	return found, nil
}

func onlyForKeys(ext string) bool {
	return listed(secretExtensions, ext) && !listed(documentExtensions, ext)
}

func checkLabel(at place, ext, mimeType string) error {
	for _, t := range refusedTypes {
		if listed(t.extensions, ext) {
			return at.refuse("is, by its extension (."+ext+"), "+t.what, otherWay)
		}
		if listed(t.mimeTypes, mimeType) {
			return at.refuse("is, by its type ("+mimeType+"), "+t.what, otherWay)
		}
	}
	return nil
}

// formatOf does not ask mimetype, which names the likeliest type:
// a tar whose first entry is called "%PDF-" must still be checked as a tar.
func formatOf(head []byte, ext string) format {
	switch {
	case hasAt(head, 0, zipLocalMagic), hasAt(head, 0, zipEndMagic),
		hasAt(head, 0, zipDescriptorMagic), hasAt(head, 0, "PK00"+zipLocalMagic):
		return zipped
	case hasAt(head, 0, "\x1f\x8b"):
		return gzipped
	case len(head) < tarBlock:
		return plain
	case allZero(head[:tarBlock]):
		if ext == "tar" { // one without entries
			return tarred
		}
		return plain
	case hasAt(head, 257, "ustar\x00"), hasAt(head, 257, "ustar  \x00"):
		return tarred
	}
	// The oldest tars have no magic, only a checksum.
	if _, err := tar.NewReader(bytes.NewReader(head[:tarBlock])).Next(); !errors.Is(err, tar.ErrHeader) {
		return tarred
	}
	return plain
}

// isText reports whether head is UTF-8 without NULs. A full head may end within a character.
func isText(head []byte) bool {
	for rest := head; len(rest) > 0; {
		r, size := utf8.DecodeRune(rest)
		if r == utf8.RuneError && size == 1 {
			return len(head) == headSize && !utf8.FullRune(rest)
		}
		if r == 0 {
			return false
		}
		rest = rest[size:]
	}
	return true
}

// policyName is a name as the tables spell it.
func policyName(name string) string { return strings.TrimRight(text.FoldName(name), ". ") }

func extension(name string) string { return strings.TrimPrefix(path.Ext(policyName(name)), ".") }

func listed(list, word string) bool {
	for field := range strings.FieldsSeq(list) {
		if field == word {
			return true
		}
	}
	return false
}

func hasAt(data []byte, offset int, magic string) bool {
	return len(data) >= offset+len(magic) && string(data[offset:offset+len(magic)]) == magic
}

func allZero(data []byte) bool { return bytes.Count(data, []byte{0}) == len(data) }
