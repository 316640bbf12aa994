package hub_test

import (
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/hub/wake"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

func TestAKeyNamesOneRequest(t *testing.T) {
	t.Parallel()
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		shop := h.StartRunner("shop")
		ask := work.Ask{
			Key: "1", RunID: shop.RunID, ChatID: shop.ChatID, Kind: request.Approval,
			ToolCall: &request.Action{Host: "Codex", Tool: "Bash", Command: "ls"}, Choices: []string{"Always ls"},
		}
		refused(t, errOf(await(shop, shop.ChatID, "1")), fault.NotFound, "no request")
		asked := shop.Ask(ask)
		equal(t, shop.Ask(ask), asked)
		must(h.Owner.Answer(t.Context(), asked, hub.Answer{Decision: "approve"}))
		equal(t, shop.Ask(ask), asked)
		for range 2 {
			hubtest.Check(t, shop.Call(work.ToolWithdraw, work.Withdraw{ChatID: shop.ChatID, Key: "1"}, nil))
			equal(t, must(await(shop, shop.ChatID, "1")), work.Outcome{Status: request.Approved})
		}

		// The yes must pass for no other command, no other choice and no other run.
		otherCommand, otherChoice, otherRun := ask, ask, ask
		otherCommand.ToolCall = &request.Action{Host: "Codex", Tool: "Bash", Command: "rm -rf ."}
		otherChoice.Choices = []string{"Always anything"}
		otherRun.RunID = "second"
		refused(t, shop.Call(work.ToolAsk, otherCommand, nil), fault.Conflict, "new key")
		refused(t, shop.Call(work.ToolAsk, otherChoice, nil), fault.Conflict, "new key")
		refused(t, nextRun(t, shop, "second").Call(work.ToolAsk, otherRun, nil), fault.Conflict, "new key")
	})
}

func TestWithdrawTakesOnlyWhatItNames(t *testing.T) {
	t.Parallel()
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		shop := h.StartRunner("shop")
		ids := []string{
			shop.Ask(work.Ask{Key: "1", Subject: "One"}),
			shop.Ask(work.Ask{Key: "2", Subject: "Two"}),
			must(shop.AskOwner(t.Context(), "The model's?", nil, hub.Asking{})).ID,
			must(shop.AskOwner(t.Context(), "A script's?", nil, hub.Asking{Private: true})).ID,
		}
		afterWithdrawing := func(key string) string {
			hubtest.Check(t, shop.Call(work.ToolWithdraw, work.Withdraw{ChatID: shop.ChatID, Key: key}, nil))
			var statuses []string
			for _, id := range ids {
				statuses = append(statuses, string(statusAfterSweep(t, h, id)))
			}
			return strings.Join(statuses, " ")
		}
		equal(t, afterWithdrawing("never asked"), "pending pending pending pending")
		equal(t, afterWithdrawing("1"), "cancelled pending pending pending")
		equal(t, afterWithdrawing("1"), "cancelled pending pending pending")
		equal(t, afterWithdrawing(""), "cancelled pending cancelled pending")
		nextRun(t, shop, "second")
		equal(t, afterWithdrawing("1"), "cancelled cancelled cancelled pending")
		refused(t, shop.Call(work.ToolWithdraw, work.Withdraw{ChatID: "a\x00"}, nil), fault.InvalidArgument, "NUL")
	})
}

func TestRequestsLastAsLongAsTheirRunner(t *testing.T) {
	t.Parallel()
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ctx, shop := t.Context(), h.StartRunner("shop")
		asked := shop.Ask(work.Ask{Key: "1", Subject: "Deploy"})
		refused(t, shop.Call(work.ToolPost, work.Post{Key: "1", ChatID: shop.ChatID, Text: "Hi"}, nil), fault.RateLimited, "calls")
		open := keepListening(t, h, shop)
		h.Advance(time.Hour)
		equal(t, statusAfterSweep(t, h, asked), request.Pending)
		open.hangUp()
		h.Advance(hub.RunnerGoneAfter - time.Millisecond)
		equal(t, statusAfterSweep(t, h, asked), request.Pending)
		h.Advance(time.Millisecond)
		equal(t, statusAfterSweep(t, h, asked), request.Cancelled)
		refused(t, errOf(h.Owner.Answer(ctx, asked, hub.Answer{Decision: "approve"})), fault.Conflict, "cancelled")

		rotated, disabled := h.StartRunner("rotated"), h.StartRunner("disabled")
		ids := []string{rotated.Ask(work.Ask{Key: "1", Subject: "Deploy"}), disabled.Ask(work.Ask{Key: "1", Subject: "Deploy"})}
		must(h.Owner.RotateKey(ctx, "rotated"))
		must(h.Owner.DisableAgent(ctx, "disabled"))
		for _, id := range ids {
			equal(t, must(h.Owner.Request(ctx, id)).Status, request.Cancelled)
		}
	}, hubtest.WithLimits(hub.Limits{CallsPer10m: 3}))
}

