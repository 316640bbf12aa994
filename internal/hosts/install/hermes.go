package install

import (
	"os"
	"path/filepath"
	"runtime"
)

func planHermes(p *plan) {
	dir := p.dir()
	if runtime.GOOS == "windows" && os.Getenv("HERMES_HOME") == "" {
		dir = filepath.Join(settingsFolder{"LOCALAPPDATA", "AppData/Local"}.in(p.home), "hermes")
	}
	settings := filepath.Join(dir, "config.yaml")
	p.note("If its gateway runs, also run `hermes gateway restart`.")
	if p.hub {
		p.serve(at(settings, "mcp_servers"), p.entry("url", "headers"))
		p.skills(dir)
		p.note("Hermes has no settings per project, so all of %s is this agent. For another, set HERMES_HOME to another profile.", dir)
		return
	}
	// `hermes plugins install` takes only git repositories. The plugin brings its skills and rules.
	p.plugin(filepath.Join(dir, "plugins", "wigwag"))
	p.add(change{place: at(settings, "plugins", "entries", "wigwag", "settings", "binary"), value: p.program(), Yields: true})
	p.item(at(settings, "plugins", "enabled"), "wigwag", "")
	if enable := &p.changes[len(p.changes)-1]; p.has("hermes") {
		enable.Do, enable.Undo = []string{"hermes", "plugins", "enable", "wigwag"}, []string{"hermes", "plugins", "disable", "wigwag"}
		enable.Digest = digest("wigwag")
	}
}
