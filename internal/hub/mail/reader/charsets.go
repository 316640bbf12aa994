package reader

// The libraries turn bytes into text. This file adds to their labels, and tells where they could not.

import (
	"io"
	"mime"
	"strings"
	"unicode/utf8"

	"github.com/emersion/go-message/charset"
	htmlcharset "golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// undecoded stands for bytes in an unnamed charset, until it is known whether they would be posted. Unicode keeps it for such use.
const undecoded = "\uffff"

var (
	// asciiWord and latin1Word start encoded words that [mime.WordDecoder] would read without the labels below.
	asciiWord  = text.LazyRegexp(`(?i)=\?us-ascii\?`)
	latin1Word = text.LazyRegexp(`(?i)=\?iso-8859-1\?`)
	// garbled is a byte that was not decoded, a C1 control, or an encoded word that is left.
	garbled = text.LazyRegexp(`[\x{fffd}\x{80}-\x{9f}]|=\?[^?\s]+\?[bBqQ]\?[^?]*\?=`)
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

// markUndecoded puts [undecoded] in the place of what the part's charset left as it was.
func (p part) markUndecoded(content string) string {
	// Text that is declared as UTF-8 shows a damaged byte as U+FFFD.
	if utf8.ValidString(content) || strings.EqualFold(p.params["charset"], "utf-8") {
		return content
	}
	if p.mediaType == "text/html" {
		// The library gives this very value only as its guess, for a page that declares nothing.
		if declared, _, _ := htmlcharset.DetermineEncoding([]byte(content), ""); declared != charmap.Windows1252 {
			content, _ = declared.NewDecoder().String(content) // Decoders replace what they cannot read.
		}
	}
	var marked strings.Builder
	for line := range strings.Lines(content) {
		standIn := undecoded
		if isCutInCharacter(strings.TrimRight(line, "\r\n")) {
			standIn = string(utf8.RuneError)
		}
		marked.WriteString(strings.ToValidUTF8(line, standIn))
	}
	return marked.String()
}

// isCutInCharacter reports whether a line is UTF-8 up to a last character that lacks its end, as "head -c" leaves it.
func isCutInCharacter(line string) bool {
	whole := strings.ToValidUTF8(line, "")
	end, isAtEnd := strings.CutPrefix(line, whole)
	// One byte after plain ASCII is as likely a letter in Latin-1.
	mayBeLatin1 := len(end) == 1 && utf8.RuneCountInString(whole) == len(whole)
	return isAtEnd && !utf8.FullRuneInString(end) && !mayBeLatin1
}

// headerText decodes the encoded words of a subject or a file's name, as far as it can.
// Unless that is all of it, the text still serves to find a "Fwd:" or an extension, but is not fit to post.
func headerText(value string) (decoded string, isReadable bool) {
	isKnown := true
	words := mime.WordDecoder{CharsetReader: func(label string, input io.Reader) (io.Reader, error) {
		if decoder, err := charset.Reader(label, input); err == nil {
			return decoder, nil
		}
		isKnown = false
		return input, nil
	}}
	value = asciiWord().ReplaceAllString(value, "=?ascii?")
	value = latin1Word().ReplaceAllString(value, "=?windows-1252?")
	decoded, _ = words.DecodeHeader(value) // Only its CharsetReader could fail.
	return oneLine(decoded), isKnown && !garbled().MatchString(decoded)
}
