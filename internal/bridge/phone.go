package bridge

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/bridge/styled"
	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/request"
)

// Phone is a two-way channel to the owner: one account in a messaging app.
//
// The process can be killed between any two calls. A phone therefore stores
// its open requests and the owner's messages durably, and the bridge stores
// nothing but its cursor in the hub. The bridge calls a phone from several
// goroutines at once, but calls [Inbox] from only one.
type Phone interface {
	Account
	Sender
	Requests
	Inbox
}

// Account is the part of a [Phone] that says what it is, who uses it and whether it works.
type Account interface {
	Channel() Channel
	// Lock keeps other processes off the account until Unlock. It fails with
	// [fault.Conflict] if one has it. It returns the name that Attach gave the
	// account, which is empty if it was never attached.
	Lock(context.Context) (holder string, err error)
	Unlock() error
	// Attach makes the phone keep the owner's messages for this owner of a hub,
	// even while no bridge runs. The bridge repeats the call every hour. It
	// returns a lasting name for the account, under which the hub's lease is held.
	Attach(ctx context.Context, ownerID string) (holder string, err error)
	// Watch returns at once. Until ctx ends, it calls changed whenever a message
	// or a verdict may have arrived.
	Watch(ctx context.Context, changed func()) error
	// Receive starts receiving, if nothing does yet. It returns why nothing can
	// arrive and what the owner can do about it, or "" if all is well.
	Receive(context.Context) (problem string)
	// Online reports whether the channel's server can be reached.
	Online(context.Context) bool
}

// A PairedPhone is a [Phone] whose reader can change while its bridge runs. While
// nobody is paired it drops what it is given, and reports no error.
type PairedPhone interface {
	// Pairing names the present pairing, and is empty if there is none. A new one is sent the pending requests.
	Pairing(context.Context) (string, error)
}

// A ProgressPhone is a [Phone] that can change a message after it has sent it.
type ProgressPhone interface {
	// ShowTurns makes the phone show these turns and no others. It is called again after each change, and every few seconds.
	ShowTurns(context.Context, []Turn) error
}

// Channel describes a messaging app.
type Channel struct {
	// ID is stored, and never changes. It keys the bridge's lease and cursor, and
	// is the answered_via of the answers that are given there.
	ID string
	// Title is the app's name, as people write it.
	Title string
	// Gateway names the program or service that takes a message, or refuses it.
	Gateway string
	// PartLength is how many characters of agents' text go in one message. The
	// phone must have room for an author's name and a [Gutter] on each line besides.
	PartLength int
	// TypingEvery is how often the typing sign must be repeated in order to stay. It is 0 where the app has none.
	TypingEvery time.Duration
}

// ErrCannotShow says that a text is too long for a phone, or could pass there for wigwag's own.
var ErrCannotShow = errors.New("the phone cannot show it")

// Sender is the part of a [Phone] that shows things to the owner.
//
// Send, Announce and [Requests.Ask] try once. They fail with [ErrCannotShow],
// or with a fault whose message is worded for the owner and whose code is:
//   - [fault.Uncertain] or [fault.Internal], if it may have arrived;
//   - [fault.InvalidArgument], if this very message was refused;
//   - [fault.RateLimited], with the time to wait if the channel names one, and [fault.MayHaveArrived] if so;
//   - any other, if the channel is down and nothing was sent.
type Sender interface {
	// SafeName makes a name that an agent chose fit to stand in square brackets, on one line.
	SafeName(name string) string
	// CheckText fails with [ErrCannotShow] if an agent's text must not be sent.
	CheckText(ctx context.Context, text string) error
	// CheckFile fails with [fault.Forbidden] if a file must not be sent, in sentences that hold
	// none of the agent's words. It fails with [ErrCannotShow] if the file's name is at fault.
	CheckFile(context.Context, File) error
	// Send shows a message that has passed CheckText and CheckFile.
	Send(context.Context, Message) error
	// Announce shows a line in wigwag's own voice. A quote of it leads to origin, unless that is zero.
	Announce(ctx context.Context, origin Origin, line string) error
	// ShowTyping starts or stops the typing sign. The sign must end by itself unless it is repeated.
	ShowTyping(ctx context.Context, typing bool) error
}

// Origin is the place in the hub that something on the phone came from, and so where a quote of it goes.
type Origin struct {
	ChatID string
	// MessageID is empty where a quote answers no message in particular.
	MessageID string
}

// Message is what agents wrote in one chat, with their names.
type Message struct {
	Origin Origin
	Text   styled.Text
	// Files are one file, or several pictures.
	Files []File
	// Repeat says that an earlier copy may have arrived.
	Repeat bool
}

// File is a file of the hub's. Data is for one goroutine, and for the call that it was given to.
type File struct {
	attachment.File
	Data io.ReaderAt
}

