package install

import (
	"fmt"
	"net/url"
	"path"
	"path/filepath"

	"github.com/wigwag-mcp/wigwag/internal/hosts/config"
)

// planOpenCode adds the plugin for the Signal tools, or a remote server for a hub.
//
// It writes the keys of OpenCode V1, which V2 reads too. Where the file
// already has V2's own key, that would hide V1's, so it adds to that instead.
func planOpenCode(p *plan) {
	dir := filepath.Join(p.hostDir(), "opencode")
	settings := filepath.Join(p.userOrProject(dir, ".opencode"), "opencode.json")
	if withComments := settings + "c"; exists(withComments) {
		settings = withComments
	}
	p.note("On OpenCode 2, also run `opencode service restart`.")
	if p.hub {
		p.addSkills(dir)
		planOpenCodeHub(p, settings)
	} else {
		planOpenCodePlugin(p, settings)
	}
}

// planOpenCodePlugin needs no skills or rules, since the plugin brings its own.
func planOpenCodePlugin(p *plan, settings string) {
	p.addPlugin(p.pluginDir())
	module := (&url.URL{Scheme: "file", Path: path.Join("/", filepath.ToSlash(p.pluginDir()), "opencode")}).String()
	options := object{"binary": p.program()}
	if v2List := at(settings, "plugins"); readSetting(v2List) != nil {
		p.add(change{place: v2List, Mark: config.Text(module), value: object{"package": module, "options": options}})
	} else {
		p.add(change{place: at(settings, "plugin"), Mark: config.Text(module), value: []any{module, options}})
	}
}

func planOpenCodeHub(p *plan, settings string) {
	// OpenCode puts these in that folder, and has git ignore them only if it finds no .gitignore. Ours would stop that.
	for _, name := range []string{"node_modules", "package.json", "package-lock.json", "bun.lock"} {
		p.add(gitignoreLine(filepath.Dir(settings), name))
	}

	// OpenCode allows whatever no rule names. So the rules that make it ask
	// are added before the server, which also removes them after it.
	v2Rules := at(settings, "permissions")
	usesV2Rules := readSetting(v2Rules) != nil
	for _, tool := range p.Writes {
		action := p.server + "_" + tool
		if usesV2Rules {
			p.add(markedListItem(v2Rules, object{"action": action, "resource": "*", "effect": "ask"}, fmt.Sprintf(`"action":%q`, action)))
		} else {
			p.add(change{place: at(settings, "permission", action), value: "ask", UserMayOverride: true})
		}
	}

	entry := p.serverEntry("url", "headers")
	entry["type"] = "remote"
	entry["oauth"] = false
	p.addServer(at(settings, "mcp"), entry)
}
