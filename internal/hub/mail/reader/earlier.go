package reader

// This file finds the copies of earlier mails in a reply by their words, so it needs no quote marks and no language.

import "strings"

// Earlier is what a reply may quote. Each text in it adds to the time that a line of the reply takes.
type Earlier struct {
	// HubName and HubAddress are those in the From of the hub's mails.
	HubName, HubAddress string
	// Sent are mails that the hub wrote to the reply's sender.
	Sent []Sent
}

// Sent is one mail of the hub's. Its Subject has no "Re:".
type Sent struct{ Subject, Body string }

// The marks that [Earlier.markCopies] leaves for [newText]. No text holds them.
const (
	// copyMark stands in the place of a copied line.
	copyMark = "\x01"
	// quotedMark is that of a line with ">", which tells that the quoted lines around it are history too.
	quotedMark = ">" + copyMark
	// unfinishedMark also tells that the quote has an attribution, and that its mail has more lines.
	unfinishedMark = ">>" + copyMark
	// outlookMark stands in the place of Outlook's header block.
	outlookMark = "From" + copyMark
	// unsureMark starts a line that may be the hub's or the sender's. It is posted as a quote.
	unsureMark = "\x02"
)

// maxParagraphs is how many paragraphs a copy may start at. The hub has up to three above a message.
const maxParagraphs = 4

// markCopies puts [copyMark] in the place of each line that is copied from one of the hub's mails, and drops the
// attribution above it. A copy starts with one of the lines that the hub puts above a message, or below an attribution,
// and goes on in that mail's order. So a line that the sender repeats anywhere else stays, as do answers in between.
func (e Earlier) markCopies(reply, subject string) string {
	if len(e.Sent) == 0 {
		return reply
	}
	finder := copyFinder{earlier: e, subject: subject}
	finder.fixedLines, finder.paragraphs = e.startingPoints()
	lines := strings.Split(reply, "\n")
	flat := flatten(lines)
	codeBlockEnds := fenceEnds(lines)
	for i := 0; i < len(lines); i++ {
		tail := flat.all[flat.start(i):]
		if finder.take(replyLine{raw: lines[i], text: flat.all[flat.start(i):flat.ends[i]], tail: tail}) {
			continue
		}
		// The sender's code block is kept whole, since it shows a copy as a quote.
		last := max(i, codeBlockEnds[i])
		finder.marked = append(finder.marked, lines[i:last+1]...)
		i = last
	}
	return strings.Join(finder.marked, "\n")
}

// startingPoints returns where the hub's fixed lines start, which are each mail's first paragraph, and where its first paragraphs do.
func (e Earlier) startingPoints() (fixedLines, paragraphs []cursor) {
	for _, sent := range e.Sent {
		lines := strings.Split(clean(sent.Body), "\n")
		flat := flatten(lines)
		paragraphsSeen := 0
		for i := 0; i < len(lines) && paragraphsSeen < maxParagraphs; i++ {
			start := cursor{flat, flat.start(i)}
			if i == 0 || isBlank(lines[i-1]) {
				paragraphs = append(paragraphs, start)
				paragraphsSeen++
			}
			if paragraphsSeen == 1 && len(start.restOfLine()) >= sureBytes && !isBlank(lines[i]) {
				fixedLines = append(fixedLines, start)
			}
		}
	}
	return fixedLines, paragraphs
}
