package hook_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/request"
)

const condition = "but do not deploy afterwards"

func TestTheOwnersWordsReachTheAgentOrTheOwnerIsTold(t *testing.T) {
	for _, status := range []request.Status{request.Approved, request.Declined, request.Pending, request.Cancelled} {
		outcomes := []request.Outcome{{Status: status, Comments: []string{condition}}}
		if status == request.Approved || status == request.Declined {
			outcomes = append(outcomes, request.Outcome{Status: status, Answer: condition})
		}
		for _, outcome := range outcomes {
			p := &phone{outcome: outcome}
			out, _, err := p.hook(t, "codex", listing, unsaid)
			if err != nil {
				t.Fatal(err)
			}
			agentGotIt := strings.Contains(out, condition)
			ownerWasTold := len(p.notes) == 1 && strings.HasSuffix(p.notes[0], condition)
			if agentGotIt != (status == request.Declined) || agentGotIt == ownerWasTold {
				t.Errorf("%+v: printed %q, and told %q", outcome, out, p.notes)
			}
			if strings.Contains(out, `"allow"`) != (status == request.Approved) {
				t.Errorf("%+v: printed %q", outcome, out)
			}
			if !strings.Contains(p.asked[0].Context, "only if you decline") {
				t.Errorf("the request says only %q", p.asked[0].Context)
			}
		}
	}
}

func TestABareYesNeedsNoWarning(t *testing.T) {
	p := &phone{outcome: request.Outcome{Status: request.Approved, Answer: "OK", Comments: []string{"yes"}}}
	if out, _, _ := p.hook(t, "codex", listing, unsaid); !strings.Contains(out, `"allow"`) || len(p.notes) > 0 {
		t.Errorf("printed %q, and told %q", out, p.notes)
	}
}

// mutePhone takes requests, and no notifications.
type mutePhone struct{ *phone }

func (mutePhone) Notify(context.Context, string) error { return errors.New("rate limited") }

func TestTheAgentGetsTheNoteIfTheOwnerCannotBeTold(t *testing.T) {
	p := mutePhone{&phone{outcome: request.Outcome{Status: request.Approved, Answer: condition}}}
	hook := hosts.Hook{Host: hosts.All[0], Away: hosts.AwayFileIn(t.TempDir()), Timeout: time.Minute}
	hook.Connect = func(string) (request.Asker, error) { return p, nil }
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		if err := hook.Run(t.Context(), strings.NewReader(listing), &out); err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(out.String(), `"deny"`) || !strings.Contains(out.String(), condition) {
			t.Errorf("printed %q", &out)
		}
	})
}
