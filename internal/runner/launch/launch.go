// Package launch finds the programs that run an agent, and the environment to give them.
package launch

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/runner/acp"
	"github.com/wigwag-mcp/wigwag/internal/runner/store"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// Plan is how an agent's host would be started now.
type Plan struct {
	Command acp.Command
	// HostProgram is the user's own host, which an adapter runs.
	HostProgram string
	// Download says what npx has to fetch, unless it has done so before. It is empty if npx is not used.
	Download string
}

// HostOf returns an agent's host. One that is not in the table has only a Title, made from its command.
func HostOf(setup store.Setup) hosts.Host {
	if host, err := hosts.FindWithACP(setup.Host); err == nil {
		return host
	}
	if len(setup.Command) == 0 {
		return hosts.Host{Title: "The host"}
	}
	program := filepath.Base(setup.Command[0])
	// A request takes only such characters in a host's name.
	title := strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.L, unicode.N) || strings.ContainsRune(".-_", r) {
			return r
		}
		return -1
	}, strings.TrimSuffix(program, ".exe"))
	return hosts.Host{Title: cmp.Or(text.Cut(title, request.MaxHostName), "The host")}
}

// Prepare checks an agent's folder and finds its programs. Its errors say what to do.
func Prepare(setup store.Setup) (Plan, error) {
	if err := checkFolder(setup.Folder); err != nil {
		return Plan{}, err
	}
	path := searchPath(setup.Path)
	env := append(environment(os.Environ(), path, setup.Folder), hosts.RunnerVariable+"=1")
	if setup.Desk != nil {
		env = withProfile(env, HostOf(setup), setup.Desk.Profile)
	}
	plan := Plan{Command: acp.Command{Folder: setup.Folder, Env: env}}
	if setup.Host == "" {
		return plan.withCommand(setup.Command, path)
	}
	host, err := hosts.FindWithACP(setup.Host)
	if err != nil {
		return Plan{}, err
	}
	return plan.withHost(host, path)
}

// AtDesk finds the host's own program for a desk session. Its hooks stay on, since nothing else tells the owner of its turns.
func AtDesk(session hosts.Session) (hosts.Place, error) {
	if err := checkFolder(session.Folder); err != nil {
		return hosts.Place{}, err
	}
	host, err := hosts.FindWithACP(session.Host)
	if err != nil {
		return hosts.Place{}, err
	}
	path := searchPath(session.Path)
	program, found := findHost(host, path)
	if !found {
		return hosts.Place{}, errNotInstalled(host)
	}
	env := withProfile(environment(os.Environ(), path, session.Folder), host, session.Profile)
	return hosts.Place{Program: program, Folder: session.Folder, Env: env}, nil
}

func errNotInstalled(host hosts.Host) error {
	return fault.New(fault.NotFound, "%s is not installed, or `%s` is not on PATH. Install it with `%s`, and sign in with `%s`.",
		host.Title, host.Command, host.ACP.Install, host.ACP.SignIn)
}

func checkFolder(folder string) error {
	info, err := os.Stat(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return fault.New(fault.NotFound, "The folder %s is gone. Put it back, or run `wigwag up` in its new place and remove this agent.", folder)
	}
	if err != nil {
		return fault.New(fault.Forbidden, "The agent's folder cannot be read: %v. Check its permissions.", err)
	}
	if !info.IsDir() {
		return fault.Invalid("%s is no longer a folder. Put it back, or remove this agent.", folder)
	}
	return nil
}

func (p Plan) withCommand(command []string, path string) (Plan, error) {
	if len(command) == 0 {
		return Plan{}, fault.Invalid("The agent has no command. Give it after --.")
	}
	program, found := find(command[0], path, p.Command.Folder)
	if !found {
		return Plan{}, fault.New(fault.NotFound, "There is no program %q that can be run. Install it, or give its full path.", command[0])
	}
	p.Command.Program, p.Command.Args, p.HostProgram = program, command[1:], program
	return p, nil
}

func (p Plan) withHost(host hosts.Host, path string) (Plan, error) {
	own, installed := findHost(host, path)
	p.HostProgram = own
	adapter := host.ACP.Adapter
	if adapter == nil {
		if !installed {
			return Plan{}, errNotInstalled(host)
		}
		p.Command.Program, p.Command.Args = own, host.ACP.Args
		return p, nil
	}

	if installed {
		p.Command.Env = append(p.Command.Env, adapter.HostVariable+"="+own)
	}
	// An adapter that the user has installed brings a copy of its host.
	if program, found := find(adapter.Program, path, ""); found {
		p.Command.Program = program
		return p, nil
	}
	if !installed {
		return Plan{}, errNotInstalled(host)
	}
	npx, found := find("npx", path, "")
	if !found {
		return Plan{}, fault.New(fault.NotFound, "%s needs the adapter %s, and there is no npx to fetch it. Install Node.js 22 or later.", host.Title, adapter.Program)
	}
	p.Command.Program, p.Command.Args = npx, []string{"--yes", adapter.Package}
	p.Download = fmt.Sprintf("%s, about %d MB", adapter.Package, adapter.Megabytes)
	return p, nil
}

// findHost prefers the program that the user has named in the adapter's own variable.
func findHost(host hosts.Host, path string) (program string, found bool) {
	name := host.Command
	if adapter := host.ACP.Adapter; adapter != nil {
		name = cmp.Or(os.Getenv(adapter.HostVariable), name)
	}
	return find(name, path, "")
}

// Installed lists the hosts that can be run from this process's PATH.
func Installed() []hosts.Host {
	return slices.DeleteFunc(hosts.WithACP(), func(host hosts.Host) bool {
		_, found := findHost(host, searchPath(""))
		return !found
	})
}

// searchPath is the PATH that an agent was added with, and then what this process has besides.
func searchPath(added string) string {
	var folders []string
	for _, folder := range slices.Concat(filepath.SplitList(added), filepath.SplitList(os.Getenv("PATH"))) {
		if !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return strings.Join(folders, string(filepath.ListSeparator))
}

// find looks for a program as a shell in folder would, but never in a relative entry of path.
func find(name, path, folder string) (program string, found bool) {
	var candidates []string
	switch {
	case filepath.IsAbs(name):
		candidates = []string{name}
	case filepath.Base(name) != name:
		candidates = []string{filepath.Join(folder, name)}
	default:
		for _, entry := range filepath.SplitList(path) {
			candidates = append(candidates, filepath.Join(entry, name))
		}
	}
	for _, candidate := range candidates {
		if !filepath.IsAbs(candidate) {
			continue
		}
		if program, err := exec.LookPath(candidate); err == nil {
			return program, true
		}
	}
	return "", false
}
