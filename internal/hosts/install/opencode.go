package install

import (
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"

	"github.com/wigwag-mcp/wigwag/internal/hosts/config"
)

// openCode writes V1's keys, which V2 reads too, unless the file has V2's own, which would hide them.
func planOpenCode(p *plan) {
	dir := filepath.Join(p.dir(), "opencode")
	settings := filepath.Join(p.scoped(dir, ".opencode"), "opencode.json")
	if _, err := os.Stat(settings + "c"); err == nil {
		settings += "c"
	}
	inV2 := func(key string) bool { return p.peek(at(settings, key)) != nil }

	p.note("On OpenCode 2, also run `opencode service restart`.")
	if !p.hub {
		// The plugin brings its skills and rules.
		p.plugin(p.pluginDir())
		module := (&url.URL{Scheme: "file", Path: path.Join("/", filepath.ToSlash(p.pluginDir()), "opencode")}).String()
		options := object{"binary": p.program()}
		listed := change{place: at(settings, "plugin"), Mark: config.Text(module), value: []any{module, options}}
		if inV2("plugins") {
			listed.Path, listed.value = []string{"plugins"}, object{"package": module, "options": options}
		}
		p.add(listed)
		return
	}

	p.skills(dir)
	// OpenCode ignores these itself only where it finds no .gitignore.
	for _, name := range []string{"node_modules", "package.json", "package-lock.json", "bun.lock"} {
		p.add(ignoring(filepath.Dir(settings), name))
	}
	// It allows what no rule names, so the server comes last and leaves first.
	for _, tool := range p.Writes {
		if tool = p.server + "_" + tool; inV2("permissions") {
			p.item(at(settings, "permissions"), object{"action": tool, "resource": "*", "effect": "ask"}, fmt.Sprintf(`"action":%q`, tool))
		} else {
			p.add(change{place: at(settings, "permission", tool), value: "ask", Yields: true})
		}
	}
	entry := p.entry("url", "headers")
	entry["type"], entry["oauth"] = "remote", false
	p.serve(at(settings, "mcp"), entry)
}
