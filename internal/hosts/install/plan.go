package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/wigwag-mcp/wigwag/internal/hosts/config"
)

type object = config.Object

const (
	// signalServer and hubServer are the names of the two MCP servers in a host's settings.
	signalServer = "wigwag"
	hubServer    = "wigwag-hub"
	// pluginID is PLUGIN@MARKETPLACE, as Claude Code and Codex name a plugin.
	pluginID = "wigwag@wigwag"
)

// A plan lists the changes that one install needs. A host's file, such as
// codex.go, fills it through the methods in the plan_*.go files. Planning changes nothing.
type plan struct {
	Request
	Setup
	ctx    context.Context
	recipe recipe

	// hub says that the install connects a project to a hub. Otherwise it adds the Signal tools.
	hub bool
	// server is signalServer or hubServer.
	server     string
	wantsHooks bool
	home       string
	// installDir is a folder for this install alone, inside the data folder.
	installDir string

	changes  []change
	notes    []string
	hasHooks bool
	// err is the first error in planning. It is kept here so that a host's file can read as a plain list.
	err error
}

func newPlan(ctx context.Context, req Request, setup Setup, wantsHooks bool) (*plan, error) {
	home, err := findHome()
	if err != nil {
		return nil, err
	}
	dataDir, err := findDataDir()
	if err != nil {
		return nil, err
	}
	p := &plan{
		Request:    req,
		Setup:      setup,
		ctx:        ctx,
		recipe:     recipeFor(req.Host.Name),
		hub:        req.Project != "",
		server:     signalServer,
		wantsHooks: wantsHooks,
		home:       home,
		installDir: filepath.Join(dataDir, req.Host.Name),
	}
	if scope := req.scope(); scope.Hub || scope.Profile != "" {
		// A host can have many such installs, so a digest tells their folders apart.
		p.installDir = fmt.Sprintf("%s-%.8s", p.installDir, digest(scope))
	}
	if p.hub {
		p.server = hubServer
		if !p.recipe.noProjectSettings && resolveLinks(req.Project) == resolveLinks(home) {
			return nil, errors.New("settings in the home folder would hold for every project; run this in the project's folder")
		}
	}

	p.recipe.plan(p)
	if p.wantsHooks && !p.hasHooks {
		p.note("%s has no hook that wigwag can answer, so its own prompts stay at the desk. Tell the agent to ask you through wigwag's tools.", req.Host.Title)
	}
	p.keepOutOfGit()
	return p, p.err
}

func (p *plan) add(c change) { p.changes = append(p.changes, c) }

// note adds a line that the user sees after the install.
func (p *plan) note(format string, args ...any) {
	p.notes = append(p.notes, fmt.Sprintf(format, args...))
}

// noteTrustPrompt is for a host that ignores what was written until the user trusts the folder.
func (p *plan) noteTrustPrompt() {
	p.note("%s starts the server only in a folder that you trust. Say yes when it asks.", p.Host.Title)
}

// fail keeps err if it is the first error. It ignores nil.
func (p *plan) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

// hostDir is the folder of the host's settings, for a host whose recipe names one.
func (p *plan) hostDir() string { return p.recipe.folder.in(p.home) }

// inUserConfigDir is a path in the system's folder for programs' settings, such as ~/.config.
func (p *plan) inUserConfigDir(name string) string {
	dir, err := os.UserConfigDir()
	p.fail(err)
	return filepath.Join(dir, name)
}

// userOrProject picks the path to write. The Signal tools go to userPath,
// which holds for all projects. A hub goes to projectPath, which is relative to the project.
func (p *plan) userOrProject(userPath, projectPath string) string {
	if p.hub {
		return filepath.Join(p.Project, projectPath)
	}
	return userPath
}

// hostOnPath reports whether the host's own command can be run.
func (p *plan) hostOnPath() bool {
	_, err := exec.LookPath(p.Host.Command)
	return err == nil
}

// hostCommand is a command line of the host's own program.
func (p *plan) hostCommand(args ...string) []string {
	return append([]string{p.Host.Command}, args...)
}
