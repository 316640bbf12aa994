package mail_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/mail"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// write has the agent send a mail with this text, which arrived in the mailbox at receivedAt.
func (f *fixture) write(text string, receivedAt time.Time) {
	f.t.Helper()
	raw := written(botAddress, f.joinAddress, text, text)
	hubtest.Check(f.t, f.channel.TakeRaw(f.t.Context(), []byte(raw), receivedAt))
}

func (f *fixture) wantNoRefusal() {
	f.t.Helper()
	if refusal := f.mail().LastRefused; refusal != nil {
		f.t.Errorf("a mail was refused: %s", refusal.Detail)
	}
}

func TestABacklogSentAtAnAllowedPaceIsPostedAtOnce(t *testing.T) {
	eachJoined(t, func(t *testing.T, f *fixture) {
		outage := f.now()
		f.advance(2 * time.Hour)
		for i := range 130 {
			f.write(fmt.Sprint("n", i), outage.Add(time.Duration(i)*30*time.Second))
		}
		page, err := f.owner.Messages(t.Context(), f.setup.ChatID, hub.Window{}, 130)
		hubtest.Check(t, err)
		for i, m := range page.Messages {
			if want := fmt.Sprint("n", i); m.Text != want {
				t.Fatalf("message %d is %q, want %q", i, m.Text, want)
			}
		}
		f.wantNoRefusal()
	}, hubtest.WithLimits(hub.Limits{MessagesPerHour: 120, CallsPer10m: 100}))
}

func TestMailOverTheLimitIsPostedLaterInOrder(t *testing.T) {
	eachJoined(t, func(t *testing.T, f *fixture) {
		for _, text := range []string{"a", "b", "c", "d", "c", "e"} {
			f.write(text, f.now())
		}
		f.await("a", "b")
		f.advance(time.Hour)
		f.write("f", f.now())
		f.await("a", "b", "c", "d")
		f.advance(time.Hour)
		f.await("a", "b", "c", "d", "e", "f")
		f.wantNoRefusal()
	}, hubtest.WithLimits(hub.Limits{MessagesPerHour: 2}))
}

func TestHeldMailsWithTheSameTextAreAllPosted(t *testing.T) {
	eachJoined(t, func(t *testing.T, f *fixture) {
		report := func(messageID string) {
			raw := written(botAddress, f.joinAddress, messageID, "DOWN")
			hubtest.Check(t, f.channel.TakeRaw(t.Context(), []byte(raw), f.now()))
		}
		for _, text := range []string{"a", "b", "c"} {
			f.write(text, f.now())
		}
		report("first")
		f.advance(30 * time.Minute)
		report("second")
		f.advance(30 * time.Minute)
		f.await("a", "b", "c", "DOWN", "DOWN")
		report("third")
		f.await("a", "b", "c", "DOWN", "DOWN", "DOWN")
	}, hubtest.WithLimits(hub.Limits{MessagesPerHour: 3}))
}

func TestASenderIsToldOfARefusalAfterTheClockIsSetBack(t *testing.T) {
	eachJoined(t, func(t *testing.T, f *fixture) {
		for i := range 2 {
			raw := written(botAddress, f.joinAddress, fmt.Sprint("empty", i), "")
			hubtest.Check(t, f.channel.TakeRaw(t.Context(), []byte(raw), f.now()))
			f.next("Your email was not posted")
			f.advance(-3 * time.Hour)
		}
	})
}

func TestReplacingTheKeyEndsHeldMail(t *testing.T) {
	eachJoined(t, func(t *testing.T, f *fixture) {
		f.write("a", f.now())
		f.write("flood", f.now())
		_, err := f.owner.RotateKey(t.Context(), "Bot")
		hubtest.Check(t, err)
		f.advance(time.Hour)
		eventually(t, "the refusal", func() bool { return f.mail().LastRefused != nil })
		f.wantRefused("key was replaced")
		f.await("a")
	}, hubtest.WithLimits(hub.Limits{MessagesPerHour: 1}))
}

func TestHeldMailHasALimit(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	f := newFixture(t, hubtest.SQLite(t), hubtest.WithLimits(hub.Limits{MessagesPerHour: 1}))
	for i := range 1 + mail.MaxHeld {
		f.write(fmt.Sprint("n", i), f.now())
	}
	f.wantNoRefusal()
	f.write("more", f.now())
	f.wantRefused("1000 of your emails already wait")
}

func TestAgentsStopMailingEachOtherUntilTheOwnerWrites(t *testing.T) {
	eachJoined(t, func(t *testing.T, f *fixture) {
		other := f.h.Connect("Other")
		group, err := f.owner.AddGroup(t.Context(), "ops", []string{f.setup.AgentID, other.ID()})
		hubtest.Check(t, err)
		for i := range hub.WakeBudget + 1 {
			_, err := other.Reply(t.Context(), hub.Reply{ChatID: group, Text: fmt.Sprint("ping ", i)})
			hubtest.Check(t, err)
		}
		for i := range hub.WakeBudget {
			f.next(fmt.Sprint("ping ", i))
		}
		f.advance(time.Minute)
		f.advance(time.Minute)
		if len(f.sent) > 0 {
			t.Fatal("a message over the budget was mailed")
		}
		f.post(group, "go on")
		f.next(fmt.Sprint("ping ", hub.WakeBudget))
		f.next("go on")
	})
}
