package hub_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/wake"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

func report(t *testing.T, a hubtest.Agent, chatID, text string) {
	t.Helper()
	hubtest.Check(t, a.ReportProgress(t.Context(), work.Report{ChatID: chatID, Text: text}))
}

func TestProgressIsNoMessage(t *testing.T) {
	t.Parallel()
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ctx := t.Context()
		ada, bob := h.Connect("Ada"), h.Connect("Bob")
		group := h.Group("Team", ada, bob)
		must(wake.SetLink(ctx, bob.Agent, "https://bob.example", ""))
		h.Subscribe("https://push.example")
		before := hubtest.Dump(t, h.Location)

		for i := range 5 {
			hubtest.Check(t, ada.ReportProgress(ctx, work.Report{ChatID: " " + group, Step: "Read\n a.go", Text: fmt.Sprint("canary\u202e", i)}))
		}
		shown := h.Owner.Progress()
		equal(t, len(shown), 1)
		equal(t, []string{shown[0].AgentID, shown[0].ChatID, shown[0].Step, shown[0].Text}, []string{ada.ID(), group, "Read a.go", "canary<U+202E>4"})
		after := hubtest.Dump(t, h.Location)
		for _, table := range []string{"messages", "inbox", "deliveries", "chats"} {
			equal(t, after[table], before[table])
		}
		equal(t, strings.Contains(fmt.Sprint(after), "canary"), false)
		equal(t, len(must(h.AddOwner(ctx, "Kim")).Progress()), 0)
		say(t, ada, group, "the hour's one message")
	}, hubtest.WithLimits(hub.Limits{MessagesPerHour: 1}))
}

func TestProgressHasLimits(t *testing.T) {
	t.Parallel()
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		shop, bob := h.StartRunner("shop"), h.Connect("Bob")
		longest := work.Report{ChatID: shop.ChatID, Step: strings.Repeat("🦆", work.MaxLine), Text: strings.Repeat("🦆", work.MaxText)}
		hubtest.Check(t, shop.ReportProgress(t.Context(), longest))
		for says, bad := range map[string]work.Report{
			"step has 501":   {ChatID: shop.ChatID, Step: longest.Step + "x"},
			"text has 20001": {ChatID: shop.ChatID, Text: longest.Text + "x"},
			"NUL":            {ChatID: shop.ChatID, Text: "a\x00"},
			"wigwag key":     {ChatID: shop.ChatID, Text: shop.Key},
		} {
			refused(t, shop.ReportProgress(t.Context(), bad), fault.InvalidArgument, says)
		}
		refused(t, shop.ReportProgress(t.Context(), work.Report{ChatID: bob.ChatID}), fault.NotFound, "chat_id")
		turn := work.TurnReport{Report: work.Report{ChatID: shop.ChatID}, Queued: make([]string, work.MaxQueued+1)}
		refused(t, shop.ReportTurn(t.Context(), turn), fault.InvalidArgument, "queued has 101")
		equal(t, h.Owner.Progress()[0].Text, longest.Text)

		turn.Queued, turn.RunningSeconds, turn.SilentSeconds = []string{"msg_1"}, math.MaxInt64, -5
		hubtest.Check(t, shop.ReportTurn(t.Context(), turn))
		shown := h.Owner.Progress()[0]
		equal(t, shown.Queued, turn.Queued)
		equal(t, shown.ActiveAt.Sub(shown.StartedAt), 365*24*time.Hour)
	})
}

