package hook_test

import (
	"errors"
	"strings"
	"testing"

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

func TestTheAgentGetsTheNoteIfTheOwnerCannotBeTold(t *testing.T) {
	p := &phone{outcome: request.Outcome{Status: request.Approved, Answer: condition}, notifyErr: errors.New("rate limited")}
	out, _, err := p.hook(t, "claude", listing, unsaid)
	if err != nil {
		t.Fatal(err)
	}
	contains(t, out, `"deny"`, condition)
}
