// Package styled draws Markdown as a messaging app shows text: plain characters,
// with ranges that are bold, italic, struck through or monospace.
//
// The result holds no markup, so an agent's text can never be parsed a second
// time. It can be cut and joined without losing its styles.
package styled

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf16"
)

// Style is a set of text styles.
type Style uint8

const (
	Bold Style = 1 << iota
	Italic
	Strikethrough
	Monospace

	Plain Style = 0
)

// Char is one character with its styles.
type Char struct {
	Rune  rune
	Style Style
}

// Text is a run of styled characters. Its length counts characters.
type Text []Char

// otherLineBreaks are the characters besides the line feed that a phone may show as a new line.
const otherLineBreaks = "\r\v\f\u0085\u2028\u2029"

// Add appends plain characters in one style. It writes every kind of line
// break as a line feed, so that no line escapes [Text.Indent].
func (t Text) Add(characters string, style Style) Text {
	for _, r := range strings.ReplaceAll(characters, "\r\n", "\n") {
		if strings.ContainsRune(otherLineBreaks, r) {
			r = '\n'
		}
		t = append(t, Char{r, style})
	}
	return t
}

// Indent returns a copy with prefix before each line but the first.
func (t Text) Indent(prefix string) Text {
	var indented Text
	for _, char := range t {
		if char.Rune == '\n' {
			indented = indented.Add("\n"+prefix, Plain)
		} else {
			indented = append(indented, char)
		}
	}
	return indented
}

// Split cuts the text into parts of at most limit characters. A part ends
// after a line, or else after a word, if one ends in its last quarter.
func (t Text) Split(limit int) []Text {
	var parts []Text
	for len(t) > limit {
		end := cmp.Or(t[:limit].lateEnd('\n'), t[:limit].lateEnd(' '), limit)
		parts = append(parts, t[:end])
		t = t[end:]
	}
	return append(parts, t)
}

// lateEnd returns the position after the last separator in the text's last quarter, or 0 if there is none.
func (t Text) lateEnd(separator rune) int {
	for end := len(t); end > len(t)*3/4; end-- {
		if t[end-1].Rune == separator {
			return end
		}
	}
	return 0
}

// String returns the characters without their styles.
func (t Text) String() string {
	var plain strings.Builder
	for _, char := range t {
		plain.WriteRune(char.Rune)
	}
	return plain.String()
}

// Range is a stretch of text that has one style. Start and Length count UTF-16
// units, as messaging apps do. Ranges of different styles may overlap.
type Range struct {
	Style         Style
	Start, Length int
}

// Ranges lists the styled stretches, in the order in which they start.
func (t Text) Ranges() []Range {
	var ranges []Range
	for _, style := range []Style{Bold, Italic, Strikethrough, Monospace} {
		ranges = append(ranges, t.rangesOf(style)...)
	}
	slices.SortStableFunc(ranges, func(a, b Range) int { return cmp.Compare(a.Start, b.Start) })
	return ranges
}

func (t Text) rangesOf(style Style) []Range {
	var ranges []Range
	offset, inRange := 0, false
	for _, char := range t {
		hasStyle, units := char.Style&style != 0, utf16.RuneLen(char.Rune)
		if hasStyle && !inRange {
			ranges = append(ranges, Range{Style: style, Start: offset})
		}
		if hasStyle {
			ranges[len(ranges)-1].Length += units
		}
		inRange = hasStyle
		offset += units
	}
	return ranges
}
