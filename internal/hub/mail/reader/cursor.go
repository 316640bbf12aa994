package reader

// This file follows a copy through the mail that it was made from.

import (
	"slices"
	"strings"
)

const (
	// sureBytes is how much of a text does not match by chance. The hub's shortest first line is longer.
	sureBytes = 28
	// similarBytes is how much a changed line shares with its original, unless that is short.
	similarBytes = 12
	// maxSkipBytes is how much a copy may leave out at once.
	maxSkipBytes = 1 << 10
)

// A cursor is how far a copy has come in one of the hub's mails.
type cursor struct {
	mail   *flatText
	offset int
}

func (c cursor) rest() string { return c.mail.all[c.offset:] }

func (c cursor) hasMore() bool { return c.rest() != "" }

func (c cursor) after(bytes int) cursor { return cursor{c.mail, c.offset + bytes} }

// restOfLine is the text up to the next end of a line.
func (c cursor) restOfLine() string {
	if !c.hasMore() {
		return ""
	}
	i, _ := slices.BinarySearch(c.mail.ends, c.offset+1)
	return c.mail.all[c.offset:c.mail.ends[i]]
}

func (c cursor) endsLine() bool {
	_, found := slices.BinarySearch(c.mail.ends, c.offset)
	return found
}

// endsParagraph reports whether a blank line comes next.
func (c cursor) endsParagraph() bool {
	i, _ := slices.BinarySearch(c.mail.ends, c.offset)
	return i+1 < len(c.mail.ends) && c.mail.ends[i+1] == c.offset
}

// goesOnWith reports whether text starts as the rest of the cursor's line does.
func (c cursor) goesOnWith(text string) bool {
	next := c.restOfLine()
	return next != "" && strings.HasPrefix(text, next[:min(len(next), sureBytes)])
}

// A replyLine is one line of the reply, as it was written and normalized.
type replyLine struct {
	raw, text string
	// tail is the normalized reply from this line to its end.
	tail string
}

// below is the normalized reply after this line.
func (l replyLine) below() string { return l.tail[len(l.text):] }

// A matcher reports whether a line goes on from a cursor, and where it ends if so.
type matcher func(cursor, replyLine) (cursor, bool)

// advance returns the cursors that a line leads to.
func advance(cursors []cursor, line replyLine, match matcher) []cursor {
	var reached []cursor
	for _, c := range cursors {
		if next, ok := match(c, line); ok {
			reached = append(reached, next)
		}
	}
	return reached
}

// matchStart takes a line with which a copy surely starts.
func matchStart(c cursor, line replyLine) (cursor, bool) {
	length := max(len(line.text), sureBytes)
	if length > len(line.tail) {
		return c, false
	}
	return c.after(len(line.text)), strings.HasPrefix(c.rest(), line.tail[:length])
}

// matchPrefixedStart takes a line that has something, such as "[EXTERNAL]", before a whole line of the mail.
func matchPrefixedStart(c cursor, line replyLine) (cursor, bool) {
	if len(line.text) < sureBytes {
		return c, false
	}
	original := c.restOfLine()
	return c.after(len(original)), len(original) >= sureBytes && strings.HasSuffix(line.text, original)
}

// matchNext takes a line that is the next piece of the mail. A short answer may be that by chance, so
// the piece must end a line of the mail, or be long, or be followed by the rest of its line.
func matchNext(c cursor, line replyLine) (cursor, bool) {
	if !strings.HasPrefix(c.rest(), line.text) {
		return c, false
	}
	next := c.after(len(line.text))
	return next, next.endsLine() || len(line.text) >= sureBytes || c.goesOnWith(line.tail)
}

// matchLater takes a long line that comes a little later in the mail.
func matchLater(c cursor, line replyLine) (cursor, bool) {
	if len(line.text) < sureBytes {
		return c, false
	}
	rest := c.rest()
	skipped := strings.Index(rest[:min(len(rest), maxSkipBytes+len(line.text))], line.text)
	return c.after(skipped + len(line.text)), skipped >= 0
}

// matchAfterChange gets back in step below a line that was changed. It takes that line's wrapped end, or the next line.
func matchAfterChange(c cursor, line replyLine) (cursor, bool) {
	original := c.restOfLine()
	end := c.after(len(original))
	if !c.endsLine() && strings.HasSuffix(original, line.text) {
		return end, true
	}
	return matchNext(end, line)
}

// matchChanged takes a line that starts or ends much like the mail's next line.
func matchChanged(c cursor, line replyLine) (cursor, bool) {
	original := c.restOfLine()
	shorter := min(len(original), len(line.text))
	prefix, suffix := 0, 0
	for prefix < shorter && original[prefix] == line.text[prefix] {
		prefix++
	}
	for prefix+suffix < shorter && original[len(original)-1-suffix] == line.text[len(line.text)-1-suffix] {
		suffix++
	}
	if prefix+suffix < min(similarBytes, len(original)/2+1) {
		return c, false
	}
	if c.goesOnWith(line.below()) {
		return c, false // The original is still to come, so this is an answer that resembles it.
	}
	if suffix > 0 {
		return c.after(len(original)), true
	}
	return c.after(prefix), true
}
