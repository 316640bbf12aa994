package reader

// This file follows a copy through the earlier text that it was made from.

import (
	"slices"
	"strings"
	"unicode"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

const (
	// sureBytes is how much of a text does not match by chance. The hub's shortest first line is longer.
	sureBytes = 28
	// maxSkipBytes is how much a copy may leave out at once.
	maxSkipBytes = 1 << 10
	// maxStarts is how many paragraphs a copy may start at. The hub has up to three above a message.
	maxStarts = 4
)

// addedLink is the target that mail programs write after a link's text.
var addedLink = text.LazyRegexp(`<(mailto:|https?://)[^\s<>]*>`)

// essence is a line without what quoting and wrapping add or change.
func essence(line string) string {
	if strings.Contains(line, "<") {
		line = addedLink().ReplaceAllString(line, "")
	}
	return strings.Map(func(r rune) rune {
		if isIncidental(r) {
			return -1
		}
		return r
	}, line)
}

func isIncidental(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune(`>|*"'“”‘’`, r) || unicode.In(r, unicode.Cf, unicode.Variation_Selector)
}

// A flatText is the essence of all of a text's lines, joined.
type flatText struct {
	all string
	// ends has the offset at which each line ends.
	ends []int
	// starts has the offsets of the first paragraphs.
	starts []int
}

func flatten(lines []string) *flatText {
	flat := &flatText{}
	var all strings.Builder
	for i, line := range lines {
		startsParagraph := i == 0 || isBlank(lines[i-1])
		if startsParagraph && len(flat.starts) < maxStarts {
			flat.starts = append(flat.starts, all.Len())
		}
		all.WriteString(essence(line))
		flat.ends = append(flat.ends, all.Len())
	}
	flat.all = all.String()
	return flat
}

// A place is how far a copy has come in one earlier text.
type place struct {
	text   *flatText
	offset int
}

func (p place) rest() string { return p.text.all[p.offset:] }

func (p place) after(bytes int) place { return place{p.text, p.offset + bytes} }

// restOfLine is the text up to the next end of a line. The place must not be the text's end.
func (p place) restOfLine() string {
	i, _ := slices.BinarySearch(p.text.ends, p.offset+1)
	return p.text.all[p.offset:p.text.ends[i]]
}

func (p place) endsLine() bool {
	_, found := slices.BinarySearch(p.text.ends, p.offset)
	return found
}

// A replyLine is the essence of one line of the reply, and onward is that of the reply from there to its end.
type replyLine struct{ essence, onward string }

// A step reports whether a line goes on from a place, and where it ends if so.
type step func(place, replyLine) (place, bool)

// opens takes a line with which the text surely starts.
func opens(p place, line replyLine) (place, bool) {
	length := max(len(line.essence), sureBytes)
	if length > len(line.onward) {
		return p, false
	}
	return p.after(len(line.essence)), strings.HasPrefix(p.rest(), line.onward[:length])
}

// continues takes a line that is the next piece of the text. A short answer may be that by chance, so
// the piece must end a line of the text, or be long, or be followed by the rest of its line.
func continues(p place, line replyLine) (place, bool) {
	if !strings.HasPrefix(p.rest(), line.essence) {
		return p, false
	}
	next := p.after(len(line.essence))
	if next.endsLine() || len(line.essence) >= sureBytes {
		return next, true
	}
	whole := p.restOfLine()
	return next, strings.HasPrefix(line.onward, whole[:min(len(whole), sureBytes)])
}

// skips takes a long line that comes a little later in the text.
func skips(p place, line replyLine) (place, bool) {
	if len(line.essence) < sureBytes {
		return p, false
	}
	rest := p.rest()
	skipped := strings.Index(rest[:min(len(rest), maxSkipBytes+len(line.essence))], line.essence)
	return p.after(skipped + len(line.essence)), skipped >= 0
}

// advance returns the places that a line leads to.
func advance(places []place, line replyLine, take step) []place {
	var reached []place
	for _, p := range places {
		if next, ok := take(p, line); ok {
			reached = append(reached, next)
		}
	}
	return reached
}

// cutTypedAnswer returns what was typed at the end of a copied line, after a space.
func (p place) cutTypedAnswer(raw string, line replyLine) (next place, answer string, found bool) {
	if p.rest() == "" || isQuoted(raw) {
		return place{}, "", false
	}
	copied := p.restOfLine()
	if !strings.HasPrefix(line.essence, copied) {
		return place{}, "", false
	}
	if strings.HasPrefix(line.onward[len(line.essence):], copied) {
		return place{}, "", false // The copied line is still to come, so this answer only starts like it.
	}
	seen := 0
	for word := range strings.SplitAfterSeq(raw, " ") {
		raw = raw[len(word):]
		seen += len(essence(word))
		if seen >= len(copied) {
			break
		}
	}
	return p.after(len(copied)), strings.TrimSpace(raw), seen == len(copied)
}
