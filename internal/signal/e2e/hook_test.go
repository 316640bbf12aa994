//go:build unix

package e2e

import (
	"testing"

	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

func TestAHookOnSignalMasksTokensAndAccountsForAComment(t *testing.T) {
	t.Parallel()
	const (
		token   = "ghp_" + "q7ZkL2mV5xTb4RwN8cYh3JdF6gPs9AeU1oKi"
		comment = "yes, but do not deploy afterwards"
	)
	m := linkedMachine(t)
	m.sync().receiving()
	m.wigwag("away", "on").exits(0)
	hook := m.hook("claude-code", `{"hook_event_name":"PermissionRequest","tool_name":"Bash","tool_input":{"command":"GH_TOKEN=`+token+` make"}}`)
	shown := m.phoneShows("GH_TOKEN=ghp_[masked] make")
	m.Deliver(writeUnder(shown, fake.NoteToSelf(), comment))
	m.phoneShows("Claude Code cannot read this while it waits")
	m.Deliver(tapOn(shown, fake.NoteToSelf(), "👍"))
	m.phoneShows("Claude Code did not get your words")
	hook.exits(0, `{"behavior":"allow"}`)
	if files := m.filesWith(token); len(files) > 0 {
		t.Errorf("the token is in %q", files)
	}

	permit := m.wigwag("permit", "merge", "--json")
	shown = m.phoneShows("merge")
	m.Deliver(writeUnder(shown, fake.NoteToSelf(), comment))
	m.Deliver(tapOn(shown, fake.NoteToSelf(), "👍"))
	permit.exits(0, "the owner wrote: "+comment, `"comments":["`+comment+`"]`)
}
