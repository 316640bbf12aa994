package install

import (
	"fmt"
	"path/filepath"
)

func planGeminiCLI(p *plan) {
	dir := filepath.Join(p.dir(), ".gemini")
	settings := p.scoped(filepath.Join(dir, "settings.json"), ".gemini/settings.json")
	if p.hub {
		p.serve(at(settings, "mcpServers"), p.typed(p.entry("url", "headers")))
		p.skills(dir)
	} else {
		p.serve(at(settings, "mcpServers"), nil)
		extension := filepath.Join(dir, "extensions", "wigwag")
		// After `gemini extensions link`, this file sends it to another folder, whose server would get the rules.
		p.add(change{place: at(filepath.Join(extension, ".gemini-extension-install.json")), Undo: []string{"gemini", "extensions", "uninstall", "wigwag"}})
		// `gemini extensions install` makes this copy too, but stops to ask about trust, even with --consent.
		p.plugin(extension)
	}
	// It ignores allow rules that come in an extension.
	policy := []byte("# Written by `wigwag install`. Every other tool asks.\n")
	for _, tool := range p.unasked() {
		policy = fmt.Appendf(policy, "\n[[rule]]\nmcpName = %q\ntoolName = %q\ndecision = \"allow\"\npriority = 200\n", p.server, tool)
	}
	p.add(change{place: at(filepath.Join(dir, "policies", p.server+".toml")), value: policy, Yields: true})

	p.hook(settings, "Notification", "*", 60_000)
	p.hook(settings, "AfterAgent", "*", 60_000)
	if p.hooks {
		p.note("No hook can answer Gemini CLI's prompts, so you are only notified of them. Tell the agent to ask you through wigwag's tools.")
	}
	p.needsTrust(true)
}
