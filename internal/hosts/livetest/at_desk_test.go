package livetest

// These helpers are for sessions that the owner starts in a host's own terminal, with wigwag's hooks.

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/hosts/livetest/model"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// withHooks runs a hub with no runner, and installs a host's hooks for it in the project "shop".
func (d *desk) withHooks(host hosts.Host) *owner {
	d.t.Helper()
	o, agent := d.serve()
	o.installOnHub(host, agent, "--hooks")
	if host.Name == hosts.Codex.Name {
		d.trustCodexHooks()
	}
	return o
}

func (d *desk) openClaudeCode() *terminal {
	d.t.Helper()
	w := d.openTerminal("claude", "--permission-mode", "manual")
	w.awaitText("for shortcuts")
	return w
}

func (d *desk) openCodex() *terminal {
	d.t.Helper()
	w := d.openTerminal("codex", "--sandbox", "read-only")
	w.awaitText("scripted default")
	return w
}

// prompt types a message that the model answers with steps.
func (w *terminal) prompt(text string, steps ...model.Step) {
	w.t.Helper()
	w.model.On(text, steps...)
	w.enter(text)
}

// editClaudeHooks changes what `wigwag install` wrote.
func (d *desk) editClaudeHooks(old, new string) {
	d.t.Helper()
	const name = "shop/.claude/settings.local.json"
	settings := string(testenv.Must(os.ReadFile(filepath.Join(d.home, name))))
	if !strings.Contains(settings, old) {
		d.t.Fatalf("the settings lack %q:\n%s", old, settings)
	}
	d.write(name, strings.ReplaceAll(settings, old, new))
}

// startUp runs a `wigwag up` that names no host, beside the hub.
func (o *owner) startUp() {
	o.t.Helper()
	up := o.command(o.home, "wigwag", "up", "--json")
	stdout := testenv.Must(up.StdoutPipe())
	o.startInBackground(up)
	testenv.Check(o.t, json.NewDecoder(stdout).Decode(new(any)))
}

// reply quotes a message, with one that the model answers with steps.
func (o *owner) reply(to hub.ChatMessage, text string, steps ...model.Step) {
	o.t.Helper()
	o.model.On(text, steps...)
	o.call(http.MethodPost, "/chats/"+o.chatID+"/messages", object{"text": text, "replying_to": to.ID}, nil)
}

// awaitNotice returns once the hub itself has said something that contains text.
func (o *owner) awaitNotice(text string) {
	o.t.Helper()
	o.await("the notice "+text, func() bool {
		for _, message := range o.messages() {
			if message.FromRole == "hub" && strings.Contains(message.Text, text) {
				return true
			}
		}
		return false
	})
}

// awaitWithdrawal wants a request to end as cancelled, with that answered_via.
func (o *owner) awaitWithdrawal(asked hub.RequestInfo, via string) {
	o.t.Helper()
	o.await("the request to end", func() bool {
		o.call(http.MethodGet, "/requests/"+asked.ID, nil, &asked)
		return asked.Status != request.Pending
	})
	if asked.Status != request.Cancelled || asked.AnsweredVia != via {
		o.fatalf("the request is %s, via %q", asked.Status, asked.AnsweredVia)
	}
}

// expectPosts wants the agent to have posted text that many times.
func (o *owner) expectPosts(count int, text string) {
	o.t.Helper()
	if got := len(o.postsWith(text)); got != count {
		o.fatalf("%d posts have %q, want %d", got, text, count)
	}
}

// finishBothWhileAway gives two sessions a turn each, and returns the messages that say they have finished.
func finishBothWhileAway(o *owner, first, second *terminal) (apples, pears hub.ChatMessage) {
	o.say("/away")
	first.prompt("Think of apples.", model.Say("Apples it is."))
	apples = o.awaitPost("Apples it is.")
	second.prompt("Think of pears.", model.Say("Pears it is."))
	pears = o.awaitPost("Pears it is.")
	return apples, pears
}
