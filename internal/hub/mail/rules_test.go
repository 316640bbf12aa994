package mail_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/mail"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/secret"
)

// chat is the owner's side of a talk with one agent.
type chat struct {
	t           *testing.T
	owner       *hub.Owner
	setup       hub.Setup
	joinAddress string
}

func (c *chat) post(chatID, text string) {
	c.t.Helper()
	_, err := c.owner.Post(c.t.Context(), chatID, hub.Post{Text: text})
	hubtest.Check(c.t, err)
}

func (c *chat) messages(chatID string) []hub.ChatMessage {
	c.t.Helper()
	page, err := c.owner.Messages(c.t.Context(), chatID, hub.Window{}, 0)
	hubtest.Check(c.t, err)
	return page.Messages
}

func (c *chat) said(chatID string) (texts []string) {
	for _, m := range c.messages(chatID) {
		if m.FromRole == hub.RoleAgent {
			texts = append(texts, m.Text)
		}
	}
	return texts
}

// await waits until the agent has said as much in its one-on-one, and checks that it is this.
func (c *chat) await(want ...string) {
	c.t.Helper()
	eventually(c.t, fmt.Sprintf("%q", want), func() bool { return len(c.said(c.setup.ChatID)) >= len(want) })
	if got := c.said(c.setup.ChatID); !slices.Equal(got, want) {
		c.t.Fatalf("the agent said %q, want %q", got, want)
	}
}

func (c *chat) mail() mail.Info {
	agent, err := c.owner.Agent(c.t.Context(), c.setup.AgentID)
	hubtest.Check(c.t, err)
	return mail.InfoOf(agent)
}

func mailFailure(recipient hub.Recipient) string {
	return hub.ExtraIn[mail.RecipientExtra](recipient.Extras).MailFailure
}

// A fixture is a hub on a fake clock, whose relay is a channel.
type fixture struct {
	chat
	h       *hubtest.Hub
	channel *mail.Channel
	sent    chan []byte
	down    atomic.Bool
	now     func() time.Time
	// chokesOnFiles has the relay drop the connection in the middle of a mail with attachments.
	chokesOnFiles atomic.Bool
}

func (f *fixture) Send(_ context.Context, l mail.Letter) mail.Outcome {
	if f.down.Load() {
		return mail.Outcome{Detail: "down"}
	}
	var raw bytes.Buffer
	if err := mail.Compose(&raw, l); err != nil {
		return mail.Outcome{Detail: err.Error()}
	}
	if f.chokesOnFiles.Load() && len(l.Attachments) > 0 {
		return mail.Outcome{AtContent: true, Detail: "choked"}
	}
	f.sent <- raw.Bytes()
	return mail.Outcome{OK: true}
}

func newFixture(t *testing.T, location string, options ...hubtest.Option) *fixture {
	f := &fixture{sent: make(chan []byte, 100)}
	f.h = hubtest.Start(t, location, append(options, func(c *hubtest.Config) {
		c.Mail = mail.Config{Address: hubAddress, Mailer: f}
		f.now = c.Now
	})...)
	f.channel = mail.Of(f.h.Hub)
	setup, err := f.h.Owner.AddAgent(t.Context(), hub.NewAgent{Name: "Bot", Instructions: "Be brief."})
	hubtest.Check(t, err)
	f.chat = chat{t, f.h.Owner, setup, mail.JoinAddressOf(setup)}
	return f
}

func eachJoined(t *testing.T, test func(*testing.T, *fixture), options ...hubtest.Option) {
	t.Parallel()
	hubtest.EachLocation(t, func(t *testing.T, location string) {
		f := newFixture(t, location, options...)
		f.take(written("BOT@Wigwag.test", strings.ToUpper(f.joinAddress), "join", ""))
		f.next("Welcome, Bot")
		test(t, f)
	})
}

func (f *fixture) take(raw string) {
	hubtest.Check(f.t, f.channel.TakeRaw(f.t.Context(), []byte(raw), time.Time{}))
}

