package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"

	gmtext "github.com/yuin/goldmark/text"
)

// maxContext is how many bytes on each side of a mark are read to judge it.
// Without a bound, a long line of marks would cost the square of its length.
const maxContext = 120

// lineContext is the text on the same line before and after a run of marks.
// The parsers read it to tell formatting from a path, a sum or a pattern.
type lineContext struct{ before, after string }

// contextOf returns the context of the next length bytes that block will read.
func contextOf(block gmtext.Reader, length int) lineContext {
	line, segment := block.PeekLine()
	before := string(block.Source()[max(segment.Start-maxContext, 0):segment.Start])
	after := string(line[length:min(length+maxContext, len(line))])
	startOfLine := strings.LastIndexByte(before, '\n') + 1
	return lineContext{before: before[startOfLine:], after: strings.TrimRight(after, "\r\n")}
}

// previous is the character before, or a space at the start of a line.
func (c lineContext) previous() rune {
	if c.before == "" {
		return ' '
	}
	r, _ := utf8.DecodeLastRuneInString(c.before)
	return r
}

// next is the character after, or a space at the end of a line.
func (c lineContext) next() rune {
	if c.after == "" {
		return ' '
	}
	r, _ := utf8.DecodeRuneInString(c.after)
	return r
}

// within narrows the context: each side ends before the first character for which belongs is false.
func (c lineContext) within(belongs func(rune) bool) lineContext {
	return lineContext{
		before: c.before[len(strings.TrimRightFunc(c.before, belongs)):],
		after:  c.after[:len(c.after)-len(strings.TrimLeftFunc(c.after, belongs))],
	}
}

// word narrows the context to what stands between spaces.
func (c lineContext) word() lineContext {
	return c.within(func(r rune) bool { return !unicode.IsSpace(r) })
}

// isAlphanumeric is true of letters, digits and combining accents, in any script.
func isAlphanumeric(r rune) bool { return unicode.In(r, unicode.L, unicode.N, unicode.M) }
