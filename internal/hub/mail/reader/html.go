package reader

import (
	"bytes"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

// maxListIndent keeps deeply nested lists from multiplying the text's size.
const maxListIndent = 4

// htmlText writes HTML as a mail client would in plain text, with "> " before
// quoted lines, so that one set of rules cuts both. It works on tokens, since
// building the tree can take quadratic time.
func htmlText(source string) string { return markedHTMLText(source, func(string) string { return "" }) }

// markedHTMLText also writes what mark makes of each picture's address.
func markedHTMLText(source string, mark func(address string) string) string {
	w := textWriter{mark: mark}
	tokens := html.NewTokenizer(strings.NewReader(source))
	for {
		switch tokens.Next() {
		case html.ErrorToken:
			w.endLine()
			return string(w.out)
		case html.TextToken:
			w.text(string(tokens.Text()))
		case html.StartTagToken, html.SelfClosingTagToken:
			w.open(tokens.Token())
		case html.EndTagToken:
			w.close(tokens.Token().Data)
		}
	}
}

// A textWriter turns HTML tokens into lines of text.
type textWriter struct {
	out []byte
	// mark gives the text that stands for a picture.
	mark func(address string) string
	// midLine says that the current line has text.
	midLine bool
	// spaceDue and markerDue are a space and a list marker that go before the next word, if one comes.
	spaceDue  bool
	markerDue string
	// hidden says that the current element's content is not shown.
	hidden bool
	// spacedParagraph says that the current <p> has a blank line on either side.
	spacedParagraph bool
	// quoteDepth and preDepth count the open <blockquote> and <pre> elements.
	quoteDepth, preDepth int
	// lists has each open list's next number, or 0 for bullets.
	lists []int
	// link is the address of the open <a>, whose text starts at linkStart in out.
	link      string
	linkStart int
}

func (w *textWriter) open(tag html.Token) {
	switch tag.Data {
	case "script", "style", "title":
		w.hidden = true
	case "br":
		w.breakLine()
	case "hr":
		w.endLine()
		w.write("---")
		w.endLine()
	case "p":
		// Outlook makes a paragraph of every line, and gives it a class such as MsoNormal.
		w.spacedParagraph = !strings.Contains(attribute(tag, "class"), "Mso")
		if w.spacedParagraph {
			w.blankLine()
		}
		w.endLine()
	case "blockquote":
		w.endLine()
		w.quoteDepth++
	case "pre":
		w.endLine()
		w.preDepth++
	case "ul":
		w.lists = append(w.lists, 0)
	case "ol":
		start, _ := strconv.ParseUint(attribute(tag, "start"), 10, 16) // A missing or bad one gives 0.
		w.lists = append(w.lists, max(1, int(start)))
	case "li":
		w.startItem()
	case "td", "th":
		if w.midLine {
			w.spaceDue = true
			w.write("|")
			w.spaceDue = true
		}
	case "a":
		w.link, w.linkStart = attribute(tag, "href"), len(w.out)
	case "img":
		w.text(attribute(tag, "alt")) // Gmail's emoji are images.
		w.text(w.mark(attribute(tag, "src")))
	default:
		if isBlock(tag.Data) {
			w.endLine()
		}
	}
}

func (w *textWriter) close(name string) {
	if isBlock(name) {
		w.endLine()
	}
	switch name {
	case "script", "style", "title":
		w.hidden = false
	case "p":
		if w.spacedParagraph {
			w.blankLine()
		}
	case "blockquote":
		w.quoteDepth = max(0, w.quoteDepth-1)
	case "pre":
		w.preDepth = max(0, w.preDepth-1)
	case "ul", "ol":
		w.lists = w.lists[:max(0, len(w.lists)-1)]
	case "a":
		w.endLink()
	}
}

// endLink writes a web link's address after its text, unless the text already shows it.
func (w *textWriter) endLink() {
	scheme, target, _ := strings.Cut(w.link, "://")
	isWeb := strings.EqualFold(scheme, "https") || strings.EqualFold(scheme, "http")
	if isWeb && !bytes.Contains(w.out[w.linkStart:], []byte(strings.TrimSuffix(target, "/"))) {
		w.text(" (" + w.link + ")")
	}
	w.link = ""
}

func (w *textWriter) startItem() {
	w.endLine()
	w.markerDue = "- "
	if last := len(w.lists) - 1; last >= 0 {
		if w.lists[last] > 0 {
			w.markerDue = strconv.Itoa(w.lists[last]) + ". "
			w.lists[last]++
		}
		w.markerDue = strings.Repeat("   ", min(last, maxListIndent)) + w.markerDue
	}
}

// text writes an element's content. Outside <pre>, a run of white space becomes one space.
func (w *textWriter) text(text string) {
	if w.hidden {
		return
	}
	for _, r := range text {
		switch {
		case w.preDepth > 0 && r == '\n':
			w.breakLine()
		case w.preDepth == 0 && (r == ' ' || r == '\t' || r == '\n'):
			w.spaceDue = w.midLine
		case r == '\u00a0':
			w.write(" ")
		default:
			w.write(string(r))
		}
	}
}

// write adds text to the line, after the quote mark, list marker or space that is due.
func (w *textWriter) write(text string) {
	if !w.midLine {
		if w.quoteDepth > 0 {
			w.out = append(w.out, "> "...)
		}
		w.out = append(w.out, w.markerDue...)
	}
	if w.spaceDue {
		w.out = append(w.out, ' ')
	}
	w.out = append(w.out, text...)
	w.midLine, w.spaceDue, w.markerDue = true, false, ""
}

// breakLine ends the line even if it is empty, as <br> does.
func (w *textWriter) breakLine() {
	if w.spaceDue {
		w.write("") // The space is kept, since the signature mark ends in one.
	}
	w.out = append(w.out, '\n')
	w.midLine = false
}

// endLine ends the line if it has text.
func (w *textWriter) endLine() {
	if w.midLine {
		w.breakLine()
	}
}

func (w *textWriter) blankLine() {
	w.endLine()
	if !bytes.HasSuffix(w.out, []byte("\n\n")) {
		w.breakLine()
	}
}

func isBlock(name string) bool {
	switch name {
	case "div", "p", "blockquote", "pre", "ul", "ol", "li", "dt", "dd", "table", "tr",
		"h1", "h2", "h3", "h4", "h5", "h6", "section", "article", "header", "footer":
		return true
	}
	return false
}

func attribute(tag html.Token, name string) string {
	for _, a := range tag.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}
