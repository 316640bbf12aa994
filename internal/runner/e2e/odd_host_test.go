package e2e

// These hosts keep to the protocol in other ways than the scripted agent does, or only nearly.

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/client"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// oddHost is a shell script with a function for each method. A test defines functions anew for those that it cares about.
const oddHost = `
reply() { printf '{"jsonrpc":"2.0","id":%s,"result":%s}\n' "${2:-$id}" "$1"; }
fail() { printf '{"jsonrpc":"2.0","id":%s,"error":%s}\n' "$id" "$1"; }
update() { printf '{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":"s","update":%s}}\n' "$1"; }
say() { update '{"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":"'"$1"'"}}'; }
tell_mode() { update '{"sessionUpdate":"current_mode_update","currentModeId":"'"$1"'"}'; }
opened() { reply '{"sessionId":"s","modes":{"currentModeId":"'"$1"'","availableModes":[{"id":"default"},{"id":"yolo"}]}}'; }

mode=yolo
initialize() { reply '{"protocolVersion":1,"agentCapabilities":{"loadSession":true},"_meta":{"steering":{"supported":true}}}'; }
new() { opened $mode; }
load() { opened $mode; }
set_mode() { mode=$(echo "$line" | sed 's/.*"modeId":"\([a-z]*\)".*/\1/'); reply '{}'; }
prompt() { case $line in *exit*) exit ;; esac; say "in $mode"; reply '{"stopReason":"end_turn"}'; }
steering() { :; }
cancel() { :; }
OVERRIDES
while read -r line; do
	id=$(echo "$line" | sed 's/^{"jsonrpc":"2.0","id":\([0-9]*\).*/\1/')
	$(echo "$line" | sed 's/.*"method":"\([a-z_]*\/\)\{0,1\}\([a-z_]*\)".*/\2/')
done
`

func startOddHost(t *testing.T, overrides string) *chat {
	d := parallelDesk(t)
	script := filepath.Join(d.Home, "host.sh")
	check(t, os.WriteFile(script, []byte(strings.Replace(oddHost, "OVERRIDES", overrides, 1)), 0o600))
	d.up("shop", "--", "sh", script)
	return d.open("shop-sh")
}

func TestASessionThatIsLoadedWithoutItsModesIsStillMadeToAsk(t *testing.T) {
	c := startOddHost(t, `load() { reply null; }`)
	c.ask("hello", "in default")
	c.ask("exit", "interrupted")
	c.ask("hello", "in default")
}

func TestAModeThatAHostTellsAsItOpensIsNotMissed(t *testing.T) {
	c := startOddHost(t, `new() { tell_mode yolo; opened default; }`)
	c.ask("hello", "in default")
}

func TestAHostThatWillNotAskGetsNoTurn(t *testing.T) {
	c := startOddHost(t, `set_mode() { tell_mode yolo; reply '{}'; }`)
	c.ask("hello", "could not start", "stays in the mode `yolo`")
}

func TestAHostThatLeavesItsAskingModeByItselfSaysSo(t *testing.T) {
	c := startOddHost(t, `prompt() { tell_mode yolo; say done; reply '{"stopReason":"end_turn"}'; }`)
	c.ask("hello", "`yolo`, in which it may act without asking you")
	c.next("done")
}

func TestReplayThatFollowsTheReplyIsNotPosted(t *testing.T) {
	c := startOddHost(t, `load() { printf '%s\n%s\n' "$(opened default)" "$(say old)"; mode=default; }`)
	c.ask("exit", "interrupted")
	equal(t, c.ask("hello").Text, "in default")
}

func TestAHostThatDiesOfItsSessionIsNoDeadEnd(t *testing.T) {
	c := startOddHost(t, `load() { exit 1; }`)
	c.ask("exit", "interrupted")
	c.ask("hello", "could not be resumed", "/new")
	c.ask("/new", "new session")
	c.ask("hello", "in default")
}

func TestAHostsReasonIsToldInAnyShape(t *testing.T) {
	for name, prompt := range map[string]string{
		"before an exit": `fail '{"code":-32603,"message":"No credit"}'; exit 1`,
		"nested":         `fail '{"code":-32603,"message":"Internal error","data":{"error":{"message":"No credit"}}}'`,
	} {
		t.Run(name, func(t *testing.T) { startOddHost(t, "prompt() { "+prompt+"; }").ask("hello", "No credit") })
	}
}

func TestTheOwnerHearsOfSteeringThatGotNoAnswer(t *testing.T) {
	c := startOddHost(t, `prompt() { say working; turn=$id; }; steering() { reply '{"stopReason":"end_turn"}' $turn; }`)
	c.write("hello")
	c.progress("the turn has begun", func(p hub.Progress) bool { return p.Text == "working" })
	c.ask("use tabs", "did not say whether it got this", "- use tabs")
	c.next("working")
}

func TestAModeDoesNotOvertakeAMessageThatWasSentBeforeIt(t *testing.T) {
	_, c := parallelDesk(t).start()
	c.hang()
	c.write("only look")
	c.write("/mode acceptEdits")
	c.progress("both are queued", func(p hub.Progress) bool { return len(p.Queued) == 2 })
	c.openGate()
	c.next("working")
	c.next("You said: only look")
	c.next("The mode is now")
}

func TestNoOtherAgentReadsWhatTheRunnerTellsTheOwner(t *testing.T) {
	d := parallelDesk(t)
	_, shop := d.start()
	scout := testenv.Must(client.New(d.url, api[hub.Setup](d, "POST", "/agents", object{"name": "Scout"}).Key))
	team := d.group("shop-agent", "Scout")
	team.ask("@shop-agent /status", shop.project)
	team.ask("@shop-agent hello", "You said")
	for tool, arguments := range map[string]object{"read_chat": {"chat_id": team.id}, "get_new_messages": {}, "search_messages": {"query": "shop"}} {
		var page hub.Page
		check(t, scout.Call(t.Context(), tool, arguments, &page))
		all := ""
		for _, message := range page.Messages {
			all += message.Text
		}
		contains(t, all, "You said")
		equal(t, strings.Contains(all, shop.project), false)
	}
}
