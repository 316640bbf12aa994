package livetest

import (
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/hosts/livetest/model"
)

func TestAWiderChoiceIsNotAskedAgain(t *testing.T) {
	eachHost(t, func(t *testing.T, d *desk, host hosts.Host) {
		const command = "git init --quiet inner"
		o := d.up(host)
		o.prompt("Do it twice.", model.Run(command), model.Run(command), model.Say("It is done twice."))
		asked := awaitCommand(o, command)
		if len(asked.Choices) == 0 {
			o.fatalf("the request offers no wider choice")
		}
		o.answer(asked, object{"decision": "approve", "choice": 1})
		o.awaitAnswer("It is done twice.")
		if !d.hasFile("inner") {
			t.Error("the command did not run")
		}
	})
}

// The real host shows that these settings skip its prompt, and the chat has to say so.
func TestSettingsThatSkipThePromptAreTold(t *testing.T) {
	eachHost(t, func(t *testing.T, d *desk, host hosts.Host) {
		if host.Name == hosts.Codex.Name {
			codexAsksWhateverItsSettings(d)
			return
		}
		d.writeJSON(".claude/settings.json", object{"permissions": object{"allow": []string{"Bash"}}})
		d.write(".gemini/policies/mine.toml", "[[rule]]\ntoolName = 'run_shell_command'\ndecision = 'allow'\npriority = 100\n")
		d.setUpOpenCode(object{})
		o := d.up(host)
		o.prompt("Make a file.", model.Run("touch unasked.txt"), model.Say("The file is there."))
		o.awaitAnswer("The file is there.")
		if !d.hasFile("unasked.txt") {
			t.Error("the command did not run")
		}
		o.awaitPost(host.Title + "'s own settings let it run commands")
	})
}

func codexAsksWhateverItsSettings(d *desk) {
	d.write("shop/.codex/config.toml", "approval_policy = 'never'\nsandbox_mode = 'danger-full-access'\n")
	o := d.up(hosts.Codex)
	o.prompt("Make a file.", model.Run("touch asked.txt"))
	awaitCommand(o, "touch asked.txt")
}