func TestARestartedHubGivesRunnersTimeToComeBack(t *testing.T) {
	t.Parallel()
	hubtest.EachLocation(t, func(t *testing.T, location string) {
		var alive *hubtest.Runner
		var ofAlive, ofDead string
		t.Run("before", func(t *testing.T) {
			h := hubtest.Start(t, location)
			alive = h.StartRunner("alive")
			ofAlive = alive.Ask(work.Ask{Key: "1", Subject: "Deploy"})
			ofDead = h.StartRunner("dead").Ask(work.Ask{Key: "1", Subject: "Deploy"})
		})
		h := hubtest.Start(t, location)
		equal(t, presenceOf(t, h, alive.ID()), "offline")
		h.Advance(14 * time.Second)
		equal(t, statusAfterSweep(t, h, ofDead), request.Pending)
		keepListening(t, h, alive)
		h.Advance(time.Second)
		equal(t, statusAfterSweep(t, h, ofDead), request.Cancelled)
		equal(t, statusAfterSweep(t, h, ofAlive), request.Pending)
	})
}

func TestChoices(t *testing.T) {
	t.Parallel()
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		shop, choices := h.StartRunner("shop"), []string{"Always ls", "Always anything"}
		plain := work.Ask{Subject: "ls"}
		offering := work.Ask{Subject: "ls", Choices: choices}
		forcing := work.Ask{Subject: "ls", Choices: choices, MustChoose: true}
		question := work.Ask{Kind: request.Question, Subject: "Which?", Options: []string{"Red"}}
		for key, tt := range map[string]struct {
			ask     work.Ask
			answer  hub.Answer
			want    work.Outcome
			refusal string
		}{
			"once":                {offering, hub.Answer{Decision: "approve"}, work.Outcome{Status: request.Approved}, ""},
			"wider":               {offering, hub.Answer{Decision: "approve", Choice: 2}, work.Outcome{Status: request.Approved, Choice: 2}, ""},
			"forced":              {forcing, hub.Answer{Decision: "approve", Choice: 1}, work.Outcome{Status: request.Approved, Choice: 1}, ""},
			"forced and declined": {forcing, hub.Answer{Decision: "decline"}, work.Outcome{Status: request.Declined}, ""},
			"answered":            {question, hub.Answer{Answer: "Red"}, work.Outcome{Status: request.Answered, Answer: "Red"}, ""},
			"not chosen":          {ask: forcing, answer: hub.Answer{Decision: "approve"}, refusal: "just once"},
			"too high":            {ask: offering, answer: hub.Answer{Decision: "approve", Choice: 3}, refusal: "has 2 choices"},
			"negative":            {ask: offering, answer: hub.Answer{Decision: "approve", Choice: -1}, refusal: "has 2 choices"},
			"none offered":        {ask: plain, answer: hub.Answer{Decision: "approve", Choice: 1}, refusal: "has 0 choices"},
			"with decline":        {ask: offering, answer: hub.Answer{Decision: "decline", Choice: 1}, refusal: "only with"},
			"on a question":       {ask: question, answer: hub.Answer{Answer: "Red", Choice: 1}, refusal: "only with"},
			"alone":               {ask: offering, answer: hub.Answer{Choice: 1}, refusal: "Give either"},
			"in words":            {ask: offering, answer: hub.Answer{Answer: "Always ls"}, refusal: "asks for approval"},
		} {
			tt.ask.Key = key
			asked := shop.Ask(tt.ask)
			answered, err := h.Owner.Answer(t.Context(), asked, tt.answer)
			if tt.refusal != "" {
				refused(t, err, fault.InvalidArgument, tt.refusal)
				equal(t, statusAfterSweep(t, h, asked), request.Pending)
				continue
			}
			hubtest.Check(t, err)
			equal(t, []any{answered.Choice, answered.Choices, answered.MustChoose}, []any{tt.want.Choice, tt.ask.Choices, tt.ask.MustChoose})
			equal(t, must(await(shop, shop.ChatID, key)), tt.want)
		}
		equal(t, textsOf(must(listen(shop, ""))), "")
	})
}

func TestANoteArrivesOnceAsAMessage(t *testing.T) {
	t.Parallel()
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		shop := h.StartRunner("shop")
		for decision, status := range map[string]request.Status{"approve": request.Approved, "decline": request.Declined} {
			asked := shop.Ask(work.Ask{Key: decision, Subject: "Deploy"})
			awaited := meanwhile(func() (work.Outcome, error) { return await(shop, shop.ChatID, decision) })
			must(h.Owner.Answer(t.Context(), asked, hub.Answer{Decision: decision, Note: "Use staging."}))
			note := *must(awaited()).Note
			equal(t, note, work.Message{
				ID: note.ID, ChatID: shop.ChatID, From: "Robin", FromOwner: true, ExpectsReply: true, Text: "Use staging.", Outcome: status,
			})
			// It outlasts a crash, until the runner clears it.
			shop = nextRun(t, shop, decision)
			equal(t, must(listen(shop, "")).Messages, []work.Message{note})
			hubtest.Check(t, shop.Call(work.ToolPost, work.Post{Key: decision, ChatID: shop.ChatID, Clears: []string{note.ID}}, nil))
			equal(t, textsOf(must(listen(shop, ""))), "")
		}
	})
}

