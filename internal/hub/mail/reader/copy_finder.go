package reader

// This file decides, line by line, what in a reply is copied from the hub's mails.

import (
	"slices"
	"strings"
)

// A copyFinder takes a reply from the top, one line at a time.
type copyFinder struct {
	earlier                Earlier
	subject                string
	fixedLines, paragraphs []cursor
	// cursors has several entries while the current copy fits several mails.
	cursors []cursor
	// hasQuoteMarks says that the current copy started with ">", and isIntroduced that it did below an attribution.
	hasQuoteMarks, isIntroduced bool
	// isSingleSpaced says that the current copy does not have a blank line after every line.
	isSingleSpaced bool
	// marked is the result so far.
	marked []string
}

// take adds a line to the result and reports true, unless the line is the sender's.
func (f *copyFinder) take(line replyLine) bool {
	if line.text == "" {
		return f.takeWordless(line)
	}
	cursors := f.cursors
	if f.hasQuoteMarks && !isQuoted(line.raw) {
		// In such a copy, only the rest of a wrapped line can lack its mark.
		cursors = inMidLine(cursors)
	}
	if reached := advance(cursors, line, matchNext); len(reached) > 0 {
		return f.takeNext(reached, line)
	}
	if f.startCopy(line) {
		return true
	}
	if reached := advance(cursors, line, matchLater); len(reached) > 0 {
		f.drop(reached, line)
		return true
	}
	if reached := advance(cursors, line, matchChanged); len(reached) > 0 {
		f.keepAsQuote(reached, line)
		return true
	}
	// Unless the line above may be a changed one, a later line of the mail is an answer that picks it.
	if f.followsCopy() || isBlank(f.lastLine(0)) {
		cursors = inMidLine(cursors)
	}
	reached := advance(cursors, line, matchAfterChange)
	switch {
	case len(reached) == 0:
		return false
	case goesOnBelow(reached, line), f.followsCopy():
		f.drop(reached, line)
	default:
		f.keepAsQuote(reached, line)
	}
	return true
}

// takeWordless takes a line of a copy that has only quote marks, or a link's target.
func (f *copyFinder) takeWordless(line replyLine) bool {
	if isBlank(line.raw) || !f.followsCopy() {
		return false
	}
	if strings.Contains(line.raw, "://") {
		f.keepAsQuote(f.cursors, line)
	} else {
		f.drop(f.cursors, line)
	}
	return true
}

// takeNext judges a line that is the mail's next. A short one at which the copy stops may be an answer, as "staging" to "Which one?".
func (f *copyFinder) takeNext(reached []cursor, line replyLine) bool {
	isSure := isQuoted(line.raw) || len(line.text) >= sureBytes || goesOnBelow(reached, line)
	followsGap := isBlank(f.lastLine(0)) && isCopy(f.lastLine(1))
	isSetApart := followsGap && f.isSingleSpaced && !slices.ContainsFunc(f.cursors, cursor.endsParagraph)
	stopsEarly := line.below() == "" && allHaveMore(reached)
	switch {
	case !isSure && isSetApart:
		return false
	case !isSure && stopsEarly:
		f.keepAsQuote(reached, line)
	default:
		f.isSingleSpaced = f.isSingleSpaced || f.followsCopy()
		f.drop(reached, line)
	}
	return true
}

// startCopy takes a line that starts a copy, and drops the attribution above it.
func (f *copyFinder) startCopy(line replyLine) bool {
	if reached := advance(f.fixedLines, line, matchStart); len(reached) > 0 {
		f.dropIntroduction(line)
		f.drop(reached, line)
		return true
	}
	if reached := advance(f.fixedLines, line, matchPrefixedStart); len(reached) > 0 {
		f.dropIntroduction(line)
		f.keepAsQuote(reached, line)
		return true
	}
	// Looking for an introduction is the slow part, so it comes second.
	startsParagraph := slices.ContainsFunc(f.paragraphs, func(c cursor) bool { return strings.HasPrefix(c.rest(), line.text) })
	if !startsParagraph || f.earlier.introductionLines(f.marked) == 0 {
		return false
	}
	reached := advance(f.paragraphs, line, matchNext)
	if len(reached) == 0 {
		return false
	}
	f.dropIntroduction(line)
	f.drop(reached, line)
	return true
}

// dropIntroduction drops the attribution or header block above the first line of a copy.
func (f *copyFinder) dropIntroduction(first replyLine) {
	start := len(f.marked) - f.earlier.introductionLines(f.marked)
	introduction := f.marked[start:]
	isOutlooks := holdsHeaderBlock(introduction, f.subject)
	f.marked = f.marked[:start]
	if isOutlooks {
		f.marked = append(f.marked, outlookMark)
	}
	f.hasQuoteMarks, f.isIntroduced, f.isSingleSpaced = isQuoted(first.raw), len(introduction) > 0, false
}

// drop puts a mark in the place of a copied line.
func (f *copyFinder) drop(reached []cursor, line replyLine) {
	mark := copyMark
	if isQuoted(line.raw) {
		mark = quotedMark
		if f.isIntroduced && allHaveMore(reached) {
			mark = unfinishedMark
		}
	}
	f.cursors, f.marked = reached, append(f.marked, mark)
}

// keepAsQuote keeps a line that may hold words of the sender's. One with ">" is history by that mark.
func (f *copyFinder) keepAsQuote(reached []cursor, line replyLine) {
	if !isQuoted(line.raw) {
		f.marked = append(f.marked, copyMark, unsureMark+line.raw)
	} else if !f.followsCopy() && !f.isIntroduced {
		f.cursors, f.marked = reached, append(f.marked, line.raw) // It may be the sender's own quote.
		return
	}
	f.drop(reached, line)
}

// lastLine returns the line of the result that has this many after it, or "".
func (f *copyFinder) lastLine(after int) string {
	if after >= len(f.marked) {
		return ""
	}
	return f.marked[len(f.marked)-1-after]
}

func (f *copyFinder) followsCopy() bool { return isCopy(f.lastLine(0)) }

// goesOnBelow reports whether the reply's next line is copied too.
func goesOnBelow(reached []cursor, line replyLine) bool {
	return slices.ContainsFunc(reached, func(c cursor) bool { return c.goesOnWith(line.below()) })
}

func inMidLine(cursors []cursor) []cursor {
	var found []cursor
	for _, c := range cursors {
		if !c.endsLine() {
			found = append(found, c)
		}
	}
	return found
}

// allHaveMore reports whether a copy has come to the end of no mail.
func allHaveMore(cursors []cursor) bool {
	return !slices.ContainsFunc(cursors, func(c cursor) bool { return !c.hasMore() })
}

func isCopy(line string) bool { return strings.HasSuffix(line, copyMark) }
