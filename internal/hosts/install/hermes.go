package install

import (
	"os"
	"path/filepath"
	"runtime"
)

// planHermes adds the Signal tools as a plugin, or a plain server for a hub.
func planHermes(p *plan) {
	dir := hermesDir(p)
	settings := filepath.Join(dir, "config.yaml")
	p.note("If its gateway runs, also run `hermes gateway restart`.")
	if p.hub {
		p.addServer(at(settings, "mcp_servers"), p.serverEntry("url", "headers"))
		p.addSkills(dir)
		p.note("Hermes has no settings per project, so all of %s is this agent. For another, set HERMES_HOME to another profile.", dir)
		return
	}

	// The plugin is copied into place, since `hermes plugins install` takes only git repositories. It brings its skills and rules.
	p.addPlugin(filepath.Join(dir, "plugins", "wigwag"))
	p.add(change{place: at(settings, "plugins", "entries", "wigwag", "settings", "binary"), value: p.program(), UserMayOverride: true})
	enable := listItem(at(settings, "plugins", "enabled"), "wigwag")
	if p.hostOnPath() {
		// Its own command then adds that item.
		enable.Do = p.hostCommand("plugins", "enable", "wigwag")
		enable.Undo = p.hostCommand("plugins", "disable", "wigwag")
		enable.Digest = digest("wigwag")
	}
	p.add(enable)
}

// hermesDir is its settings folder, which on Windows is not in the home folder.
func hermesDir(p *plan) string {
	if runtime.GOOS == "windows" && os.Getenv(p.recipe.folder.variable) == "" {
		return filepath.Join(settingsFolder{"LOCALAPPDATA", "AppData/Local"}.in(p.home), "hermes")
	}
	return p.hostDir()
}
