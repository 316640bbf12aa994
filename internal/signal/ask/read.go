package ask

import (
	"context"
	"math"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/request/match"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/store"
)

// Request is a request as its reader sees it.
type Request struct {
	// Receipt has Shown only in what [Service.Open] returns. Its Sent is 0 if no send was confirmed.
	Receipt
	ID, Code, Session string
	Kind              request.Kind
	Origin            Origin
	Ref               string
	Options           []string
	Status            request.Status
	// Answer is the chosen option's text, or what the person wrote.
	Answer string
	// AnswerCut says that the rest of Answer did not arrive.
	AnswerCut bool
	// Option is a question's option or an approval's choice, from 1. It is 0 for free text, and for a plain yes.
	Option int
	// AnswerReply is the ID of the reply that holds a free answer.
	AnswerReply int64
	// Unconfirmed says that no copy is known to have reached the phone.
	Unconfirmed bool
	// ResendCause says why the last try failed, while the receiver goes on trying. It is otherwise empty.
	ResendCause fault.Wording
	// AskedByOther says that the reader is not the asker, so the read made nothing final.
	AskedByOther bool
	// Comments are the replies that settled nothing, and any no that gives a reason, oldest first.
	Comments []Reply
	// NewComments counts those among them that the asker had not read.
	NewComments int
	// EarlierComments and LaterComments count the comments that were left out, before and after Comments.
	EarlierComments, LaterComments int

	OpenedAt, ExpiresAt int64
}

// ErrNoRequest is returned for an id that is unknown, or of a request in a hidden chat.
var ErrNoRequest = fault.New(fault.NotFound, "There is no such request on this account. Use the request_id that asking returned.")

// Read returns a request. The asker's read makes the outcome that it returns final,
// unless that is a held write's approval. Anybody else's read changes no outcome.
func (s *Service) Read(ctx context.Context, id string) (Request, error) {
	return s.read(ctx, id, allComments)
}

func (s *Service) read(ctx context.Context, id string, fits Fits) (Request, error) {
	stored, view, err := s.view(s.committed(ctx), id, fits)
	if err != nil {
		return Request{}, err
	}
	switch {
	case view.AskedByOther && isNewsToOthers(stored):
		return view, s.update(ctx, func(tx store.Tx) error { return tx.MarkSeenByOther(stored.ID) })
	case view.AskedByOther:
		return view, nil
	case becomesFinalWhenRead(stored), view.NewComments > 0:
		return s.readAndMark(ctx, id, fits)
	}
	return view, nil
}

// readAndMark reads anew under the write lock, so that a revocation either shows or comes too late, and records what the asker saw.
func (s *Service) readAndMark(ctx context.Context, id string, fits Fits) (Request, error) {
	var result Request
	err := s.update(ctx, func(tx store.Tx) error {
		stored, view, err := s.view(tx.Reader, id, fits)
		if err != nil {
			return err
		}
		result = view
		if becomesFinalWhenRead(stored) {
			if err := tx.MarkFinal(stored.ID); err != nil {
				return err
			}
		}
		return tx.MarkCommentsRead(stored.ID, view.lastCommentID())
	})
	if err != nil {
		return Request{}, err
	}
	return result, nil
}

// becomesFinalWhenRead is false for a held write's approval, which stays revocable until it is spent.
func becomesFinalWhenRead(stored match.Request) bool {
	if stored.Final || stored.Status == request.Pending {
		return false
	}
	return stored.Origin != FromHeldWrite || stored.Status != request.Approved
}

// isNewsToOthers reports whether a request is an approval that could still be taken back, and that
// only its asker may have seen so far. A held write's does not count, since nobody else can spend it.
func isNewsToOthers(stored match.Request) bool {
	return stored.Revocable() && stored.Origin == FromTool && !stored.SeenByOther
}

// find looks up an id as an agent gave it.
func (s *Service) find(db store.Reader, id string) (match.Request, error) {
	stored, err := db.Request(strings.ToLower(strings.TrimSpace(id)))
	if err != nil {
		return match.Request{}, err
	}
	if !stored.Exists() || s.options.Filter.Hides(stored.Chat) {
		return match.Request{}, ErrNoRequest
	}
	return stored, nil
}

// asShown is a request as agents may act on it: an approval reads as pending while
// a backlog that may revoke it is being gathered. Its result must never be saved.
func asShown(db store.Reader, stored match.Request) (match.Request, error) {
	if !stored.Revocable() {
		return stored, nil
	}
	status, err := db.ShownStatus(stored.ID)
	if err != nil {
		return match.Request{}, err
	}
	if status != request.Approved {
		stored.Status, stored.SettledAt = request.Pending, 0
	}
	return stored, nil
}

// view returns a request both [asShown] and as the caller sees it. It changes nothing.
func (s *Service) view(db store.Reader, id string, fits Fits) (match.Request, Request, error) {
	stored, err := s.find(db, id)
	if err != nil {
		return match.Request{}, Request{}, err
	}
	stored, err = asShown(db, stored)
	if err != nil {
		return match.Request{}, Request{}, err
	}
	view, err := s.describe(db, stored, fits)
	return stored, view, err
}

// describe adds a request's recipient, answer and comments to what its row says.
func (s *Service) describe(db store.Reader, stored match.Request, fits Fits) (Request, error) {
	to, err := s.person(db, stored.Chat)
	if err != nil {
		return Request{}, err
	}
	sent, err := db.LastSent(stored.ID)
	if err != nil {
		return Request{}, err
	}
	answer, err := s.answer(db, stored)
	if err != nil {
		return Request{}, err
	}
	view := Request{
		Receipt: Receipt{To: to, Sent: sent},
		ID:      stored.ID, Code: stored.Code, Session: stored.Session, Kind: stored.Kind, Origin: stored.Origin, Ref: stored.Ref, Options: stored.Options,
		Status: stored.Status, Answer: answer.Text, AnswerCut: answer.IsCut, AnswerReply: answer.ReplyID, Option: stored.Option,
		OpenedAt: stored.OpenedAt, ExpiresAt: stored.ExpiresAt,
		Unconfirmed: stored.IsUnconfirmed(), AskedByOther: !s.caller.isAsker(stored.Asker),
	}
	view.ResendCause, err = db.ResendCause(stored.ID, s.options.now())
	if err != nil {
		return Request{}, err
	}
	if stored.Lapsed(s.options.now()) {
		view.Status = request.Expired
	}
	lastRead := stored.CommentsRead
	if view.AskedByOther {
		lastRead = math.MaxInt64 // Only the asker has a place to go on from, so others get the latest comments.
	}
	if err := s.addComments(db, &view, lastRead, fits); err != nil {
		return Request{}, err
	}
	return view, nil
}

func (s *Service) answer(db store.Reader, stored match.Request) (store.Answer, error) {
	if stored.Status != request.Answered {
		return store.Answer{}, nil
	}
	if stored.Option > 0 && stored.Option <= len(stored.Options) {
		return store.Answer{Text: stored.Options[stored.Option-1]}, nil
	}
	return db.Answer(stored, s.options.goneBy())
}

// DeclineReason returns what the person wrote in declining a request, if it was more than a no. One that is cut says so.
func (s *Service) DeclineReason(ctx context.Context, declined Request) (string, error) {
	reason, err := s.committed(ctx).DeclineReason(declined.ID, s.options.goneBy())
	return request.MarkCut(match.WithoutCode(reason.Text, declined.Code), reason.IsCut), err
}
