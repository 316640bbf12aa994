package hub

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/markdown"
)

// Window places a page by the id of one message. At most one field may be set,
// and the zero value is the end of the chat.
type Window struct{ Before, After, Around string }

// The fields of a [Window], as the API names them.
const (
	windowBefore = "before"
	windowAfter  = "after"
	windowAround = "around"
)

// anchor returns the name of the field that is set and the id in it, or two empty strings.
func (w Window) anchor(in *input) (field, id string) {
	for name, value := range map[string]string{windowBefore: w.Before, windowAfter: w.After, windowAround: w.Around} {
		if strings.TrimSpace(value) == "" {
			continue
		}
		if field != "" {
			in.refuse("Give only one of before, after and around.")
		}
		field, id = name, value
	}
	return field, id
}

// Messages returns a page of a chat, oldest first. A page around a message has it near the middle.
func (o *Owner) Messages(ctx context.Context, chatID string, w Window, limit int) (ChatPage, error) {
	var in input
	field, id := w.anchor(&in)
	limit = in.limit(limit, DefaultOwnerPage, MaxOwnerPage)
	if in.err != nil {
		return ChatPage{}, in.err
	}
	reader := o.hub.store.Reader
	chat, err := o.chat(ctx, reader, chatID)
	if err != nil {
		return ChatPage{}, err
	}
	anchor, err := anchorIn(ctx, reader, o.id, chat.ID, field, id)
	if err != nil {
		return ChatPage{}, err
	}

	// The page has two parts: older messages, whose seq is below split, and newer ones from split on.
	// Each is read with one message to spare, even if it is to be empty, which tells whether there are more.
	split := cmp.Or(anchor.Seq, math.MaxInt64)
	newerCount := 0
	switch field {
	case windowAfter:
		split++
		newerCount = limit
	case windowAround:
		newerCount = limit - limit/2
	}
	var page ChatPage
	var newer []store.Message
	if field != "" {
		newer, err = reader.MessagesAfter(ctx, chat.ID, split-1, newerCount+1)
		if err != nil {
			return ChatPage{}, err
		}
		newer, page.MoreAfter = cut(newer, newerCount)
	}
	olderCount := limit - len(newer)
	if field == windowAfter {
		olderCount = 0
	}
	older, err := reader.MessagesBefore(ctx, chat.ID, split, olderCount+1)
	if err != nil {
		return ChatPage{}, err
	}
	older, page.More = cut(older, olderCount)
	slices.Reverse(older)
	page.Messages, err = tryConvert(ctx, append(older, newer...), o.shownMessage)
	return page, err
}

// Search finds the messages that match query, in one chat or in all, newest
// first. before, if given, is the id of the last hit of the previous page.
func (o *Owner) Search(ctx context.Context, query, chatID, before string, limit int) (ChatPage, error) {
	var in input
	parsed := in.query(query)
	limit = in.limit(limit, DefaultOwnerPage, MaxOwnerPage)
	if in.err != nil {
		return ChatPage{}, in.err
	}
	search := store.Search{Query: parsed, Limit: limit + 1}
	if chatID != "" {
		chat, err := o.chat(ctx, o.hub.store.Reader, chatID)
		if err != nil {
			return ChatPage{}, err
		}
		search.ChatID = chat.ID
	}
	if before = strings.TrimSpace(before); before != "" {
		last, err := placeOf(ctx, o.hub.store.Reader, o.id, before)
		if err != nil {
			return ChatPage{}, refuseNotFound(err, fault.New(fault.NotFound, "before names no message of yours. Give the last hit's message_id, or leave it out."))
		}
		search.Below = last.Seq
	}
	found, err := o.hub.store.SearchMessages(ctx, o.id, search)
	if err != nil {
		return ChatPage{}, err
	}
	found, more := cut(found, limit)
	messages, err := tryConvert(ctx, found, o.shownMessage)
	return ChatPage{Messages: messages, More: more}, err
}

// asks reports whether m makes a request. The message that settles it has the same RequestID, but is not an agent's.
func asks(m store.Message) bool { return m.RequestID != "" && m.Role == store.RoleAgent }

// chatMessage returns a message as an export holds it: its text, and the request that it makes.
func (o *Owner) chatMessage(ctx context.Context, m store.Message) (ChatMessage, error) {
	view := ChatMessage{
		ID: m.ID, ChatID: m.ChatID, From: m.Author, FromRole: m.Role, AgentID: m.AgentID,
		Text: m.Text, SentAt: store.TimeOf(m.SentAt), ReplyingTo: m.ReplyingTo, Quiet: m.Quiet,
	}
	if !asks(m) {
		return view, nil
	}
	r, err := o.hub.store.Request(ctx, o.id, m.RequestID)
	if err != nil {
		return view, store.IgnoreNotFound(err) // its chat was deleted just now
	}
	view.Request = new(requestInfo(r))
	return view, nil
}

// shownMessage is [Owner.chatMessage] with what the web app draws: Markdown, the quoted message and the recipients.
func (o *Owner) shownMessage(ctx context.Context, m store.Message) (ChatMessage, error) {
	view, err := o.chatMessage(ctx, m)
	if err != nil {
		return view, err
	}
	view.Preview = previewOf(m)
	// Markdown would drop characters from what is being approved.
	if !asks(m) {
		view.Markdown = markdown.Parse(m.Text)
	}
	if m.ReplyingTo != "" {
		quoted, err := o.hub.store.Message(ctx, o.id, m.ReplyingTo)
		if err != nil {
			return view, store.IgnoreNotFound(err)
		}
		view.Quote = &Quote{From: quoted.Author, FromRole: quoted.Role, AgentID: quoted.AgentID, Preview: previewOf(quoted)}
	}
	if m.Role == store.RoleOwner {
		view.Recipients, err = o.recipients(ctx, m)
	}
	return view, err
}

// previewOf is a message on one line. That of a request keeps its Markdown marks.
func previewOf(m store.Message) string {
	if asks(m) {
		return markdown.Shorten(m.Text)
	}
	return markdown.Preview(m.Text)
}
