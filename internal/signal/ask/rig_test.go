package ask_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/relay"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

// clock is the true time. It moves a millisecond at each look, so no two things happen at once.
type clock struct{ atomic.Int64 }

func newClock() *clock {
	c := &clock{}
	c.Store(1_800_000_000_000)
	return c
}
func (c *clock) tick() int64          { return c.Add(1) }
func (c *clock) pass(d time.Duration) { c.Add(d.Milliseconds()) }

// outgoing is something that wigwag sent.
type outgoing struct {
	to, text, emoji string
	sent            int64
	rings           bool
}

// rig is one label with a real mirror and a fake clock. Its account is Robin's.
type rig struct {
	t *testing.T
	*ask.Service
	clock   *clock
	skew    time.Duration
	owner   fake.Person
	path    string
	options ask.Options
	keep    time.Duration
	mirror  *mirror.Mirror
	settler *ask.Settler

	out     []outgoing
	checked int
	offline bool
	probes  int
	// sending, unless nil, runs while a message is on its way, and may fail it.
	sending func(outgoing) error
}

// linked is a linked device, whose owner answers in Note to Self.
func linked(t *testing.T, changes ...func(*rig)) *rig {
	r := &rig{t: t, clock: newClock(), owner: fake.Robin, path: filepath.Join(t.TempDir(), "wigwag.db")}
	r.options = ask.Options{Address: fake.Robin.Number, Now: func() time.Time { return time.UnixMilli(r.clock.tick()).Add(r.skew) }}
	for _, change := range changes {
		change(r)
	}
	r.start()
	t.Cleanup(func() { _ = r.mirror.Close() })
	return r
}

// dedicated is an existing daemon's account, whose owner is Alice.
func dedicated(t *testing.T, changes ...func(*rig)) *rig {
	return linked(t, append(changes, func(r *rig) { r.owner, r.options.Owner, r.options.Dedicated = fake.Alice, fake.Alice.Number, true })...)
}

func bothSetUps(t *testing.T, test func(*testing.T, *rig)) {
	t.Run("linked", func(t *testing.T) { test(t, linked(t)) })
	t.Run("dedicated", func(t *testing.T) { test(t, dedicated(t)) })
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) start() {
	var err error
	r.settler = ask.NewSettler(r.options, relay.Router{})
	r.mirror, err = mirror.Open(r.t.Context(), r.path, mirror.Options{Now: r.options.Now, Hook: r.settler, Retention: r.keep,
		Stores: func(string) bool { return !r.options.Dedicated }})
	r.must(err)
	r.must(r.mirror.Claim(r.t.Context(), fake.Robin.UUID, fake.Robin.Number))
	r.Service = ask.New(r.mirror, r, r.options)
	r.report(func(s *mirror.Receiver) { s.Receiving, s.SubscribedAt = true, r.options.Now().UnixMilli() })
}

func (r *rig) restart() {
	r.must(r.mirror.Close())
	r.start()
}

func (r *rig) report(change func(*mirror.Receiver)) {
	r.must(r.mirror.UpdateReceiver(r.t.Context(), change))
}

func (r *rig) Send(_ context.Context, to signalcli.To, m signalcli.Message) (signalcli.Sent, error) {
	return r.record(to, outgoing{text: m.Text, rings: m.NotifySelf})
}

func (r *rig) SendReaction(_ context.Context, to signalcli.To, react signalcli.React) (signalcli.Sent, error) {
	return r.record(to, outgoing{emoji: react.Emoji})
}

func (r *rig) SendTyping(context.Context, signalcli.To, bool) error { return nil }

func (r *rig) record(to signalcli.To, o outgoing) (signalcli.Sent, error) {
	for _, p := range []fake.Person{fake.Robin, fake.Alice, fake.Bo} {
		if to.Recipients[0] == p.Number || to.Recipients[0] == p.UUID {
			o.to = p.UUID
		}
	}
	o.sent = r.options.Now().UnixMilli()
	r.out = append(r.out, o)
	if r.sending != nil {
		if err := r.sending(o); err != nil {
			return resultsBeside(err), err
		}
	}
	return signalcli.Sent{Timestamp: o.sent, Results: []signalcli.Result{{RecipientAddress: signalcli.Address{UUID: o.to}, Type: signalcli.Success}}}, nil
}

// resultsBeside returns what [signalcli.Client] does beside an error.
func resultsBeside(err error) signalcli.Sent {
	refusal, isRefusal := errors.AsType[*signalcli.RPCError](err)
	if !isRefusal || refusal.Response == nil {
		return signalcli.Sent{}
	}
	return *refusal.Response
}

// phone starts a message of the owner's.
func (r *rig) phone() fake.Message {
	if r.owner == fake.Robin {
		return fake.NoteToSelf().At(r.clock.tick())
	}
	return r.from(r.owner)
}

