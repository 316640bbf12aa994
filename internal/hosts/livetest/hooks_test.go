package livetest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/hosts/livetest/model"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

func TestHooksDoNotAskASecondTime(t *testing.T) {
	t.Parallel()
	for _, host := range hosts.WithHooks() {
		t.Run(host.Name, func(t *testing.T) {
			d := newDesk(t)
			o := d.up(host)
			var hooksAgent hub.Setup
			testenv.Check(t, json.Unmarshal(d.run(d.home, "wigwag", "agent", "add", "hooks", "--json"), &hooksAgent))
			d.write("hooks.env", fmt.Sprintf("WIGWAG_URL=%s\nWIGWAG_KEY=%s\n", o.url, hooksAgent.Key))
			// The file shows that the host has run the hook to its end, after the turn.
			hook := fmt.Sprintf("wigwag hook %s --env-file %s/hooks.env", host.Name, d.home)
			d.addHooks(host, hook, hook+" && touch "+filepath.Join(d.shop, "hooked.txt"))
			d.run(d.home, "wigwag", "away", "on")

			o.prompt("Make a file.", model.Run("touch yes.txt"), model.Say("The file is there."))
			o.approve(awaitCommand(o, "touch yes.txt"))
			o.awaitAnswer("The file is there.")
			o.await("the hook to run", func() bool { return d.hasFile("hooked.txt") })

			if all := o.requests(""); len(all) != 1 || all[0].AgentID != o.agent.ID {
				t.Errorf("the owner was asked %+v", all)
			}
			o.chatID = hooksAgent.ChatID
			if posts := o.postsWith(""); len(posts) > 0 {
				t.Errorf("a hook wrote %q", posts[0].Text)
			}
		})
	}
}

// addHooks has the host run one command for a permission prompt, and another at the end of a turn.
func (d *desk) addHooks(host hosts.Host, onPrompt, onEnd string) {
	running := func(command string) []object {
		return []object{{"matcher": "*", "hooks": []object{{"type": "command", "command": command}}}}
	}
	settings := object{"hooks": object{"PermissionRequest": running(onPrompt), "Stop": running(onEnd)}}
	switch host.Name {
	case hosts.ClaudeCode.Name:
		d.writeJSON(".claude/settings.json", settings)
	case hosts.Codex.Name:
		d.writeJSON(".codex/hooks.json", settings)
		d.trustCodexHooks()
	case hosts.GeminiCLI.Name:
		d.writeJSON("shop/.gemini/settings.json", object{"hooks": object{"Notification": running(onPrompt), "AfterAgent": running(onEnd)}})
	}
}

// trustCodexHooks saves what Codex's /hooks screen would: the hash that Codex gives for each hook.
func (d *desk) trustCodexHooks() {
	server := d.command(d.shop, "codex", "app-server")
	stdin, stdout := testenv.Must(server.StdinPipe()), testenv.Must(server.StdoutPipe())
	testenv.Check(d.t, server.Start())
	defer func() {
		_ = stdin.Close()
		_ = server.Wait()
	}()
	const listCall = 2
	calls, answers := json.NewEncoder(stdin), json.NewDecoder(stdout)
	testenv.Check(d.t, calls.Encode(object{"id": 1, "method": "initialize", "params": object{"clientInfo": object{"name": "test", "version": "0"}}}))
	testenv.Check(d.t, calls.Encode(object{"id": listCall, "method": "hooks/list", "params": object{}}))
	var answer struct {
		ID     int
		Result struct {
			Data []struct {
				Hooks []struct{ Key, CurrentHash string }
			}
		}
	}
	for answer.ID != listCall {
		testenv.Check(d.t, answers.Decode(&answer))
	}

	settings := string(testenv.Must(os.ReadFile(filepath.Join(d.home, ".codex/config.toml"))))
	for _, folder := range answer.Result.Data {
		for _, hook := range folder.Hooks {
			settings += fmt.Sprintf("hooks.state.%q.trusted_hash = %q\n", hook.Key, hook.CurrentHash)
		}
	}
	d.write(".codex/config.toml", settings)
}
