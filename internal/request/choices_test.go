package request_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/request"
)

func TestChoicesAndLongActionsHaveLimits(t *testing.T) {
	command := func(length int) *request.Action {
		return &request.Action{Host: "Codex", Tool: "Bash", Command: strings.Repeat("é", length)}
	}
	const approval = request.Approval
	for says, spec := range map[string]request.Spec{
		"A question has no choices": {Kind: request.Question, Subject: "Which?", Choices: []string{"Always"}},
		"must_choose needs":         {Kind: approval, Subject: "ls", MustChoose: true},
		"Choice 2 is blank":         {Kind: approval, Subject: "ls", Choices: []string{"Always", " "}},
		"choices has 11 items":      {Kind: approval, Subject: "ls", Choices: slices.Repeat([]string{"Always"}, request.MaxChoices+1)},
		"choices has 20002":         {Kind: approval, Subject: "ls", Choices: slices.Repeat([]string{strings.Repeat("é", 10_001)}, 2)},
		"limit is 20000.":           {Kind: approval, Action: command(request.MaxText)},
		"limit is 200000.":          {Kind: approval, Action: command(request.MaxLongAction), LongAction: true},
		"action has 20001":          {Kind: approval, Subject: strings.Repeat("é", request.MaxText+1), LongAction: true},
	} {
		if _, err := spec.Clean(); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}

	// The owner's pick comes back as a number, so equal choices are not merged.
	choices := []string{"Always", "Always"}
	cleaned, err := request.Spec{Kind: approval, Action: command(199_000), LongAction: true, Choices: choices, MustChoose: true}.Clean()
	if err != nil || !slices.Equal(cleaned.Choices, choices) {
		t.Errorf("got %q, %v", cleaned.Choices, err)
	}
}