func (r *rig) from(p fake.Person) fake.Message { return fake.From(p).At(r.clock.tick()) }
func (r *rig) text(text string) fake.Message   { return r.phone().Text(text) }
func (r *rig) quote(q ask.Request, text string) fake.Message {
	return r.text(text).Quoting(fake.Robin, q.Sent, q.Shown)
}
func (r *rig) tap(q ask.Request, emoji string) fake.Message {
	return r.phone().Reacting(emoji, fake.Robin, q.Sent)
}
func (r *rig) untap(q ask.Request) fake.Message {
	return r.phone().Unreacting("👍", fake.Robin, q.Sent)
}

func (r *rig) line(m fake.Message, serverReceived int64) []byte {
	n := m.Notification()
	n.Envelope.ServerReceivedTimestamp, n.Envelope.ServerDeliveredTimestamp = serverReceived, r.clock.tick()
	line, err := json.Marshal(n)
	r.must(err)
	return line
}

// receive ingests each message in a commit of its own. It reached the server when it was written.
func (r *rig) receive(messages ...fake.Message) {
	r.t.Helper()
	for _, m := range messages {
		r.ingest(r.line(m, m.Timestamp()))
	}
}

func (r *rig) ingest(lines ...[]byte) {
	r.t.Helper()
	got, err := r.mirror.Ingest(r.t.Context(), lines, 0)
	if r.must(err); got.SetAside > 0 {
		r.t.Fatal("an envelope was set aside")
	}
}

func (r *rig) connection() ask.Connection {
	return ask.Connection{Sender: r, Online: func(context.Context) bool { r.probes++; return !r.offline }}
}

// runDue lets the settler do all that is due now.
func (r *rig) runDue() (rest time.Duration) {
	r.t.Helper()
	for range 2 {
		var err error
		rest, err = r.settler.RunDue(r.t.Context(), r.mirror, r.connection())
		r.must(err)
	}
	return rest
}

// run passes time with the machine awake.
func (r *rig) run(d time.Duration) {
	r.t.Helper()
	for d > 0 {
		rest := min(d, max(r.runDue(), time.Millisecond))
		r.clock.pass(rest)
		d -= rest
	}
	r.runDue()
}

func (r *rig) open(d ask.Draft) ask.Request {
	r.t.Helper()
	q, err := r.Open(r.t.Context(), d)
	r.must(err)
	r.checked = len(r.out)
	return q
}

func permission(session string) ask.Draft {
	return ask.Draft{Session: session, Spec: request.Spec{Kind: request.Approval, Subject: "drop the table", Context: "it is unused"}}
}

func question(session string, options ...string) ask.Draft {
	return ask.Draft{Session: session, Spec: request.Spec{Kind: request.Question, Subject: "Which one?", Options: options}}
}

func (r *rig) notify(session, text string) ask.Request {
	r.t.Helper()
	receipt, err := r.Notify(r.t.Context(), ask.Notification{Session: session, Text: text})
	r.must(err)
	r.checked = len(r.out)
	return ask.Request{Receipt: receipt}
}

// expect reads a request, as its agent would.
func (r *rig) expect(q ask.Request, status request.Status) ask.Request {
	r.t.Helper()
	got, err := r.Read(r.t.Context(), q.ID)
	if r.must(err); got.Status != status {
		r.t.Fatalf("the request is %s, want %s", got.Status, status)
	}
	return got
}

// expectNotices checks all that the owner was told since the last look: one notice for each part, which holds it.
func (r *rig) expectNotices(parts ...string) {
	r.t.Helper()
	r.runDue()
	news := r.out[r.checked:]
	if r.checked = len(r.out); len(news) != len(parts) {
		r.t.Fatalf("sent %+v, want %q", news, parts)
	}
	for i, o := range news {
		if o.to != r.owner.UUID || !strings.Contains(o.text+o.emoji, parts[i]) {
			r.t.Fatalf("sent %+v, want %q to the owner", o, parts[i])
		}
	}
}

// expectNotOnDisk looks for text in the mirror's file and its log.
func (r *rig) expectNotOnDisk(text string) {
	r.t.Helper()
	for _, path := range []string{r.path, r.path + "-wal"} {
		content, err := os.ReadFile(path)
		r.must(err)
		if strings.Contains(string(content), text) {
			r.t.Errorf("%s still has %q", filepath.Base(path), text)
		}
	}
}

// visibleReplies is the bodies of the replies that agents see, newest first.
func (r *rig) visibleReplies(q ask.ReplyQuery) string {
	r.t.Helper()
	replies, _, err := r.Replies(r.t.Context(), q)
	r.must(err)
	return bodies(replies)
}

func bodies(replies []ask.Reply) string {
	var texts []string
	for _, reply := range replies {
		texts = append(texts, reply.Body)
	}
	return strings.Join(texts, "|")
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %#v, want %#v", got, want)
	}
}
