package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/hosts/config"
	"github.com/wigwag-mcp/wigwag/internal/service"
)

type object = config.Object

const (
	signalServer = "wigwag"
	hubServer    = "wigwag-hub"
	// pluginID is the plugin's name, at its marketplace's.
	pluginID = "wigwag@wigwag"
)

// A plan gathers what a host needs.
type plan struct {
	Request
	Setup
	recipe recipe
	ctx    context.Context
	// hub says which of the two installs it is, and server is the MCP server's name in it.
	hub    bool
	server string
	hooks  bool
	// own is a folder for this install alone.
	home, own string

	changes []change
	notes   []string
	hooked  bool
	err     error
}

func newPlan(ctx context.Context, req Request, setup Setup, hooks bool) (*plan, error) {
	data, _ := dataDir() // the run has it
	p := &plan{Request: req, Setup: setup, recipe: recipeFor(req.Host.Name), ctx: ctx, hub: req.Project != "", server: signalServer, hooks: hooks, own: filepath.Join(data, req.Host.Name)}
	if p.home, p.err = os.UserHomeDir(); p.err != nil {
		return nil, fmt.Errorf("find the home folder: %w; set it", p.err)
	}
	if s := req.scope(); s.Hub || s.Profile != "" {
		p.own = fmt.Sprintf("%s-%.8s", p.own, digest(s))
	}
	if p.hub {
		p.server = hubServer
		if !p.recipe.noProjectSettings && resolveLinks(req.Project) == resolveLinks(p.home) {
			return nil, errors.New("settings in the home folder would hold for every project; run this in the project's folder")
		}
	}
	p.recipe.plan(p)
	if hooks && !p.hooked {
		p.note("%s has no hook that wigwag can answer, so its own prompts stay at the desk. Tell the agent to ask you through wigwag's tools.", req.Host.Title)
	}
	p.keepOutOfGit()
	return p, p.err
}

func (p *plan) add(c change) { p.changes = append(p.changes, c) }

func (p *plan) note(format string, args ...any) {
	p.notes = append(p.notes, fmt.Sprintf(format, args...))
}

func (p *plan) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

// dir is the host's folder.
func (p *plan) dir() string { return p.recipe.folder.in(p.home) }

// peek returns a setting, or nil. The run reports a file that cannot be read or parsed.
func (*plan) peek(setting place) any {
	content, _ := new(run).read(setting.File)
	if f, err := config.Parse(setting.File, content); err == nil {
		return f.Get(setting.Path...)
	}
	return nil
}

// appDir is in the system's folder for programs' settings.
func (p *plan) appDir(name string) string {
	dir, err := os.UserConfigDir()
	p.fail(err)
	return filepath.Join(dir, name)
}

// scoped is the file for the user, or on a hub the one for the project.
func (p *plan) scoped(user, project string) string {
	if p.hub {
		return filepath.Join(p.Project, project)
	}
	return user
}

func (p *plan) has(command string) bool {
	_, err := exec.LookPath(command)
	return err == nil
}

// program is the full path that hosts start wigwag by. One that npx or `go run` will delete is copied.
func (p *plan) program() string {
	program, err := service.ThisProgram()
	if err == nil && !slices.ContainsFunc(strings.Split(filepath.ToSlash(program), "/"), isPackageCache) {
		return program
	}
	running, err := os.Executable()
	p.fail(err)
	copied := change{place: at(filepath.Join(p.own, "wigwag"+filepath.Ext(running))), executable: true}
	if !slices.ContainsFunc(p.changes, copied.same) {
		copied.value, err = os.ReadFile(running)
		p.fail(err)
		p.add(copied)
		p.note("This wigwag runs from a cache, so the host starts a copy of it. Repeat the install to upgrade that.")
	}
	return copied.File
}

func isPackageCache(folder string) bool {
	return folder == "_npx" || folder == "dlx" || strings.HasPrefix(folder, "bunx-") || strings.HasPrefix(folder, "dlx-")
}

// stdio is the entry of the Signal tools.
func (p *plan) stdio() object { return object{"command": p.program(), "args": p.Serve} }

// entry is that or, on a hub, the hub's, under the host's words for an address and for headers.
func (p *plan) entry(url, headers string) object {
	if !p.hub {
		return p.stdio()
	}
	return object{url: p.Endpoint, headers: object{"Authorization": "Bearer " + p.Key}}
}

// typed adds the type that some hosts need.
func (p *plan) typed(entry object) object {
	if entry["type"] = "stdio"; p.hub {
		entry["type"] = "http"
	}
	return entry
}

// serve puts the server in a table. A nil entry keeps its place free, since one of the user's would get the plugin's rules.
func (p *plan) serve(table place, entry any) {
	p.add(change{place: at(table.File, append(table.Path, p.server)...), value: entry, secret: p.hub})
}

// unasked names the tools that need no prompt.
func (p *plan) unasked() []string { return slices.Concat(p.Reads, p.Asks) }

// item adds to a list. mark is text that tells the item from others, if that is less than all of it.
func (p *plan) item(list place, value any, mark string) {
	if mark == "" {
		mark = config.Text(value)
	}
	p.add(change{place: list, Mark: mark, value: value, Yields: true})
}

// allow lists each unasked tool, in a pattern with one %s.
func (p *plan) allow(list place, pattern string) {
	for _, tool := range p.unasked() {
		p.item(list, fmt.Sprintf(pattern, tool), "")
	}
}

// hook has `wigwag hook` called for an event, with the host's time limit for it.
func (p *plan) hook(file, event, matcher string, timeout int) {
	if !p.hooks {
		return
	}
	command := []string{p.program(), "hook", p.Host.Name}
	if p.hub {
		env := filepath.Join(p.own, "hub.env")
		if command = append(command, "--env-file", env); !p.hooked {
			p.add(change{place: at(env), value: fmt.Appendf(nil, "WIGWAG_URL=%s\nWIGWAG_KEY=%s\n", p.Endpoint, p.Key), secret: true})
		}
	}
	group := object{"hooks": []any{object{"type": "command", "command": shell(command), "timeout": timeout}}}
	if matcher != "" {
		group["matcher"] = matcher
	}
	p.item(at(file, "hooks", event), group, " hook "+p.Host.Name)
	if !p.hooked {
		p.note("The hooks reach your phone only while you are away: `wigwag away on`, or /away from the phone.")
	}
	p.hooked = true
}

// needsTrust is for a host that reads what was written only in a trusted folder.
func (p *plan) needsTrust(applies bool) {
	if applies {
		p.note("%s starts the server only in a folder that you trust. Say yes when it asks.", p.Host.Title)
	}
}
