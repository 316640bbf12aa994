package hook_test

import (
	"os"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// The events are those that the real hosts sent, in the order of their files.
func TestEachRecordedEventGivesAtMostOneMessage(t *testing.T) {
	const shop = " in /home/robin/shop"
	for host, wanted := range map[string][]string{
		"claude": {
			"", "",
			"Claude Code finished" + shop + ".\n\nNo tool get_briefing.",
			"Claude Code wants to run a command" + shop + ":\ntouch yes.txt",
			"", // The reminder of that prompt.
			"Claude Code asks" + shop + ":\nWhich database?\n\n1. SQLite: one file\n2. Postgres: a server",
			"", // A subagent still works.
			"Claude Code wants to run a command" + shop + ":\ntouch sub.txt",
			"",
			"Claude Code needs you at the computer" + shop + ".\n\nAuto mode has a classifier billing notice to acknowledge",
			"",
			"Claude Code wants to change a file (Write)", "Claude Code wants to change a file (Edit)", "Claude Code wants to follow a plan",
			"", // The reminder that it is idle.
			"Claude Code stopped with an error" + shop + ".\n\nCredit balance is too low (billing_error)",
			"Claude Code wants to use mcp__wigwag-hub__set_wake_link",
		},
		"codex": {"Codex finished" + shop + ".\n\nFinished hub.", "Codex wants to run a command", "Codex wants to use mcp__wigwag_hub__set_wake_link"},
	} {
		recorded := testenv.Must(os.ReadFile("testdata/hooks-" + host + ".jsonl"))
		events := strings.Split(strings.TrimSpace(string(recorded)), "\n")
		if len(events) != len(wanted) {
			t.Fatalf("%s has %d events, want %d", host, len(events), len(wanted))
		}
		for i, event := range events {
			p := &phone{outcome: approved}
			_, _, err := p.hook(t, host, event, unsaid)
			testenv.Check(t, err)
			sent := p.notes
			for _, asked := range p.asked {
				sent = append(sent, asked.Text())
			}
			wantedCount := min(len(wanted[i]), 1)
			if len(sent) != wantedCount || !strings.HasPrefix(strings.Join(sent, ""), wanted[i]) {
				t.Errorf("event %d of %s sent %q, want %q", i+1, host, sent, wanted[i])
			}
		}
	}
}