func TestARunnersRequestIsForTheOwnerAlone(t *testing.T) {
	t.Parallel()
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ctx, shop, bob := t.Context(), h.StartRunner("shop"), h.Connect("Bob")
		must(wake.SetLink(ctx, bob.Agent, "https://bob.example", ""))
		group := h.Group("Team", shop.Agent, bob)
		asked := shop.Ask(work.Ask{Key: "1", ChatID: group, Subject: "canary command"})
		must(h.Owner.Answer(ctx, asked, hub.Answer{Decision: "decline", Note: "canary note"}))
		question := shop.Ask(work.Ask{Key: "2", ChatID: group, Kind: request.Question, Subject: "canary question"})
		must(h.Owner.Answer(ctx, question, hub.Answer{Answer: "canary answer"}))

		equal(t, inbox(t, bob), "")
		equal(t, summary(must(bob.ReadChat(ctx, group, "", 0)).Messages), "")
		equal(t, summary(must(bob.Search(ctx, "canary", "", "", 0)).Messages), "")
		equal(t, len(must(h.Store.Deliveries(ctx, wake.Kind, 10))), 0)
		refused(t, errOf(bob.Request(ctx, asked, 0)), fault.NotFound, "no request")
		equal(t, len(must(h.Owner.Messages(ctx, group, hub.Window{}, 0)).Messages), 4)
	})
}

func TestRetentionRemovesALongActionOnceItIsSettled(t *testing.T) {
	t.Parallel()
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ctx, shop := t.Context(), h.StartRunner("shop")
		action := hubtest.LongestAction("é")
		asked := shop.Ask(work.Ask{Key: "1", ToolCall: action})
		keepListening(t, h, shop)
		h.Advance(2 * time.Hour)
		hubtest.Check(t, h.Tidy(ctx))
		equal(t, must(h.Owner.Answer(ctx, asked, hub.Answer{Decision: "approve"})).ToolCall, action)
		h.Advance(2 * time.Hour)
		hubtest.Check(t, h.Tidy(ctx))
		equal(t, len(hubtest.Dump(t, h.Location)["requests"]), 0)
		equal(t, len(must(h.Owner.Messages(ctx, shop.ChatID, hub.Window{}, 0)).Messages), 0)
	}, func(c *hubtest.Config) { c.Retention = time.Hour })
}

func TestABackupKeepsARunnersWorkAndNoApproval(t *testing.T) {
	t.Parallel()
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ctx, shop := t.Context(), h.StartRunner("shop")
		record := &work.Record{Steps: []work.Step{{Title: "ls", Status: work.StepDone}}}
		hubtest.Check(t, shop.Call(work.ToolPost, work.Post{Key: "1", ChatID: shop.ChatID, Text: "Done.", Record: record}, nil))
		approved := shop.Ask(work.Ask{Key: "approved", Subject: "Deploy", Choices: []string{"Always"}, MustChoose: true})
		answered := must(h.Owner.Answer(ctx, approved, hub.Answer{Decision: "approve", Choice: 1, Note: "Go ahead."}))
		shop.Ask(work.Ask{Key: "pending", Subject: "Deploy again"})
		backUp := func() string {
			path := hubtest.SQLite(t)
			hubtest.Check(t, h.Store.Backup(ctx, path))
			return path
		}
		check := func(t *testing.T, location string) {
			restored := hubtest.Start(t, location)
			must(restored.TurnSecretsOn(ctx, ""))
			equal(t, must(restored.Owner.Agent(ctx, "shop")).Workplace, &work.Workplace{Host: "Claude Code", Folder: "/shop"})
			equal(t, must(restored.Owner.Messages(ctx, shop.ChatID, hub.Window{}, 0)).Messages[1].Record, record)
			equal(t, must(restored.Owner.Request(ctx, approved)), answered)
			equal(t, must(restored.Store.Request(ctx, h.Owner.IDForTests(), approved)).RunID, shop.RunID)
			equal(t, must(restored.Store.Agent(ctx, h.Owner.IDForTests(), shop.ID())).RunID, shop.RunID)
			for _, key := range []string{"approved", "pending"} {
				equal(t, must(await(shop.At(restored), shop.ChatID, key)), work.Outcome{Status: request.Expired})
			}
			equal(t, textsOf(must(listen(shop.At(restored), ""))), "")
		}
		t.Run("opened", func(t *testing.T) { check(t, backUp()) })
		t.Run("migrated", func(t *testing.T) {
			target := hubtest.Postgres(t)
			must(store.Move(ctx, store.Moving{File: backUp(), URL: target}))
			check(t, target)
		})
	})
}