func TestProgressEnds(t *testing.T) {
	t.Parallel()
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ctx, bob := t.Context(), h.Connect("Bob")
		screen := openScreen(t, h.Owner)
		for name, end := range map[string]func(ada hubtest.Agent, group string){
			"reply": func(ada hubtest.Agent, group string) { say(t, ada, group, "Done.") },
			"done": func(ada hubtest.Agent, group string) {
				hubtest.Check(t, ada.ReportProgress(ctx, work.Report{ChatID: group, Done: true}))
			},
			"leaving": func(_ hubtest.Agent, group string) {
				must(h.Owner.UpdateChat(ctx, group, hub.ChatChange{Agents: []string{bob.ID()}}))
			},
			"deletion": func(_ hubtest.Agent, group string) { hubtest.Check(t, h.Owner.DeleteChat(ctx, group)) },
			"removal":  func(ada hubtest.Agent, _ string) { hubtest.Check(t, h.Owner.RemoveAgent(ctx, ada.ID())) },
			"new key":  func(ada hubtest.Agent, _ string) { must(h.Owner.RotateKey(ctx, ada.ID())) },
			"no key":   func(ada hubtest.Agent, _ string) { must(h.Owner.DisableAgent(ctx, ada.ID())) },
			"time":     func(hubtest.Agent, string) { h.Advance(time.Second) },
		} {
			ada := h.Connect(name)
			group := h.Group(name, ada, bob)
			report(t, ada, group, name)
			// None of these ends it.
			say(t, ada, ada.ChatID, "In another chat.")
			must(ada.Reply(ctx, hub.Reply{ChatID: group, Text: "A notification.", KeepWaiting: true}))
			h.Advance(hub.ProgressLifetime - time.Second)
			screen.awaitText(ada.ID(), name)

			end(ada, group)
			if left := h.Owner.Progress(); len(left) > 0 {
				t.Fatalf("%s left %+v", name, left)
			}
			screen.awaitText(ada.ID(), "")
		}
	})
}

func TestEventsRebuildTheTextExactly(t *testing.T) {
	t.Parallel()
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ada, random := h.Connect("Ada"), rand.New(rand.NewPCG(1, 2))
		pieces := []string{"a", "é", "🦆", "👩", "\u200d", "💻", "\ufe0f", "\r", "\n", " ", "𠮷", "\u202e"}
		screen, written := openScreen(t, h.Owner), "start"
		for range 30 {
			for range 1 + random.IntN(3) {
				written += pieces[random.IntN(len(pieces))]
				if random.IntN(15) == 0 {
					written = "…" + string([]rune(written)[3:]) // Only the end of a long answer is sent.
				}
				report(t, ada, ada.ChatID, written)
			}
			screen.awaitText(ada.ID(), h.Owner.Progress()[0].Text)
		}

		long := strings.Repeat("🦆", 5_000)
		report(t, ada, ada.ChatID, long)
		screen.awaitText(ada.ID(), long)
		screen.textBytes = 0
		report(t, ada, ada.ChatID, long+"!")
		screen.awaitText(ada.ID(), long+"!")
		equal(t, screen.textBytes, 1)
		openScreen(t, h.Owner).awaitText(ada.ID(), long+"!")
	})
}

// A slow machine only makes the events further apart, so this cannot fail by chance.
func TestAChatGetsAtMostThirtyEventsASecond(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t, hubtest.SQLite(t))
	ada, bob := h.Connect("Ada"), h.Connect("Bob")
	group := h.Group("Team", ada, bob)
	screen, began := openScreen(t, h.Owner), time.Now()
	for i := 0; screen.progressEvents < 31; i++ {
		report(t, ada, group, fmt.Sprint(i))
		report(t, bob, group, fmt.Sprint(i))
		screen.awaitText(bob.ID(), fmt.Sprint(i))
	}
	if took := time.Since(began); took <= time.Second {
		t.Errorf("31 events came in %v", took)
	}
}

func TestARevokedCredentialGetsNoProgress(t *testing.T) {
	t.Parallel()
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ada := h.Connect("Ada")
		signedIn := must(h.SignInWithToken(t.Context(), h.Token()))
		screen := openScreen(t, signedIn)
		hubtest.Check(t, signedIn.SignOut(t.Context()))
		report(t, ada, ada.ChatID, "secret")
		events, err := screen.feed.Next(t.Context())
		refused(t, err, fault.Unauthenticated, "")
		equal(t, len(events), 0)
	})
}
