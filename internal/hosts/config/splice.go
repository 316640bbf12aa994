package config

import "strings"

// This file edits text by byte offsets, and keeps the file's own line ends.

const (
	whitespace        = " \t\r\n"
	defaultIndentStep = "  "
)

func isBlank(text string) bool { return strings.Trim(text, whitespace) == "" }

// A span is text[start:end].
type span struct{ start, end int }

// splice replaces a part of text with added. If text has CRLF line ends, added gets them too.
func splice(text string, at span, added string) string {
	if strings.Contains(text, "\r\n") {
		added = strings.ReplaceAll(added, "\n", "\r\n")
	}
	return text[:at.start] + added + text[at.end:]
}

// lineStart is where the line at this offset starts.
func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

// nextLine is where the line after the one at this offset starts.
func nextLine(text string, at int) int {
	if i := strings.IndexByte(text[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(text)
}

// indentAt is the indentation of the line at this offset.
func indentAt(text string, at int) string {
	line := text[lineStart(text, at):]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// addLines inserts whole lines at an offset, which is the start of a line or the
// end of text. If text does not end with a line end, the result does not either.
func addLines(text string, at int, added string) string {
	if at > 0 && text[at-1] != '\n' {
		added = "\n" + strings.TrimSuffix(added, "\n")
	}
	return splice(text, span{at, at}, added)
}

// cutLines removes whole lines. It undoes [addLines] byte for byte.
func cutLines(text string, at span) string {
	if at.end == len(text) && !strings.HasSuffix(text, "\n") {
		return strings.TrimSuffix(strings.TrimSuffix(text[:at.start], "\n"), "\r")
	}
	return text[:at.start] + text[at.end:]
}
