package hub_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

func TestAPrivateOutcomeReachesOnlyGetRequest(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ctx := t.Context()
		ada := h.Connect("Ada")
		cursor := must(ada.Check(ctx, "")).Cursor
		approved := must(ada.RequestApproval(ctx, "deploy", "", hub.Asking{Private: true})).ID
		must(ada.RequestApproval(ctx, "wipe", "", hub.Asking{Private: true, ExpiresInSeconds: 1}))
		must(h.Owner.Answer(ctx, approved, hub.Answer{Decision: "approve", Note: "staging only"}))

		told := must(h.Owner.Messages(ctx, ada.ChatID, hub.Window{}, 1)).Messages[0]
		equal(t, []any{told.Text, len(told.Recipients)}, []any{"Approved.\n\nstaging only", 0})
		h.Advance(time.Second)
		equal(t, len(must(h.Owner.Requests(ctx, "expired", "", 0)).Requests), 1)

		equal(t, must(ada.Check(ctx, cursor)).Count, 0)
		equal(t, summary(must(ada.ReadChat(ctx, ada.ChatID, "", 2)).Messages), "Approval needed: deploy|Approval needed: wipe")
		equal(t, summary(must(ada.Search(ctx, "staging", "", "", 0)).Messages), "")
		equal(t, must(ada.Request(ctx, approved, 0)).Answer, "staging only")

		// One of retention's commits may end between a request and its outcome.
		ownerID := h.Owner.IDForTests()
		outdated := must(h.Store.Outdated(ctx, ownerID, 0, math.MaxInt64, math.MaxInt64, 0))
		asking := slices.DeleteFunc(outdated, func(m store.Outdated) bool { return m.RequestID != approved })
		equal(t, len(asking), 1)
		hubtest.Check(t, h.Store.Update(ctx, ownerID, func(tx *store.Tx) error { return tx.RemoveMessages(ctx, asking, 1) }))
		equal(t, summary(must(ada.Search(ctx, "staging", "", "", 0)).Messages), "")
	})
}

func TestAnOutcomeIsAMessageOnceItsCallerHasHungUp(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ada := h.Connect("Ada")
		call, hangUp := context.WithCancel(t.Context())
		asked := meanwhile(func() (hub.RequestState, error) {
			return ada.RequestApproval(call, "deploy", "", hub.Asking{WaitSeconds: 60})
		})
		h.AwaitOpenWaits(1)
		hangUp()
		id := must(asked()).ID
		equal(t, isAwaited(t, h, id), false)
		must(h.Owner.Answer(t.Context(), id, approve))
		equal(t, inbox(t, ada), "Approved.!")
	})
}

func TestAnOutcomeIsAMessageOnceItsCallHasDiedWithTheHub(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	h := hubtest.Start(t, hubtest.SQLite(t))
	ctx, ada := t.Context(), h.Connect("Ada")
	id := must(ada.RequestApproval(ctx, "deploy", "", hub.Asking{})).ID
	// This is what a process leaves when it is killed during get_request.
	hubtest.Check(t, h.Store.Update(ctx, h.Owner.IDForTests(), func(tx *store.Tx) error { return tx.MarkAwaited(ctx, ada.ID(), id) }))
	must(h.Owner.Answer(ctx, id, approve))
	h.Post(ada.ChatID, "no, wait")
	equal(t, summary(must(ada.Wait(ctx, hub.Wait{})).Messages), "Approved.!|no, wait!")
}

func isAwaited(t *testing.T, h *hubtest.Hub, requestID string) bool {
	return must(h.Store.Request(t.Context(), h.Owner.IDForTests(), requestID)).Awaited
}

// A keyHolder is one of several programs that use one agent's key at the same time.
type keyHolder struct {
	hubtest.Agent
	// outcomes gets what the program learns of each request.
	outcomes chan<- learnt
}

type learnt struct {
	hub.RequestRef
	agentID   string
	asMessage bool
}

// listen waits for messages, as an agent's main loop or a watcher does, until it reads the text "end".
func (k keyHolder) listen(ctx context.Context, cursor string, peek bool) {
	for {
		arrivals := must(k.Wait(ctx, hub.Wait{Since: cursor, Peek: peek}))
		cursor = arrivals.Cursor
		for _, m := range arrivals.Messages {
			if m.Request != nil {
				k.outcomes <- learnt{*m.Request, k.ID(), true}
			}
			if m.Text == "end" {
				return
			}
		}
	}
}

// The owner's verdict on each request reaches the program that asked, as it was given, and no other.
func TestPropertyOwnersIntentWithSharedKeys(t *testing.T) {
	const requests, listenersEach = 40, 2
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ctx, random := t.Context(), rand.New(rand.NewPCG(12, 0))
		agents := []hubtest.Agent{h.Connect("Ada"), h.Connect("Bob")}
		group := h.Group("ops", agents...)
		outcomes := make(chan learnt, 10*requests)
		var programs sync.WaitGroup
		for _, agent := range agents {
			cursor := must(agent.Check(ctx, "")).Cursor
			for i := range listenersEach {
				programs.Go(func() { keyHolder{agent, outcomes}.listen(ctx, cursor, i == 0) })
			}
		}

		want := map[learnt]int{}
		for i := range requests {
			agent := agents[random.IntN(len(agents))]
			how := hub.Asking{ChatID: []string{"", group}[random.IntN(2)], Private: random.IntN(3) == 0}
			id := must(agent.RequestApproval(ctx, fmt.Sprint("step ", i), "", how)).ID
			waits := random.IntN(3) > 0
			if waits {
				programs.Go(func() { outcomes <- learnt{must(agent.Request(ctx, id, 60)).RequestRef, agent.ID(), false} })
				for !how.Private && !isAwaited(t, h, id) {
					time.Sleep(time.Millisecond)
				}
			}
			if random.IntN(2) == 0 {
				h.Post(group, "yes, approved")
			}
			verdict, answer := request.Approved, approve
			if random.IntN(2) == 0 {
				verdict, answer = request.Declined, hub.Answer{Decision: "decline"}
			}
			must(h.Owner.Answer(ctx, id, answer))

			ref := hub.RequestRef{ID: id, Status: verdict}
			switch {
			case waits:
				want[learnt{ref, agent.ID(), false}] = 1
			case !how.Private: // Its asker chose to have it as a message.
				want[learnt{ref, agent.ID(), true}] = listenersEach
			}
		}
		h.Post(group, "end")
		programs.Wait()
		close(outcomes)

		got := map[learnt]int{}
		for outcome := range outcomes {
			got[outcome]++
		}
		equal(t, got, want)
	})
}
