package reader

// The mail library turns bytes into text. This file only adds to its table of labels.

import (
	"mime"
	"unicode/utf8"

	"github.com/emersion/go-message/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
)

func init() {
	// Mail labelled Latin-1 is often Windows-1252, which only adds to it.
	charset.RegisterEncoding("iso-8859-1", charmap.Windows1252)
	// A program writes these when it does not know its charset. Like no label, they are read as UTF-8.
	for _, label := range []string{"", "unknown-8bit", "x-unknown", "unknown", "ascii", "us-ascii", "ansi_x3.4-1968"} {
		charset.RegisterEncoding(label, encoding.Nop)
	}
	// The library has these labels but not their charsets, and would give nonsense with no error.
	for _, label := range []string{"iso-2022-kr", "csiso2022kr", "iso-2022-cn", "iso-2022-cn-ext", "replacement", "x-user-defined"} {
		charset.RegisterEncoding(label, nil)
	}
}

// headerText decodes the encoded words of a subject or a file's name, and reports whether it could be read.
func headerText(value string) (string, bool) {
	words := mime.WordDecoder{CharsetReader: charset.Reader}
	decoded, err := words.DecodeHeader(value)
	if err != nil {
		return "", false
	}
	if !utf8.ValidString(decoded) {
		return "", false
	}
	return oneLine(decoded), true
}
