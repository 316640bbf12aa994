package ask

import (
	"cmp"
	"context"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/request/match"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/store"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// Reply is a message or reaction that agents may see.
type Reply struct {
	// ID grows in the order of arrival.
	ID int64
	// From has the chat, which is also the author.
	From Recipient
	// Received is when it was stored, and Sent is its Signal timestamp.
	Received, Sent int64
	// Body is the text, or a reaction's emoji.
	Body string
	// IsCut says that the rest of Body did not arrive.
	IsCut   bool
	Session string
	// RequestID, Code and Status are of the request that it concerns, if any.
	RequestID, Code string
	Status          request.Status
	// Files are in the mirror, with the message whose author is From.Chat and whose time is Sent.
	Files []mirror.File
	// Extra is what else it came with.
	Extra store.Extra
	// AskedByOther says that the reader is not that request's asker.
	AskedByOther bool
	// Late says that it points at nothing, and was written before an agent's message that it arrived after.
	Late bool

	isComment bool
}

// AsWords is the reply for a reader who takes text alone. It says what is missing from that.
func (r Reply) AsWords() string {
	words := r.Body
	if r.Extra.Name != "" {
		words = strings.TrimSpace(words + "\n\n[wigwag: this came with " + r.Extra.Name + ", which cannot be shown here.]")
	}
	return request.MarkCut(words, r.IsCut)
}

// toReplies turns stored rows into replies as the caller sees them.
func (s *Service) toReplies(db store.Reader, rows []store.Reply) ([]Reply, error) {
	var replies []Reply
	authors := map[string]Recipient{}
	for _, row := range rows {
		if _, known := authors[row.Chat]; !known {
			author, err := s.person(db, row.Chat)
			if err != nil {
				return nil, err
			}
			authors[row.Chat] = author
		}
		replies = append(replies, Reply{
			ID: row.ID, From: authors[row.Chat], Received: row.Received, Sent: row.Sent, Body: row.Body, Files: row.Files, Session: row.Session,
			RequestID: row.RequestID, Code: row.Code, Status: row.Status, AskedByOther: !s.caller.isAsker(row.Asker),
			IsCut: row.IsCut, Extra: row.Extra, Late: row.Late, isComment: row.Comment,
		})
	}
	return replies, nil
}

// RepliesAfter returns up to [MaxReplies] replies with a higher ID, oldest first.
// They come without their Status, so that reading them makes no outcome final.
func (s *Service) RepliesAfter(ctx context.Context, id int64) ([]Reply, error) {
	db := s.committed(ctx)
	rows, err := db.RepliesAfter(s.options.visibility(), id, MaxReplies)
	if err != nil {
		return nil, err
	}
	for i := range rows {
		rows[i].Status = ""
	}
	return s.toReplies(db, rows)
}

// Import adds replies from an inbox file, by their From.Number or From.Chat, Received, Sent, Body and IsCut.
// They settle nothing, and one that is already there, or has no sender, is left out.
func (s *Service) Import(ctx context.Context, replies []Reply) error {
	return s.update(ctx, func(tx store.Tx) error {
		for _, reply := range replies {
			if err := importReply(tx, reply); err != nil {
				return err
			}
		}
		return nil
	})
}

func importReply(tx store.Tx, reply Reply) error {
	address, err := parseAddress(cmp.Or(reply.From.Chat, reply.From.Number))
	if err != nil {
		return nil // A reply without a sender is left out.
	}
	chat, err := tx.ChatID(address)
	if err != nil {
		return err
	}
	row := store.Reply{Chat: chat, Received: reply.Received, Sent: reply.Sent, Body: reply.Body, IsCut: reply.IsCut}
	if tags := match.Tags(reply.Body); len(tags) > 0 {
		row.Session = strings.TrimSpace(tags[0].Name)
	}
	return tx.ImportReply(row)
}