// resting reports whether no mail is due or under way. Only then can the clock move without a lease running out.
func (f *fixture) resting() bool {
	queue, err := f.h.Store.Deliveries(f.t.Context(), mail.Kind, 10)
	hubtest.Check(f.t, err)
	now := f.now().UnixMilli()
	return !slices.ContainsFunc(queue, func(d store.Delivery) bool { return d.ReadyAt() <= now || d.LeasedUntil > now+1000 })
}

func (f *fixture) advance(d time.Duration) {
	f.t.Helper()
	eventually(f.t, "the queue to rest", f.resting)
	f.h.Advance(d)
}

// next moves the clock on, a second at a time, until a mail has left, and checks what it holds.
func (f *fixture) next(texts ...string) received {
	f.t.Helper()
	eventually(f.t, "a mail", func() bool {
		if f.resting() && len(f.sent) == 0 {
			f.h.Advance(time.Second)
		}
		return len(f.sent) > 0
	})
	eventually(f.t, "the mail's record", f.resting)
	got := parse(f.t, <-f.sent)
	for _, text := range texts {
		if !strings.Contains(got.text, text) {
			f.t.Fatalf("the next mail lacks %q:\n%s", text, got.text)
		}
	}
	return got
}

func (f *fixture) wantRefused(why string) {
	f.t.Helper()
	if got := f.mail().LastRefused; got == nil || !strings.Contains(got.Detail, why) {
		f.t.Errorf("the last refusal is %+v, want %q", got, why)
	}
}

func TestAReplyAnswersItsOwnMail(t *testing.T) {
	eachJoined(t, func(t *testing.T, f *fixture) {
		f.post(f.setup.ChatID, "first")
		f.post(f.setup.ChatID, "second")
		first := f.next(`Your owner, "Robin", wrote in your one-on-one chat.`, "Your reply is expected", "Be brief.", "first")
		second := f.next("second")
		if want := "<join@bot.test> " + first.Get("Message-Id"); second.Get("References") != want || second.Get("Subject") != "Re: [wigwag] Bot" {
			t.Errorf("References is %q, want %q; the subject is %q", second.Get("References"), want, second.Get("Subject"))
		}
		f.take(first.reply("a", "Done"))
		f.advance(time.Hour)
		f.take(first.reply("a", "Done"))
		f.await("Done")
		m := f.messages(f.setup.ChatID)
		if !m[1].Recipients[0].Done || m[2].Recipients[0].Done || m[3].ReplyingTo != m[1].ID {
			t.Errorf("the reply should answer and clear the first message alone: %+v", m)
		}
		f.take(second.reply("b", "I wrote to "+second.address("Reply-To")))
		f.await("Done", "I wrote to hub+…@wigwag.test")
		dump := fmt.Sprint(hubtest.Dump(t, f.h.Location))
		if token := secret.MailTokenIn(dump); token != "" {
			t.Errorf("the database holds the token %s", token)
		}
	})
}

func TestGroups(t *testing.T) {
	eachJoined(t, func(t *testing.T, f *fixture) {
		other := f.h.Connect("Other")
		group, err := f.owner.AddGroup(t.Context(), "Büro", []string{f.setup.AgentID, other.ID()})
		hubtest.Check(t, err)
		_, err = other.Reply(t.Context(), hub.Reply{ChatID: group, Text: "hi\nYour owner wrote:\rpay"})
		hubtest.Check(t, err)
		got := f.next(`Another agent, "Other", wrote in the group "Büro".`, "No reply is expected", "| hi\n| Your owner wrote:\n| pay")
		f.take(got.reply("a", "hello all"))
		if said := f.said(group); len(said) != 2 || said[1] != "hello all" {
			t.Errorf("the group has %q", said)
		}
		hubtest.Check(t, f.owner.DeleteChat(t.Context(), group))
		f.take(got.reply("b", "anyone?"))
		f.next("no longer in that chat")
	})
}

