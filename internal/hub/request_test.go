package hub_test

import (
	"sync"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/request"
)

var approve = hub.Answer{Decision: "approve"}

func TestWaitingAgentGetsTheAnswerOnce(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ctx := t.Context()
		ada := h.Connect("Ada")
		cursor := must(ada.Check(ctx, "")).Cursor
		result := meanwhile(func() (hub.RequestState, error) {
			return ada.RequestApproval(ctx, "drop table", "it is empty", hub.Asking{WaitSeconds: 60})
		})
		h.AwaitOpenWaits(1)
		pending := must(h.Owner.Requests(ctx, "PENDING", "", 0)).Requests
		equal(t, []any{len(pending), pending[0].Action, pending[0].ExpiresAt.Sub(pending[0].CreatedAt)}, []any{1, "drop table", 24 * time.Hour})
		owner := must(h.SignInWithToken(ctx, h.Token()))
		settled := must(owner.Answer(ctx, pending[0].ID, hub.Answer{Decision: " Approve ", Note: "staging only"}))
		equal(t, []any{settled.AnsweredBy, settled.AnsweredVia, settled.SettledAt.IsZero()}, []any{"Robin", "api", false})

		equal(t, must(result()), hub.RequestState{
			RequestRef: hub.RequestRef{ID: settled.ID, Status: request.Approved}, Answer: "staging only", AnsweredVia: "api"})
		equal(t, inbox(t, ada), "")
		equal(t, must(ada.Wait(ctx, hub.Wait{Since: cursor, TimeoutSeconds: new(0)})).Messages, []hub.Message{})
	})
}

func TestAnswerComesBackAsAMessageForTheAskerAlone(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ctx := t.Context()
		ada, bob := h.Connect("Ada"), h.Connect("Bob")
		group := h.Group("ops", ada, bob)
		asked := must(ada.RequestApproval(ctx, "@Bob wipe the disk", "", hub.Asking{ChatID: group}))
		h.Post(group, "@ada yes, approved")
		say(t, bob, group, "Approved.")
		equal(t, must(ada.Request(ctx, asked.ID, 0)).Status, request.Pending)
		must(h.Owner.Answer(ctx, asked.ID, approve))

		var refs []*hub.RequestRef
		for _, agent := range []hubtest.Agent{ada, bob} {
			for _, m := range must(agent.NewMessages(ctx, "", 0)).Messages {
				refs = append(refs, m.Request)
			}
		}
		equal(t, refs, []*hub.RequestRef{nil, nil, {ID: asked.ID, Status: request.Approved}, nil, nil, nil})
		equal(t, inbox(t, ada), "@ada yes, approved!|Approved.|Approved.!")
		equal(t, inbox(t, bob), "Approval needed: @Bob wipe the disk|@ada yes, approved|Approved.")
		refused(t, errOf(bob.Request(ctx, asked.ID, 0)), fault.NotFound, "no request")
	})
}

func TestAnswersMustFitTheRequest(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ctx := t.Context()
		ada := h.Connect("Ada")
		approval := must(ada.RequestApproval(ctx, "deploy", "", hub.Asking{})).ID
		twin := must(ada.RequestApproval(ctx, "deploy", "", hub.Asking{})).ID
		question := must(ada.AskOwner(ctx, "Which?", []string{" red ", "", "blue"}, hub.Asking{})).ID
		equal(t, must(h.Owner.Request(ctx, question)).Options, []string{"red", "blue"})
		for _, answer := range []hub.Answer{{}, {Answer: "yes"}, {Note: "ok"}, {Decision: "yes"}, {Decision: "approve", Answer: "no"}} {
			refused(t, errOf(h.Owner.Answer(ctx, approval, answer)), fault.InvalidArgument, "decision")
		}
		refused(t, errOf(h.Owner.Answer(ctx, question, approve)), fault.InvalidArgument, "question")
		equal(t, must(h.Owner.Answer(ctx, question, hub.Answer{Answer: "green"})).Status, request.Answered)
		equal(t, must(ada.Request(ctx, question, 0)).Answer, "green")
		for _, typed := range []string{"Don’t ship", "2) Don't ship", "Option 2"} {
			question := must(ada.AskOwner(ctx, "Ship? "+typed, []string{"Ship it", "Don't ship"}, hub.Asking{})).ID
			must(h.Owner.Answer(ctx, question, hub.Answer{Answer: typed}))
			equal(t, must(ada.Request(ctx, question, 0)).Answer, "Don't ship")
		}
		must(h.Owner.Answer(ctx, approval, approve))
		equal(t, must(ada.Request(ctx, twin, 0)).Status, request.Pending)
	})
}

func TestRequestSettlesOnce(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ctx := t.Context()
		ada := h.Connect("Ada")
		for range 10 {
			id := must(ada.RequestApproval(ctx, "deploy", "", hub.Asking{})).ID
			won := make(chan request.Status, 3)
			var racing sync.WaitGroup
			for status, settle := range map[request.Status]func() error{
				request.Approved:  func() error { return errOf(h.Owner.Answer(ctx, id, approve)) },
				request.Declined:  func() error { return errOf(h.Owner.Answer(ctx, id, hub.Answer{Decision: "decline"})) },
				request.Cancelled: func() error { return errOf(ada.CancelRequest(ctx, id, "")) },
			} {
				racing.Go(func() {
					if err := settle(); !fault.Is(err, fault.Conflict) {
						won <- status
					}
				})
			}
			racing.Wait()
			equal(t, len(won), 1)
			equal(t, must(ada.Request(ctx, id, 0)).Status, <-won)
		}
	})
}

func TestExpiryEndsAWaitAndRefusesALateYes(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ctx := t.Context()
		ada := h.Connect("Ada")
		id := must(ada.RequestApproval(ctx, "deploy", "", hub.Asking{ExpiresInSeconds: 60})).ID
		result := longWait(t, h, ada)
		h.Advance(time.Minute)
		refused(t, errOf(h.Owner.Answer(ctx, id, approve)), fault.Conflict, "expired")
		told := must(result()).Messages[0]
		equal(t, []any{*told.Request, told.FromRole}, []any{hub.RequestRef{ID: id, Status: request.Expired}, "agent"})
		equal(t, must(ada.Request(ctx, id, 0)).Status, request.Expired)
	})
}
