package bridge

import (
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/bridge/styled"
	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/hub"
)

// Gutter starts each further line of an agent's message, so that none can pass for another author's.
const Gutter = "│ "

// A batch becomes one message on the phone. It holds one request, what agents said in one chat, or a line about files.
type batch struct {
	// first is the earliest hub message in it, and author is who wrote that.
	first  hub.Outgoing
	author string
	origin Origin
	// text is empty for a request, which the phone draws.
	text styled.Text
	// files go with the text. onlyFiles says that the text does nothing but name them.
	files     []attachment.File
	onlyFiles bool
	// leftOut makes it a line in wigwag's own voice, which names these files.
	leftOut []leftOutFile
	// cannotShow says that the phone refuses the text.
	cannotShow bool
	// repeat says that a copy may have arrived.
	repeat bool
}

func newBatch(message hub.Outgoing, safeName func(name string) string) *batch {
	return &batch{first: message, author: safeName(authorOf(message)), origin: Origin{ChatID: message.ChatID, MessageID: message.ID}}
}

func (b *batch) isRequest() bool { return b.first.Request != nil }

func (b *batch) isOnlyText() bool { return len(b.files) == 0 && len(b.leftOut) == 0 }

// merge appends a later batch of the same chat.
func (b *batch) merge(later *batch) {
	b.text = append(b.text.Add("\n", styled.Plain), later.text...)
	// A quote answers the last message, unless several agents wrote. Then it answers none in particular.
	if b.first.AgentID == later.first.AgentID && b.origin.MessageID != "" {
		b.origin = later.origin
	} else {
		b.origin.MessageID = ""
	}
}

// A gatherer packs hub messages into batches, so that a burst rings the phone once.
type gatherer struct {
	partLength int
	safeName   func(name string) string
	canShow    func(text string) (bool, error)
	// whyNotCarried returns "" for a file that the phone takes.
	whyNotCarried func(attachment.File) (reason string, err error)
}

// gather keeps the order within each chat, and lets no message overtake a request.
func (g gatherer) gather(messages []hub.Outgoing) ([]*batch, error) {
	var batches []*batch
	latest := map[string]*batch{} // by chat
	for _, message := range messages {
		parts, err := g.split(message)
		if err != nil {
			return nil, err
		}
		for _, part := range parts {
			switch earlier := latest[message.ChatID]; {
			case part.isRequest():
				batches = append(batches, part)
				clear(latest)
			case earlier != nil && g.fitTogether(earlier, part):
				earlier.merge(part)
			default:
				batches = append(batches, part)
				latest[message.ChatID] = part
			}
		}
	}
	return batches, nil
}

func (g gatherer) fitTogether(earlier, later *batch) bool {
	if earlier.cannotShow || later.cannotShow {
		return false // The one that is refused must not take the other with it.
	}
	if !earlier.isOnlyText() || !later.isOnlyText() {
		return false // It must be plain whose files they are.
	}
	if earlier.first.Session != later.first.Session {
		return false // A quote has to lead to one desk session.
	}
	return len(earlier.text)+len(later.text) <= g.partLength
}

// split makes a batch of one message, or several if it is long or has files. Each starts with the author's name.
func (g gatherer) split(message hub.Outgoing) ([]*batch, error) {
	whole := newBatch(message, g.safeName)
	if whole.isRequest() {
		return []*batch{whole}, nil
	}
	whole.text = styled.Text{}.Add("["+whole.author+"]", styled.Bold).Add(" ", styled.Plain)
	parts, err := g.splitText(*whole)
	if err != nil {
		return nil, err
	}
	return g.addFiles(parts, *whole)
}

// splitText returns the parts of a message's text. blank is a batch of that message with nothing but the header.
func (g gatherer) splitText(blank batch) ([]*batch, error) {
	message := blank.first
	body := styled.FromMarkdown(message.Text)
	if strings.TrimSpace(body.String()) == "" {
		// It is nothing but Markdown's marks, so show those.
		body = styled.Text{}.Add(message.Text, styled.Plain)
	}
	summary := summarize(message.Record)
	if len(body) > 0 && summary != "" {
		body = body.Add("\n\n", styled.Plain)
	}
	body = body.Add(summary, styled.Italic)
	if len(body) == 0 && len(message.Files) > 0 {
		return nil, nil
	}

	var parts []*batch
	for _, piece := range body.Split(g.partLength) {
		part := blank
		part.text = slices.Concat(blank.text, piece.Indent(Gutter))
		canShow, err := g.canShow(part.text.String())
		if err != nil {
			return nil, err
		}
		part.cannotShow = !canShow
		parts = append(parts, &part)
	}
	return parts, nil
}

// authorOf says who wrote a message, and where. Only an agent's name starts with an @.
func authorOf(message hub.Outgoing) string {
	chat := chatAddress(message.Chat, message.InGroup)
	switch {
	case message.AgentID == "":
		return "hub, in " + chat
	case message.InGroup:
		return agentAddress(message.From) + " in " + chat
	}
	return agentAddress(message.From)
}
