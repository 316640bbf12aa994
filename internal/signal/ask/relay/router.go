package relay

import (
	"errors"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/request/match"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/store"
	"github.com/wigwag-mcp/wigwag/internal/text"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// Router decides whether each of the owner's messages is for the hub, for
// the agents on this machine, or for both. It implements [ask.Router].
type Router struct{}

// routing is one incoming message on its way through the [Router].
type routing struct {
	ask.Incoming
	tx store.Tx
	// hubListens says that the chat is the owner's, and that a hub is attached.
	hubListens bool
}

func newRouting(tx store.Tx, incoming ask.Incoming) (routing, error) {
	attached, err := tx.IsHubAttached()
	return routing{Incoming: incoming, tx: tx, hubListens: attached && incoming.Chat.IsOwners}, err
}

// QueuePresence queues an /away or a /back, if a hub is attached.
func (Router) QueuePresence(tx store.Tx, incoming ask.Incoming) error {
	r, err := newRouting(tx, incoming)
	if err != nil {
		return err
	}
	if !r.hubListens {
		return nil
	}
	return tx.QueueOwnerMessage(*r.ownerMessage(), r.Arrival)
}

// Match is [match.Match], but queues what the owner meant for the hub, and hides that from local agents.
func (Router) Match(tx store.Tx, incoming ask.Incoming) (match.Result, error) {
	r, err := newRouting(tx, incoming)
	if err != nil {
		return match.Result{}, err
	}
	result, queued, err := r.matchAndQueue()
	if err != nil {
		return match.Result{}, err
	}
	if err := r.tellOfCutText(result, queued); err != nil {
		return match.Result{}, err
	}
	meantForHub := queued
	if result.Visible && result.NamesNoAgent(r.Input) {
		// It could be for either side, queued or not, so it goes with the conversation that it continues.
		meantForHub, err = r.continuesHubConversation()
		if err != nil {
			return match.Result{}, err
		}
		result.Visible = !meantForHub
	}
	if !meantForHub {
		return result, nil
	}
	// Its edits, the quotes of it and the messages after it can then follow it to the hub.
	return result, tx.MarkMeantForHub(r.Arrival.Chat, r.Input.Sent, r.Input.Written)
}

func (r routing) matchAndQueue() (result match.Result, queued bool, err error) {
	if !r.hubListens {
		return match.Match(r.Input, r.Chat), false, nil
	}
	quoted, err := r.quotedLocation()
	if err != nil {
		return match.Result{}, false, err
	}
	result, forHub := r.route(quoted)
	if err := r.tellOfWithheldFiles(result); err != nil {
		return match.Result{}, false, err
	}
	switch {
	case forHub != nil && r.hasNothingToCarry():
		return result, false, nil
	case forHub != nil:
		return result, true, r.tx.QueueOwnerMessage(*forHub, r.Arrival)
	case r.Input.ChangesMessage():
		err = r.changeQueued(&result)
	case !r.quotesUnrecordedHubMessage(): // Such a quote has a notice of its own.
		err = errors.Join(r.refuseUnqueuedFiles(result), r.refuseUnqueuedExtra(result))
	}
	return result, false, err
}

// quotedLocation returns where in the hub the input's target came from, if that is a hub's message that asks nothing.
func (r routing) quotedLocation() (Location, error) {
	if r.Input.Target.Kind != match.AtNotice {
		return Location{}, nil
	}
	target, _ := r.Arrival.PointsAt()
	return r.tx.HubLocationOfPost(r.Arrival.Chat, target.Sent)
}

// route matches the input. forHub is what to queue, or nil.
func (r routing) route(quoted Location) (result match.Result, forHub *OwnerMessage) {
	switch {
	case quoted.Chat != "":
		return r.routeReplyToHub(quoted)
	case r.isAddressedToHub(), r.isBareCommand():
		return match.Result{}, r.ownerMessage()
	case r.quotesUnrecordedHubMessage():
		notice := match.Noticef("Not delivered: there is no record of the message that you quote. Write it again, starting with @agent or #group.")
		return match.Result{Notice: notice}, nil
	}
	result = match.Match(r.Input, r.Chat)
	switch {
	case result.Request.Origin == match.FromHub:
		return result, r.commentForHub(result)
	case !result.Request.Exists() && match.IsConversation(r.Input, r.Chat):
		return result, r.ownerMessage() // The bridge decides whether one of its chats can be meant.
	}
	return result, nil
}

// routeReplyToHub is for an input that points at a hub's message. It is matched as a reply
// to an agent's message, which settles nothing, so that a stray yes still gets its hint.
func (r routing) routeReplyToHub(quoted Location) (match.Result, *OwnerMessage) {
	input := r.Input
	input.Target.Kind = match.AtAgentMessage
	result := match.Match(input, r.Chat)
	result.Visible = false
	if input.Kind != match.Message {
		return result, nil
	}
	forHub := r.ownerMessage()
	forHub.Quoted = quoted
	return result, forHub
}

// isAddressedToHub reports whether the input is a message that starts with @agent or #group, and points at no request or local agent.
func (r routing) isAddressedToHub() bool {
	return r.isFreeMessage() && r.startsWithAddress()
}

// isBareCommand reports whether the input is one of the owner's commands, with nothing that says whom it
// is for. The bridge finds its chat. So it answers no question, and is for the hub even in Note to Self.
func (r routing) isBareCommand() bool {
	name, _, isCommand := work.ParseCommand(r.Input.Text)
	if !isCommand || !r.isFreeMessage() {
		return false
	}
	if r.quotesUnrecordedHubMessage() {
		return name == work.Stop // Any other command can wait to be written again.
	}
	return r.Input.Target.Session == ""
}

// isFreeMessage reports whether the input is a message that points at no request, and at no local agent's message.
func (r routing) isFreeMessage() bool {
	target := r.Input.Target.Kind
	if target == match.AtRequest || target == match.AtAgentMessage || r.Input.Mentions.Request.Exists() {
		return false
	}
	return r.Input.Kind == match.Message
}

func (r routing) startsWithAddress() bool {
	sign, _ := text.CutAddressSign(r.Input.Text)
	return sign != ""
}

// quotesUnrecordedHubMessage reports whether the input is a message that quotes what looks like a hub's, but whose send we have no record of.
func (r routing) quotesUnrecordedHubMessage() bool {
	quote := r.Arrival.Quote
	if r.Input.Kind != match.Message || r.Input.Target.Kind != match.AtOtherMessage || quote == nil {
		return false
	}
	return quote.ID.Author == r.tx.Mirror.Self() && strings.HasPrefix(quote.Text, "[@")
}

// commentForHub returns what to queue for an input that concerns one of the hub's requests, or nil.
func (r routing) commentForHub(result match.Result) *OwnerMessage {
	comment := match.WithoutCode(r.Input.Text, result.Request.Code)
	isVerdict := result.Request.SettledBy == r.Input.FirstSent // Its text goes with the verdict.
	if !result.Visible || !result.Comment || isVerdict || !result.Request.IsCommentForHub(comment) {
		comment = ""
	}
	forHub := r.ownerMessage()
	forHub.Ref, forHub.Text = result.Request.Ref, comment
	forHub.IsCut = forHub.IsCut && comment != "" // A text that went with the verdict has its mark there.
	if r.mayBeOwnNote() {
		forHub.Files = nil
	}
	if comment == "" && len(forHub.Files) == 0 {
		return nil
	}
	return forHub
}

func (r routing) ownerMessage() *OwnerMessage {
	input := r.Input
	return &OwnerMessage{
		Chat: r.Arrival.Chat, Text: input.Text, IsCut: input.IsCut, Files: r.files(), Uncarried: input.Extra,
		Sent: input.Sent, Arrived: input.Arrived, Written: input.Written,
		Trusted: input.MayApprove, Private: r.Chat.Shared, Delayed: r.Arrival.AwaitedSend,
	}
}

// changeQueued applies an edit or a deletion to a message that is still queued. If the hub has it already, the owner is told.
func (r routing) changeQueued(result *match.Result) error {
	chat := r.Arrival.Chat
	var err error
	if r.Input.Kind == match.Deletion {
		err = r.tx.WithdrawOwnerMessage(chat, r.Input.FirstSent)
	} else {
		err = r.tx.EditOwnerMessage(chat, r.Input)
	}
	if err != nil {
		return err
	}
	delivered, err := r.tx.IsDeliveredToHub(chat, r.Input.FirstSent)
	if err != nil {
		return err
	}
	if delivered && result.Notice.IsZero() {
		result.Notice = match.Noticef("The hub already has that message as you first wrote it. To correct it, send another.")
	}
	return nil
}

// continuesHubConversation reports whether an input that names no local agent belongs to a conversation with the hub.
func (r routing) continuesHubConversation() (bool, error) {
	quoted, _ := r.Arrival.PointsAt()
	followsHub, err := r.tx.FollowsHubMessage(r.Arrival.Chat, r.Input.FirstSent, quoted.Sent)
	if err != nil {
		return false, err
	}
	switch {
	case followsHub:
		return true, nil
	case !r.hubListens:
		return false, nil
	case r.startsWithAddress():
		return true, nil
	}
	// The owner is taken to be talking to the hub if they have done so, or it to them, since a local agent last wrote.
	return r.tx.HasHubTraffic(r.Arrival.Chat, r.LastLocalPostAt, r.Input.Written)
}