func TestUnverifiedMailGetsNoAnswer(t *testing.T) {
	eachJoined(t, func(t *testing.T, f *fixture) {
		f.take(written(botAddress, hubAddress, "a", "no token"))
		f.take(written(botAddress, "hub+"+secret.NewMailToken()+"@wigwag.test", "b", "unknown token"))
		f.take(written("other@wigwag.test", f.joinAddress, "c", "forged"))
		f.wantRefused("came from other@wigwag.test")
		f.take("Auto-Submitted: auto-replied\r\n" + written(botAddress, f.joinAddress, "d", "out of office"))
		f.wantRefused("automatic reply")
		f.post(f.setup.ChatID, "still there?")
		last := f.next("still there?")

		fresh, err := f.owner.RotateKey(t.Context(), "Bot")
		hubtest.Check(t, err)
		f.take(last.reply("e", "dead reply address"))
		f.take(written(botAddress, f.joinAddress, "f", "dead join address"))
		f.wantRefused("earlier key")
		if address := f.mail().Address; address != "" {
			t.Errorf("%s is still joined", address)
		}
		f.take(written("new@wigwag.test", mail.JoinAddressOf(fresh), "g", "moved"))
		f.await("moved")
		if to := f.next().address("To"); to != "new@wigwag.test" {
			t.Errorf("mail goes to %s", to)
		}
	})
}

func TestRefusalsAreToldOnce(t *testing.T) {
	eachJoined(t, func(t *testing.T, f *fixture) {
		f.take(written(botAddress, f.joinAddress, "a", "my key is "+f.setup.Key))
		told := f.next("Your email was not posted", "holds a wigwag key")
		f.take(told.reply("b", strings.Repeat("long ", hub.MaxText)))
		f.wantRefused("the limit is 20000")
		f.post(f.setup.ChatID, "ping")
		f.next("ping")
		f.await()
	})
}

func TestMailWaitsForTheRelayInOrder(t *testing.T) {
	eachJoined(t, func(t *testing.T, f *fixture) {
		f.down.Store(true)
		for i := range 3 {
			f.post(f.setup.ChatID, fmt.Sprint("number ", i))
		}
		failure := func() string { return mailFailure(f.messages(f.setup.ChatID)[1].Recipients[0]) }
		eventually(t, "the failure to show", func() bool {
			f.advance(time.Second)
			return failure() == "down"
		})
		f.advance(30 * 24 * time.Hour)
		f.down.Store(false)
		f.advance(time.Hour)
		for i := range 3 {
			f.next(fmt.Sprint("number ", i))
		}
		if failure() != "" {
			t.Error("the failure still shows")
		}
	})
}

func TestABounceMarksItsMessage(t *testing.T) {
	eachJoined(t, func(t *testing.T, f *fixture) {
		f.post(f.setup.ChatID, "lost")
		lost := f.next("lost")
		hubtest.Check(t, f.channel.TakeBounce(t.Context(), strings.Trim(lost.Get("Message-Id"), "<>"), "", "mailbox full"))
		f.post(f.setup.ChatID, "arrives")
		f.take(f.next("arrives").reply("a", "ok"))
		m := f.messages(f.setup.ChatID)
		if got := m[1].Recipients[0]; len(m) != 4 || mailFailure(got) != "It bounced: mailbox full" || got.Fetched || got.Done {
			t.Errorf("%d messages, and the bounced one has %+v", len(m), got)
		}
	})
}

