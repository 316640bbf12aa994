package install

import (
	"fmt"
	"path/filepath"
	"slices"
)

// geminiHookMilliseconds is the hooks' time limit. Gemini CLI alone does not count it in seconds.
const geminiHookMilliseconds = notifyHookSeconds * 1000

// planGeminiCLI adds the Signal tools as an extension, or a plain server for a hub.
func planGeminiCLI(p *plan) {
	dir := filepath.Join(p.hostDir(), ".gemini")
	settings := p.userOrProject(filepath.Join(dir, "settings.json"), ".gemini/settings.json")
	if p.hub {
		p.addServer(at(settings, "mcpServers"), p.typedServerEntry())
		p.addSkills(dir)
	} else {
		p.reserveServerName(at(settings, "mcpServers"))
		planGeminiExtension(p, filepath.Join(dir, "extensions", "wigwag"))
	}
	// The rules get a file of their own, since Gemini CLI ignores allow rules that come in an extension.
	p.add(change{place: at(filepath.Join(dir, "policies", p.server+".toml")), value: geminiPolicy(p), UserMayOverride: true})

	p.addHooks(settings,
		hookEvent{name: "Notification", matcher: "*", timeout: geminiHookMilliseconds},
		hookEvent{name: "AfterAgent", matcher: "*", timeout: geminiHookMilliseconds},
	)
	if p.wantsHooks {
		p.note("No hook can answer Gemini CLI's prompts, so you are only notified of them. Tell the agent to ask you through wigwag's tools.")
	}
	p.noteTrustPrompt()
}

// planGeminiExtension copies the plugin into place. `gemini extensions install`
// would make the same copy, but stops to ask about trust, even with --consent.
func planGeminiExtension(p *plan, extensionDir string) {
	// This file must not exist. After `gemini extensions link` it points to another folder, whose server would get the rules.
	p.add(change{
		place: at(filepath.Join(extensionDir, ".gemini-extension-install.json")),
		Undo:  p.hostCommand("extensions", "uninstall", "wigwag"),
	})
	p.addPlugin(extensionDir)
}

func geminiPolicy(p *plan) []byte {
	policy := []byte("# Written by `wigwag install`. Every other tool asks.\n")
	for _, tool := range p.promptFreeTools() {
		policy = fmt.Appendf(policy, "\n[[rule]]\nmcpName = %q\ntoolName = %q\ndecision = \"allow\"\npriority = 200\n", p.server, geminiToolName(p.server, tool))
	}
	return policy
}

// geminiLookalikes are the tools that Gemini CLI takes for misspellings of its own, such as replace and ask_user.
// It warns of a rule for one at each start, although the rule names a server.
var geminiLookalikes = []string{"reply", "ask_owner"}

// geminiToolName is a tool's name in a rule. A lookalike gets its full name, which draws no warning.
// The rule must still name the server, since another server's tool can have the same full name.
func geminiToolName(server, tool string) string {
	if slices.Contains(geminiLookalikes, tool) {
		return "mcp_" + server + "_" + tool
	}
	return tool
}
