package hub_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/hub/wake"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// notedWaker answers every call, and notes whom it woke.
type notedWaker chan string

func (w notedWaker) Wake(_ context.Context, call wake.Call) (bool, string) {
	if !call.Test {
		w <- call.AgentID
	}
	return true, "called"
}

// wakeRig is a hub with two agents that have wake links, in one group.
type wakeRig struct {
	*hubtest.Hub
	t        *testing.T
	woken    notedWaker
	ada, bob hubtest.Agent
	group    string
}

func eachWakeRig(t *testing.T, test func(*testing.T, *wakeRig)) {
	hubtest.EachLocation(t, func(t *testing.T, location string) {
		r := &wakeRig{t: t, woken: make(notedWaker, 100)}
		r.Hub = hubtest.Start(t, location, func(o *hubtest.Config) { o.Waker = r.woken })
		r.ada, r.bob = r.Connect("Ada"), r.Connect("Bob")
		r.group = r.Group("ops", r.ada, r.bob)
		must(wake.SetLink(t.Context(), r.ada.Agent, "https://ada.example", ""))
		must(wake.SetLink(t.Context(), r.bob.Agent, "https://bob.example", ""))
		test(t, r)
	})
}

// calls lets all that is queued go out, and returns how many calls were made since it was last asked.
func (r *wakeRig) calls() int {
	testenv.Eventually(r.t, time.Minute, "the wake queue to empty", func() bool {
		return len(must(r.Store.Deliveries(r.t.Context(), wake.Kind, 1))) == 0
	})
	count := len(r.woken)
	for range count {
		<-r.woken
	}
	return count
}

// pingPong has each agent post whenever it is woken, and returns how many calls that made.
func (r *wakeRig) pingPong(handsOff bool) (calls int, last hub.Posted) {
	author, other := r.ada, r.bob
	for ; calls < 100; calls++ {
		reply := hub.Reply{ChatID: r.group, Text: fmt.Sprint("ping ", calls)}
		if handsOff {
			reply.AskAgents = []string{other.Name}
		}
		inbox(r.t, author)
		last = must(author.Reply(r.t.Context(), reply))
		if r.calls() == 0 {
			break
		}
		author, other = other, author
	}
	return calls, last
}

func TestAgentsStopWakingEachOtherUntilTheOwnerWrites(t *testing.T) {
	eachWakeRig(t, func(t *testing.T, r *wakeRig) {
		for round, handsOff := range []bool{false, true} {
			calls, last := r.pingPong(handsOff)
			equal(t, []any{calls, last.Notice != ""}, []any{hub.WakeBudget, true})
			say(t, r.bob, r.group, "anyone?")
			equal(t, r.calls(), 0)
			equal(t, len(must(r.Owner.Search(t.Context(), "let them go on", r.group, "", 0)).Messages), round+1)
			r.Post(r.group, "go ahead")
			equal(t, r.calls(), 2)
		}
	})
}

func TestChatterLeavesHandOffsTheirBudget(t *testing.T) {
	eachWakeRig(t, func(t *testing.T, r *wakeRig) {
		r.pingPong(false)
		calls, _ := r.pingPong(true)
		equal(t, calls, hub.HandOffBudget)
	})
}

func TestAnAgentCannotWakeItselfForEverWithRequestsThatExpire(t *testing.T) {
	eachWakeRig(t, func(t *testing.T, r *wakeRig) {
		calls := 0
		for range hub.WakeBudget + 2 {
			must(r.ada.AskOwner(t.Context(), "Which?", nil, hub.Asking{ExpiresInSeconds: 1}))
			r.Advance(time.Second)
			must(r.Owner.Requests(t.Context(), "", "", 0))
			calls += r.calls()
		}
		equal(t, calls, hub.WakeBudget)
	})
}

func TestAnOutcomeThatACallTookWakesNobody(t *testing.T) {
	eachWakeRig(t, func(t *testing.T, r *wakeRig) {
		asked := meanwhile(func() (hub.RequestState, error) {
			return r.ada.RequestApproval(t.Context(), "deploy", "", hub.Asking{WaitSeconds: 60})
		})
		r.AwaitOpenWaits(1)
		must(r.Owner.Answer(t.Context(), must(r.Owner.Requests(t.Context(), "", "", 0)).Requests[0].ID, approve))
		must(asked())
		r.Advance(time.Minute)
		equal(t, r.calls(), 0)
	})
}

func TestSettingTheClockBackHoldsUpNoWakeCall(t *testing.T) {
	eachWakeRig(t, func(t *testing.T, r *wakeRig) {
		ctx := t.Context()
		r.Post(r.ada.ChatID, "one")
		r.calls()
		// This is a retry that was put off before the clock went back by three hours.
		posted := must(r.Store.MessagesBefore(ctx, r.ada.ChatID, 1<<62, 1))[0]
		route := store.Route{Kind: wake.Kind, TargetID: r.ada.ID()}
		hubtest.Check(t, r.Store.Update(ctx, r.Owner.IDForTests(), func(tx *store.Tx) error {
			return tx.QueueDelivery(ctx, route, posted, 3*time.Hour)
		}))
		equal(t, r.calls(), 1)
	})
}