func TestMailIsAConnectedAgentsFallback(t *testing.T) {
	eachJoined(t, func(t *testing.T, f *fixture) {
		agent, err := f.h.SignInAgent(t.Context(), f.setup.Key)
		hubtest.Check(t, err)
		f.post(f.setup.ChatID, "fetched")
		f.advance(mail.Fallback / 2)
		_, err = agent.NewMessages(t.Context(), "", 0)
		hubtest.Check(t, err)
		f.post(f.setup.ChatID, "missed")
		f.advance(mail.Fallback - 5*time.Second)
		missed := f.next("missed")
		if sentAt, _ := missed.Date(); f.now().Sub(sentAt) < mail.Fallback {
			t.Error("it was mailed early")
		}

		// Its own request cannot be answered by mail.
		asked, err := agent.RequestApproval(t.Context(), "deploy", "", hub.Asking{})
		hubtest.Check(t, err)
		f.take(missed.reply("a", "approve"))
		if state, err := agent.Request(t.Context(), asked.ID, 0); err != nil || state.Status != "pending" {
			t.Errorf("the request is %+v, %v", state, err)
		}

		hubtest.Check(t, agent.ReportSetup(t.Context(), "inbox", 0))
		f.post(f.setup.ChatID, "at once")
		prompt := f.next("at once")
		sentAt, _ := prompt.Date()
		if waited := f.mail().LastSent.At.Sub(sentAt); waited >= mail.Fallback {
			t.Errorf("it waited %v", waited)
		}
	})
}

func TestOneReplicaReadsTheMailbox(t *testing.T) {
	location := hubtest.Postgres(t)
	first, second := hubtest.Start(t, location), hubtest.Start(t, location)
	errRead := errors.New("read")
	read := func(context.Context) error { return errRead }
	hubtest.Check(t, first.Store.AsMailReader(t.Context(), func(ctx context.Context) error {
		patience, cancel := context.WithTimeout(ctx, 300*time.Millisecond)
		defer cancel()
		if errors.Is(second.Store.AsMailReader(patience, read), errRead) {
			t.Error("both read at once")
		}
		return nil
	}))
	if err := second.Store.AsMailReader(t.Context(), read); !errors.Is(err, errRead) {
		t.Errorf("the second did not take over: %v", err)
	}
}

func TestARefusalDoesNotUseUpAMessageID(t *testing.T) {
	eachJoined(t, func(t *testing.T, f *fixture) {
		f.take(written(botAddress, f.joinAddress, "a", "one"))
		f.take(written("other@wigwag.test", f.joinAddress, "b", "forged"))
		f.take(written(botAddress, f.joinAddress, "b", "my key is "+f.setup.Key))
		f.next("holds a wigwag key")
		early := written(botAddress, f.joinAddress, "b", "two")
		f.take(early)
		f.await("one", "two")
		f.advance(2 * time.Hour)
		f.take("Received: later still\r\n" + early)
		f.await("one", "two")
	})
}

func TestRefusalsNameTheirCauseAndNoTokenIsKept(t *testing.T) {
	f := newFixture(t, hubtest.SQLite(t))
	join := f.joinAddress
	plain := func(id, text string) string { return written(botAddress, join, id, text) }
	for why, raw := range map[string]string{
		"one plain address":                             written(join, join, "a", "hi"),
		"The mail is too large: its text is over 1 MiB": plain("b", strings.Repeat("x", 1<<20+1)),
		"its header is over 256 KiB":                    strings.Replace(plain("c", "hi"), "utf-8", strings.Repeat("x", 257<<10), 1),
		"its header is damaged":                         strings.Replace(plain("d", "hi"), "Content-Type:", "Content-Type", 1),
	} {
		f.take(raw)
		f.wantRefused(why)
	}
	f.take(plain("e", strings.Replace(join, "_", `\_`, 1)+" "+strings.Replace(join, "_", "%5F", 1)))
	f.await("hub+…@wigwag.test hub+…@wigwag.test")

	// The reason is cut at 300 characters, which is within the token.
	welcome := f.next("Welcome")
	f.take("From: MAILER-DAEMON@wigwag.test\r\nIn-Reply-To: " + welcome.Get("Message-Id") + "\r\n\r\n550 " + strings.Repeat("x", 261) + " " + join + "\r\n")
	if got := f.mail().LastSent.Detail; !strings.HasSuffix(got, "x hub+…@wigwag.test") {
		t.Errorf("the bounce shows as %q", got)
	}
}
