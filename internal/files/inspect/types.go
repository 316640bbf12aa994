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
	// document is a zip that counts as one file, such as a .docx.
	document
	// compound is an OLE compound file, such as a .doc, or a .docx with a password.
	compound
)

const (
	tarBlock       = 512
	tarMagicOffset = 257
	// appleDoubleMagic starts the file "._name" in which macOS keeps the attributes of "name".
	appleDoubleMagic = "\x00\x05\x16\x07"
)

// checkType applies every rule that needs only a file's name, declared type and first bytes.
func (c *checker) checkType(at subject, name, mimeType string, head []byte) (format, error) {
	ext, mimeType := extension(name), bareType(mimeType)
	if err := checkLabel(at, ext, mimeType); err != nil {
		return 0, err
	}
	if err := checkMagic(at, head); err != nil {
		return 0, err
	}
	// The extension of an attributes file promises nothing about its bytes. That of a key file still refuses it.
	holdsAttributes := strings.HasPrefix(name, "._") && hasAt(head, 0, appleDoubleMagic)
	if holdsAttributes && !onlyForKeys(ext) {
		ext = ""
	}

	found := formatOf(head, ext)
	isDocument := found == zipped && listed(documentExtensions, ext)
	if c.sending {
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
	if found == compound && listed(protectableExtensions, ext) {
		if c.sending {
			return 0, at.refuse("has a password or is in Office's old format, so it cannot be checked", "Save it again without a password, or ask the user to send it.")
		}
		ext = "" // It does not promise a zip.
	}
	if err := checkPromisedFormat(at, ext, mimeType, found); err != nil {
		return 0, err
	}
	if isDocument {
		return document, nil
	}
	return found, nil
}

// onlyForKeys is false of .key, which is also the extension of a Keynote document.
func onlyForKeys(ext string) bool {
	return listed(secretExtensions, ext) && !listed(documentExtensions, ext)
}

// checkLabel refuses a file whose extension or declared MIME type is among [refusedTypes].
func checkLabel(at subject, ext, mimeType string) error {
	for _, refused := range refusedTypes {
		if listed(refused.extensions, ext) {
			return at.refuse("is, by its extension (."+ext+"), "+refused.what, otherWay)
		}
		if listed(refused.mimeTypes, mimeType) {
			return at.refuse("is, by its type ("+mimeType+"), "+refused.what, otherWay)
		}
	}
	return nil
}

// checkMagic refuses a file that starts as one of [refusedMagic] does, whatever it is called.
func checkMagic(at subject, head []byte) error {
	for _, refused := range refusedMagic {
		if !hasAt(head, refused.offset, refused.magic) {
			continue
		}
		mayBeText := refused.nulWithin > 0 && !slices.Contains(head[:min(refused.nulWithin, len(head))], 0)
		if !mayBeText {
			return at.refuse("is, by its content, "+refused.what, otherWay)
		}
	}
	return nil
}

// checkPromisedFormat refuses a file that is labelled as an archive or a document, and is something else.
func checkPromisedFormat(at subject, ext, mimeType string, found format) error {
	for _, label := range labels {
		promised := listed(label.extensions, ext) || listed(label.mimeTypes, mimeType)
		if promised && !slices.Contains(label.formats, found) {
			return at.mislabelled(label.what)
		}
	}
	return nil
}

// formatOf recognises an archive or a compound file by its first bytes. It does not ask package
// mimetype, which names only the likeliest type: a tar whose first entry is called "%PDF-" must still be checked as a tar.
func formatOf(head []byte, ext string) format {
	switch {
	case hasAt(head, 0, zipLocalMagic), hasAt(head, 0, zipEndMagic),
		hasAt(head, 0, zipDescriptorMagic), hasAt(head, 0, "PK00"+zipLocalMagic):
		return zipped
	case hasAt(head, 0, gzipMagic):
		return gzipped
	case len(head) < tarBlock:
		return plain
	case allZero(head[:tarBlock]):
		if ext == "tar" {
			return tarred // It has no entries.
		}
		return plain
	case hasAt(head, tarMagicOffset, "ustar\x00"), hasAt(head, tarMagicOffset, "ustar  \x00"):
		return tarred
	}
	// The oldest tars have no magic, only a checksum.
	if _, err := tar.NewReader(bytes.NewReader(head[:tarBlock])).Next(); !errors.Is(err, tar.ErrHeader) {
		return tarred
	}
	if hasAt(head, 0, compoundMagic) {
		return compound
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

// policyName is a name as the policy's tables spell it: folded, and without the
// dots and spaces at its end, which Windows drops.
func policyName(name string) string { return strings.TrimRight(text.FoldName(name), ". ") }

func extension(name string) string { return strings.TrimPrefix(path.Ext(policyName(name)), ".") }

// listed reports whether word is in a list that is separated by white space.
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