// Requests is the part of a [Phone] that asks the owner. The phone decides
// what counts as their verdict, and the hub decides whether it came in time.
type Requests interface {
	// Ask stores a request and shows it. After a crash it may be called again
	// with the same ID, and must then show the same request, not open another.
	Ask(context.Context, Request) error
	// OpenRequests lists those that were asked and are not concluded, oldest first.
	OpenRequests(context.Context) ([]OpenRequest, error)
	// Verdict returns the owner's verdict. They can no longer take it back after this.
	Verdict(context.Context, OpenRequest) (Verdict, error)
	// Reopen drops a verdict that the hub cannot take, and tells the owner the reason.
	Reopen(ctx context.Context, open OpenRequest, reason string) error
	// Conclude closes a request, and tells the owner how it ended.
	Conclude(context.Context, OpenRequest, Outcome) error
}

// Request is a question, or an action to approve. The phone draws it in its own way.
type Request struct {
	// ID is the hub's.
	ID     string
	Origin Origin
	// Author says who asks, and has been through [Sender.SafeName].
	Author string
	// Spec is what is asked. Its Expiry is the time that is left, and is never zero.
	// The phone shows its Choices in order, so that none can pass for another.
	Spec request.Spec
	// TakesCommands says that the asker is a runner's agent. A /word in reply is
	// then never a verdict: the phone queues it as an [OwnerMessage] with RequestID.
	TakesCommands bool
}

// OpenRequest is a request that a phone has stored.
type OpenRequest struct {
	// ID is the hub's, and LocalID is the phone's own, if it has one.
	ID, LocalID string
	// Sent says that a copy has left for the owner.
	Sent bool
	// Decided says that the owner has given a verdict on this phone.
	Decided bool
}

// Verdict is the owner's response to a request.
type Verdict struct {
	// Status is approved, declined or answered. Any other means that they have just taken it back.
	Status request.Status
	// Text is their answer to a question, or their reason for declining.
	Text string
	// Choice is the number of the choice that they approved with, from 1. A plain yes is 0, and means this once.
	Choice int
}

// Outcome is how the hub settled a request.
type Outcome struct {
	Status request.Status
	// Choice is as in [Verdict]. The phone tells the owner which one counted.
	Choice int
	// Elsewhere says that the answer that counts was not given on this phone.
	Elsewhere bool
	// Withdrawal is why it was cancelled, if that is known.
	Withdrawal request.Withdrawal
}

// Inbox is the part of a [Phone] that queues what the owner wrote for the hub.
type Inbox interface {
	// Next returns the oldest message, and the same one again until it is
	// acknowledged. It does not wait: found is false if the queue is empty.
	Next(context.Context) (message OwnerMessage, found bool, err error)
	// Download writes a file of the message that Next returned. It fails with [fault.NotFound],
	// worded for the owner, if the file cannot be had whole, and with [fault.Upstream] while
	// the channel is down. After any other error it is tried a few times. It wraps an error of to.
	Download(ctx context.Context, file IncomingFile, to io.Writer) error
	// Ack removes the message that Next returned from the queue, and shows the owner the receipt.
	Ack(ctx context.Context, id string, receipt Receipt) error
}

// OwnerMessage is a message from the owner. What other people write never becomes one.
type OwnerMessage struct {
	// ID is unique in the channel and stays the same after a crash, so the hub posts the message only once.
	ID   string
	Text string
	// Quoted is the origin of the message that it quotes, if any.
	Quoted Origin
	// RequestID is the hub's id of the request that it comments on, if any.
	RequestID string
	// Files are all that came with the text, even what cannot be carried. They are the same each time that Next returns it.
	Files []IncomingFile
	// Stops, unless zero, makes it a press of the Stop button of that turn. It then has no text.
	Stops TurnID
	// Private says that the owner also keeps notes in this conversation, so only a message
	// with an address or a quote, or one of the owner's commands, is meant for the hub.
	Private bool
	// Untrusted says why the device that sent it may not speak for the owner. It is empty if it may.
	Untrusted string
	// Recent shows where it belongs if it has no address and quotes nothing.
	Recent Activity
}

// IncomingFile is something that the owner attached to a message.
type IncomingFile struct {
	// ID is the phone's own. Name is never empty.
	ID, Name string
	// Size is 0 if it is not known.
	Size int64
	// Caption is what the owner wrote on this one file.
	Caption string
	// Problem, unless empty, says in whole sentences why it cannot be carried.
	Problem string
	// IsNameless says that it came without a name. Name then follows from Type, which its sender declared.
	IsNameless bool
	Type       string
}

// Activity is who was on the phone around the time that the owner wrote a
// message. A local agent is one that uses the same account without the hub.
type Activity struct {
	// ChatIDs are the hub's chats that were on the phone shortly before.
	ChatIDs []string
	// LocalAgentWrote says that a local agent wrote in that time too.
	LocalAgentWrote bool
	// LocalAgentReads says that a local agent gets the message as a reply.
	LocalAgentReads bool
	// Overtaken says that an agent posted after the message was written, and before it arrived.
	Overtaken bool
	// FollowsUndelivered says that it belongs with the owner's previous message, which reached no chat.
	FollowsUndelivered bool
}

// Receipt is what became of an [OwnerMessage]. The zero value says that it was not meant for a chat.
type Receipt struct {
	// ChatID is the chat that it reached, if any.
	ChatID string
	// Notice is a line for the owner, such as why it reached none, or that nothing is listening there.
	Notice string
}
