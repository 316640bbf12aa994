package reader

// This file finds the copies of earlier mails in a reply by their words, so it needs no quote marks and no language.

import (
	"slices"
	"strings"
)

// Earlier is what a reply may quote. Each text in it adds to the time that a line of the reply takes.
type Earlier struct {
	// HubName and HubAddress are those in the From of the hub's mails.
	HubName, HubAddress string
	// Sent are mails that the hub wrote to the reply's sender.
	Sent []Sent
	// Replies are texts that the sender wrote before.
	Replies []string
}

// Sent is one mail of the hub's. Its Subject has no "Re:".
type Sent struct{ Subject, Body string }

// copyMark stands in the place of a copied line. No text holds it.
const copyMark = "\x01"

// markCopies puts [copyMark] in the place of each line that is copied from an earlier mail, and drops the
// attribution above it. A copy starts with the first line of one of the hub's mails, or below an attribution,
// and goes on in that mail's order. So a line that the sender repeats anywhere else stays, as do answers in between.
func (e Earlier) markCopies(reply string) string {
	if len(e.Sent) == 0 {
		return reply
	}
	finder := copyFinder{earlier: e}
	finder.openings, finder.paragraphs = e.startingPlaces()
	lines := strings.Split(reply, "\n")
	flat := flatten(lines)
	start := 0
	for i, raw := range lines {
		finder.take(raw, replyLine{flat.all[start:flat.ends[i]], flat.all[start:]})
		start = flat.ends[i]
	}
	return strings.Join(finder.marked, "\n")
}

// A copyFinder takes a reply from the top, one line at a time.
type copyFinder struct {
	earlier              Earlier
	openings, paragraphs []place
	// places has several entries while the current copy fits several mails.
	places []place
	// hasQuoteMarks says that the current copy started with ">".
	hasQuoteMarks bool
	// marked is the result so far.
	marked []string
}

func (f *copyFinder) take(raw string, line replyLine) {
	if line.essence == "" {
		if followsCopy(f.marked) && !isBlank(raw) {
			raw = markOf(raw) // It has only the marks of an empty quoted line.
		}
		f.marked = append(f.marked, raw)
		return
	}
	places := f.places
	if f.hasQuoteMarks && !isQuoted(raw) {
		// In such a copy, only the rest of a wrapped line can lack its mark.
		places = slices.DeleteFunc(slices.Clone(places), place.endsLine)
	}
	if f.moveTo(advance(places, line, continues), raw) {
		return
	}
	if f.startCopy(raw, line) {
		return
	}
	if f.moveTo(advance(places, line, skips), raw) {
		return
	}
	for _, p := range places {
		if next, answer, found := p.cutTypedAnswer(raw, line); found {
			f.places, f.marked = []place{next}, append(f.marked, copyMark, answer)
			return
		}
	}
	f.marked = append(f.marked, raw)
}

// moveTo marks a line as copied if it reached any place, and reports whether it did.
func (f *copyFinder) moveTo(reached []place, raw string) bool {
	if len(reached) == 0 {
		return false
	}
	f.places, f.marked = reached, append(f.marked, markOf(raw))
	return true
}

// startCopy reports whether a line starts a copy, and then drops the attribution above it.
func (f *copyFinder) startCopy(raw string, line replyLine) bool {
	introduction := f.earlier.introductionLines(f.marked)
	reached := advance(f.openings, line, opens)
	if len(reached) == 0 && introduction > 0 {
		reached = advance(f.paragraphs, line, continues)
	}
	if len(reached) == 0 {
		return false
	}
	f.marked = f.marked[:len(f.marked)-introduction]
	f.hasQuoteMarks = isQuoted(raw)
	return f.moveTo(reached, raw)
}

// startingPlaces returns the start of each of the hub's mails, and all places where a copy below an attribution may start.
func (e Earlier) startingPlaces() (openings, paragraphs []place) {
	for _, sent := range e.Sent {
		flat := flatten(strings.Split(clean(sent.Body), "\n"))
		openings = append(openings, place{flat, 0})
		for _, offset := range flat.starts {
			paragraphs = append(paragraphs, place{flat, offset})
		}
	}
	for _, reply := range e.Replies {
		paragraphs = append(paragraphs, place{flatten(strings.Split(reply, "\n")), 0})
	}
	return openings, paragraphs
}

func followsCopy(marked []string) bool {
	return len(marked) > 0 && isCopy(marked[len(marked)-1])
}

// markOf keeps a line's quote mark, which tells that the quoted lines around it are history too.
func markOf(line string) string {
	if isQuoted(line) {
		return ">" + copyMark
	}
	return copyMark
}

func isCopy(line string) bool { return strings.HasSuffix(line, copyMark) }
