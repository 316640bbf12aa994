package ask

import (
	"context"
	"errors"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/store"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

const (
	// sendTimeout and sendGrace together stay under the 50 s that a tool's call may take.
	sendTimeout = 45 * time.Second
	// slowestUpload, in bytes a second, sets how much longer a send with files may take.
	slowestUpload = 128 << 10
	// sendGrace lets a send that is under way report its timestamp after its caller has stopped waiting.
	sendGrace = 3 * time.Second
)

// Receipt is a message that left.
type Receipt struct {
	To Recipient
	// Sent is the message's Signal timestamp.
	Sent int64
	// Shown is the whole message, as the phone shows it.
	Shown string
}

// post is one copy of an outgoing message. It is inserted before it is
// sent, so that no reply can be to a message that we know nothing of.
type post struct {
	// id is set by insert.
	id     int64
	to     Recipient
	text   string
	styles []signalcli.TextStyle
	// session and caller are set if an agent sends it, and request if it carries one.
	session, request string
	caller           Caller
	// from is set if a hub sends it.
	from store.HubLocation
	// files and paths are as in [HubMessage].
	files []signalcli.Upload
	paths []string
	// resendID is the id of the message's first copy, if it is queued for the receiver.
	resendID int64
	// doubt is what it is inserted with.
	doubt store.Doubt
}

func (p *post) isQueued() bool { return p.resendID != 0 }

func (p *post) message() signalcli.Message {
	message := signalcli.Message{Text: p.text, TextStyles: p.styles, NotifySelf: p.to.Self, Attachments: p.paths}
	if len(p.paths) == 0 {
		message.Uploads = p.files
	}
	return message
}

// repeated is the next copy of a post that may have arrived.
func (p *post) repeated() post {
	next := *p
	next.text, next.doubt = asRepeat(p.text), store.Offline
	return next
}

func (p *post) timeout() time.Duration {
	timeout := sendTimeout
	for _, file := range p.files {
		timeout += time.Duration(file.Size/slowestUpload) * time.Second
	}
	return timeout
}

// content is the post as the chat's history shows it. Its sender has its files, so no copy is kept.
func (p *post) content() mirror.Content {
	content := mirror.Content{Text: p.text}
	for _, file := range p.files {
		content.Files = append(content.Files, mirror.File{Name: file.Name, Type: file.Type, Size: file.Size})
	}
	return content
}

func (p *post) insert(tx store.Tx) (err error) {
	p.id, err = tx.InsertPost(store.NewPost{
		To: store.Person(p.to), Session: p.session, Request: p.request, Caller: p.caller.ID, AtDesk: p.caller.atDesk, From: p.from, Doubt: p.doubt,
	})
	return err
}

func (s *Service) insertAndSend(ctx context.Context, p post) (Receipt, error) {
	if err := s.update(ctx, p.insert); err != nil {
		return Receipt{}, err
	}
	return s.sendOnce(ctx, p)
}

// sendOnce sends an inserted post, and records what happened even if ctx has ended by then.
func (s *Service) sendOnce(ctx context.Context, p post) (Receipt, error) {
	sending, cancel := sendContext(ctx, p.timeout())
	defer cancel()
	sent, err := s.sender.Send(sending, s.sendAddress(p.to), p.message())
	failure := s.sendFailure(p.to, sent, err)
	if p.isQueued() && isFailedUpload(err) {
		failure = errOffline // It is a long text, which must wait for the network as a short one does.
	}

	ctx = context.WithoutCancel(ctx)
	recordErr := s.update(ctx, func(tx store.Tx) error { return recordSend(tx, p, sent, failure) })
	receipt := Receipt{To: p.to, Shown: p.text}
	if failure != nil {
		return receipt, failure
	}
	if recordErr != nil {
		return receipt, fault.New(fault.Internal, "It was sent, but could not be recorded: %v. %s can run `wigwag doctor`.", recordErr, fault.TheUser)
	}
	receipt.Sent = sent.Timestamp
	// The send may have told us the recipient's uuid. If that cannot be read, the number still names the chat.
	if known, err := s.person(s.committed(ctx), p.to.Chat); err == nil {
		receipt.To.Chat = known.Chat
	}
	return receipt, nil
}

// sendContext ends after timeout, or sendGrace after ctx does.
func sendContext(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	sending, cancel := context.WithTimeout(context.WithoutCancel(ctx), timeout)
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(sendGrace, cancel) })
	return sending, func() {
		stop()
		cancel()
	}
}

// recordSend stores what signal-cli said of a post. failure is from [Service.sendFailure].
func recordSend(tx store.Tx, p post, sent signalcli.Sent, failure error) error {
	if surelyNotSent(failure) {
		return forgetUnsent(tx, p)
	}
	for _, result := range sent.Results {
		if err := tx.Mirror.Learn(mirror.Address{UUID: result.RecipientAddress.UUID, Number: p.to.Number}); err != nil {
			return err
		}
	}
	// Even an uncertain send's timestamp is kept, since that copy may have arrived.
	if err := tx.FinishPost(p.id, sent.Timestamp, doubtAfter(failure)); err != nil {
		return err
	}
	if len(p.files) > 0 {
		if err := recordUploadEnded(tx, p); err != nil {
			return err
		}
	}
	if failure != nil {
		return nil
	}
	if err := tx.DeleteResend(p.resendID); err != nil {
		return err
	}
	// Our own sends never come back from Signal, so this is how they get into the chat's history.
	timer, err := tx.TimerSeconds(p.to.Chat)
	if err != nil {
		return err
	}
	return tx.Mirror.Apply(mirror.Event{Kind: mirror.Posted, Chat: p.to.Chat, Sent: sent.Timestamp, Content: p.content(), TimerSeconds: timer})
}

// forgetUnsent removes a post that surely did not leave. After a first copy, the asker is told so, and nothing is tried again.
func forgetUnsent(tx store.Tx, p post) error {
	if err := tx.EraseResend(p.id); err != nil {
		return err
	}
	return tx.DeletePost(p.id)
}

func doubtAfter(failure error) store.Doubt {
	switch {
	case failure == nil:
		return store.NoDoubt
	case errors.Is(failure, errOffline):
		return store.Offline
	}
	return store.Unconfirmed
}

// recordUploadEnded makes a post with files the chat's latest message again. A question that was asked
// during its upload now stands above it on the phone, so words that quote nothing must not answer that.
func recordUploadEnded(tx store.Tx, p post) error {
	chat, err := tx.ChatID(p.to.Chat)
	if err != nil {
		return err
	}
	return tx.ClearLatestRequest(chat)
}
