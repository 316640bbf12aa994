package ask

// This file finds what an arrival points at: the message that it quotes or reacts to, or the reply that it edits or deletes.

import (
	"cmp"

	"github.com/wigwag-mcp/wigwag/internal/request/match"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/store"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// findTarget sets Input.Target for a quote or a reaction. isUnknownOwnMessage
// says that the target is a message from this account that we know nothing of.
func (in *Incoming) findTarget(tx store.Tx) (isUnknownOwnMessage bool, err error) {
	chat, target := in.Arrival.Chat, &in.Input.Target
	pointedAt, points := in.Arrival.PointsAt()
	if !points {
		return false, nil
	}
	target.Kind = match.AtOtherMessage
	if pointedAt.Author != tx.Mirror.Self() {
		return false, nil
	}

	sent, err := tx.PostAt(chat, pointedAt.Sent)
	if err != nil {
		return false, err
	}
	if sent.ID != 0 {
		return false, in.targetPost(tx, sent)
	}
	// A message that the mirror has is that message, whatever text the quote claims for it.
	isMirrored, err := tx.IsMirrored(chat, pointedAt)
	if err != nil {
		return false, err
	}
	if isMirrored {
		return false, nil
	}
	// A copy whose timestamp we never learned is still known by the code in its quoted header.
	code := quotedCode(in.Arrival)
	if code == "" {
		return true, nil
	}
	quoted, err := tx.RequestByCode(chat, code)
	in.targetRequest(quoted)
	return false, err
}

func quotedCode(arrival store.Arrival) string {
	if arrival.Quote == nil {
		return ""
	}
	_, code := match.Header(arrival.Quote.Text)
	return code
}

func (in *Incoming) targetPost(tx store.Tx, sent store.Post) error {
	switch {
	case sent.Request != "":
		carried, err := tx.Request(sent.Request)
		in.targetRequest(carried)
		return err
	case sent.Session != "":
		in.Input.Target = match.Target{Kind: match.AtAgentMessage, Session: sent.Session}
	default:
		in.Input.Target.Kind = match.AtNotice
	}
	return nil
}

// targetRequest makes a request the target, if one was found.
func (in *Incoming) targetRequest(found match.Request) {
	if found.Exists() {
		in.Input.Target.Kind = match.AtRequest
		in.Input.Target.Request = found
	}
}

// findQuotedSession is for a quote of a message that this wigwag did not send. It leads to the
// session of an earlier reply, or to the one that signed a message which we have no record of.
func (in *Incoming) findQuotedSession(tx store.Tx) error {
	quote, target := in.Arrival.Quote, &in.Input.Target
	if target.Kind != match.AtOtherMessage || quote == nil {
		return nil
	}
	session, err := tx.SessionOfReply(in.Arrival.Chat, quote.ID.Sent)
	if err != nil {
		return err
	}
	if session == "" && quote.ID.Author == tx.Mirror.Self() {
		session = match.Signature(quote.Text)
	}
	target.Session = session
	return nil
}

// followOriginal gives an edit or a deletion the target of the message that it changes, and removes a deleted reply.
func (in *Incoming) followOriginal(tx store.Tx) error {
	chat, input := in.Arrival.Chat, &in.Input
	if !input.ChangesMessage() {
		return nil
	}
	// An original that arrives after this is no longer what the person means.
	if err := tx.MarkSuperseded(chat, input.FirstSent); err != nil {
		return err
	}
	original, err := tx.MatchedReply(chat, input.FirstSent)
	if err != nil {
		return err
	}
	// The arrival may name an earlier edit, and not the first version.
	input.FirstSent = cmp.Or(original.FirstSent, input.FirstSent)
	if err := in.applyDeletion(tx); err != nil {
		return err
	}
	wasReply := original.FirstSent != 0
	if wasReply && in.Arrival.Kind == mirror.Deleted {
		// A reply is mirrored even where its chat is not, so its deletion has to be, too.
		if err := tx.Mirror.Apply(in.Arrival.Event); err != nil {
			return err
		}
	}

	if original.Request != "" {
		concerned, err := tx.Request(original.Request)
		in.targetRequest(concerned)
		return err
	}
	if wasReply && input.Target.Kind == match.AtNothing {
		input.Target = match.Target{Kind: match.AtAgentMessage, Session: original.Session, UnknownTag: original.UnknownTag}
	}
	// The reply may have disappeared, whereas what it settled stands.
	settled, err := tx.RequestSettledBy(chat, input.FirstSent)
	in.targetRequest(settled)
	return err
}

// applyDeletion removes the reply that a deletion names. An edit of a message that has been deleted becomes a deletion first.
func (in *Incoming) applyDeletion(tx store.Tx) error {
	chat, input := in.Arrival.Chat, &in.Input
	if input.Kind == match.Edit {
		deleted, err := tx.IsDeleted(chat, input.FirstSent, input.Sent)
		if err != nil {
			return err
		}
		if !deleted {
			return nil
		}
		input.Kind, input.Text, input.IsCut = match.Deletion, "", false
	}
	if err := tx.MarkDeleted(chat, input.FirstSent); err != nil {
		return err
	}
	return tx.DeleteReply(chat, input.FirstSent)
}
