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

// Window places a page by the id of one message. The zero value is the end of the chat.
type Window struct{ Before, After, Around string }

// Messages returns a page of a chat. One around a message has it near the middle.
func (o *Owner) Messages(ctx context.Context, chatID string, w Window, limit int) (ChatPage, error) {
	var in input
	field, id := w.anchor(&in)
	if limit = in.limit(limit, DefaultOwnerPage, MaxOwnerPage); in.err != nil {
		return ChatPage{}, in.err
	}
	s := o.hub.store
	chat, err := o.chat(ctx, s.Reader, chatID)
	if err != nil {
		return ChatPage{}, err
	}
	anchor, err := anchorIn(ctx, s.Reader, o.id, chat.ID, field, id)
	if err != nil {
		return ChatPage{}, err
	}

	// The page is what lies below edge, then up to newerCount from edge on.
	edge, newerCount := cmp.Or(anchor.Seq, math.MaxInt64), 0
	switch field {
	case "after":
		edge, newerCount = edge+1, limit
	case "around":
		newerCount = limit - limit/2
	}
	var page ChatPage
	var newer []store.Message
	if field != "" {
		if newer, err = s.MessagesAfter(ctx, chat.ID, edge-1, newerCount+1); err != nil {
			return ChatPage{}, err
		}
		newer, page.MoreAfter = cut(newer, newerCount)
	}
	olderCount := limit - len(newer)
	if field == "after" {
		olderCount = 0
	}
	older, err := s.MessagesBefore(ctx, chat.ID, edge, olderCount+1)
	if err != nil {
		return ChatPage{}, err
	}
	older, page.More = cut(older, olderCount)
	slices.Reverse(older)
	page.Messages, err = tryConvert(ctx, append(older, newer...), o.shownMessage)
	return page, err
}

func (w Window) anchor(in *input) (field, id string) {
	for name, value := range map[string]string{"before": w.Before, "after": w.After, "around": w.Around} {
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

// Search finds the messages that hold every word of query, in one chat or in
// all, newest first. before, if given, is the id of the last hit of a page.
func (o *Owner) Search(ctx context.Context, query, chatID, before string, limit int) (ChatPage, error) {
	var in input
	words, limit := in.words(query), in.limit(limit, DefaultOwnerPage, MaxOwnerPage)
	if in.err != nil {
		return ChatPage{}, in.err
	}
	search := store.Search{Words: words, Limit: limit + 1}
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
			return ChatPage{}, orMissing(err, fault.New(fault.NotFound, "before names no message of yours. Give the last hit's message_id, or leave it out."))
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

// asks tells the message that makes a request from the one that settles it.
func asks(m store.Message) bool { return m.RequestID != "" && m.Role == store.RoleAgent }

// chatMessage is what was said, and no more.
func (o *Owner) chatMessage(ctx context.Context, m store.Message) (ChatMessage, error) {
	view := ChatMessage{
		ID: m.ID, ChatID: m.ChatID, From: m.Author, FromRole: m.Role, AgentID: m.AgentID,
		Text: m.Text, SentAt: timeOf(m.SentAt), ReplyingTo: m.ReplyingTo, Quiet: m.Quiet,
	}
	if !asks(m) {
		return view, nil
	}
	r, err := o.hub.store.Request(ctx, o.id, m.RequestID)
	if err != nil {
		return view, unlessMissing(err) // its chat was deleted just now
	}
	view.Request = new(requestInfo(r))
	return view, nil
}

// shownMessage adds what it takes to draw a message.
func (o *Owner) shownMessage(ctx context.Context, m store.Message) (ChatMessage, error) {
	view, err := o.chatMessage(ctx, m)
	if err != nil {
		return view, err
	}
	// Markdown would drop characters from what is being approved.
	if view.Preview = previewOf(m); !asks(m) {
		view.Markdown = markdown.Parse(m.Text)
	}
	if m.ReplyingTo != "" {
		quoted, err := o.hub.store.Message(ctx, o.id, m.ReplyingTo)
		if err != nil {
			return view, unlessMissing(err)
		}
		view.Quote = &Quote{From: quoted.Author, FromRole: quoted.Role, AgentID: quoted.AgentID, Preview: previewOf(quoted)}
	}
	if m.Role == store.RoleOwner {
		view.Recipients, err = o.recipients(ctx, m)
	}
	return view, err
}

func previewOf(m store.Message) string {
	if asks(m) {
		return markdown.Shorten(m.Text)
	}
	return markdown.Preview(m.Text)
}
