package hub

// This file judges what a file is. What its sender declared does not count.

import (
	"bytes"
	"io"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/gabriel-vasile/mimetype"
)

// judgedBytes is how much of a file's start decides its type.
const judgedBytes = 4096

// textTypes are the kinds of text that only a name tells apart for sure.
var textTypes = map[string]string{
	".txt": "text/plain", ".log": "text/plain", ".csv": "text/csv", ".md": "text/markdown", ".diff": "text/x-diff", ".patch": "text/x-diff",
}

// judgeType returns a file's media type, without parameters, and whether it can be read as text.
func (c FileContent) judgeType() (mediaType string, isText bool, err error) {
	start, err := io.ReadAll(io.NewSectionReader(c.Bytes, 0, judgedBytes))
	if err != nil {
		return "", false, err
	}
	detected := mimetype.Detect(start)
	// The library takes a log with a backspace in it for unknown bytes, and a table that starts with MZ for a program.
	mayBeText := isKindOfText(detected) || isUTF8WithoutNUL(start)
	if byName := textTypes[strings.ToLower(path.Ext(c.Name))]; byName != "" && mayBeText {
		return byName, true, nil
	}
	if detected.Is("application/octet-stream") && mayBeText {
		return "text/plain", true, nil
	}
	mediaType, _, _ = strings.Cut(detected.String(), ";")
	return mediaType, isKindOfText(detected), nil
}

func isKindOfText(detected *mimetype.MIME) bool {
	for kind := detected; kind != nil; kind = kind.Parent() {
		if kind.Is("text/plain") {
			return true
		}
	}
	return false
}

// isUTF8WithoutNUL allows for a last character that is cut off.
func isUTF8WithoutNUL(start []byte) bool {
	whole := bytes.TrimRight(start, string(utf8.RuneError))
	return utf8.Valid(whole) && !bytes.ContainsRune(whole, 0)
}
