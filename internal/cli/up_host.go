package cli

// This file finds out which host `wigwag up` is to run, and in which folder.

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/runner/enroll"
	"github.com/wigwag-mcp/wigwag/internal/runner/launch"
	"github.com/wigwag-mcp/wigwag/internal/runner/store"
)

// readArguments sets wanted, if the command line names a host or a command.
func (u *upCall) readArguments() error {
	words, command := u.args, []string(nil)
	if dash := u.cmd.ArgsLenAtDash(); dash >= 0 {
		words, command = u.args[:dash], u.args[dash:]
	}
	switch {
	case len(u.args) == 0:
		return nil
	case len(words) > 0 && len(command) > 0:
		return usageError{errors.New("name a host, or give a whole command after --, but not both")}
	case u.boolFlag("added-only"):
		return usageError{errors.New("--added-only adds no agent; leave it out, or name no host")}
	case len(command) > 0:
		return u.want(store.Setup{Command: command})
	}
	// A host's title may be typed without quotes.
	host, err := hosts.FindWithACP(strings.Join(words, " "))
	if err != nil {
		return usageError{err}
	}
	return u.want(store.Setup{Host: host.Name})
}

// want asks for an agent of that host in the working folder, and checks that it could be started.
func (u *upCall) want(setup store.Setup) error {
	folder, err := os.Getwd()
	if err != nil {
		return fmt.Errorf("%w; run this in your project's folder", err)
	}
	// Hosts file their sessions under the real path.
	setup.Folder, err = filepath.EvalSymlinks(folder)
	if err != nil {
		return fmt.Errorf("%w; run this in your project's folder", err)
	}
	if !utf8.ValidString(setup.Folder) {
		return errors.New("this folder's path is not UTF-8, which a host cannot be told; rename it")
	}
	setup.Name, setup.Path = u.stringFlag("name"), os.Getenv("PATH")
	if _, err := launch.Prepare(setup); err != nil {
		return err
	}
	u.wanted = &store.Agent{Setup: setup, Grants: u.grants}
	return nil
}

// chooseHostIfNone picks an installed host where none was named, and there is no agent to run.
func (u *upCall) chooseHostIfNone(ctx context.Context) error {
	if u.wanted != nil {
		return nil
	}
	hasAgent, err := u.hasAgent(ctx)
	if err != nil {
		return err
	}
	// With --folders, agents are added in the web app.
	addsNone := hasAgent || u.hasDeskSessions || u.boolFlag("added-only") || len(u.folders) > 0
	if addsNone && u.stringFlag("name") != "" {
		return usageError{errors.New("--name is for the agent that is being added; name its host too")}
	}
	if addsNone {
		return nil
	}
	host, err := u.chooseInstalledHost(ctx)
	if err != nil {
		return err
	}
	return u.want(store.Setup{Host: host.Name})
}

func (u *upCall) hasAgent(ctx context.Context) (bool, error) {
	if u.key != "" {
		_, found, err := enroll.WithKey(ctx, u.store, u.key)
		return found, err
	}
	stored, err := u.store.Agents(ctx)
	return len(stored) > 0, err
}

func (u *upCall) chooseInstalledHost(ctx context.Context) (hosts.Host, error) {
	installed := launch.Installed()
	switch len(installed) {
	case 0:
		advice := "No coding agent is installed. Install one, sign in to it, and run `wigwag up` again:"
		for _, host := range hosts.WithACP() {
			advice += fmt.Sprintf("\n  %-12s %s", host.Title, host.ACP.Install)
		}
		return hosts.Host{}, fault.New(fault.NotFound, "%s\nFor a hub without one, run `wigwag serve`.", advice)
	case 1:
		return installed[0], nil
	}

	var commands []string
	menu := "Which coding agent should work in this folder?\n"
	for i, host := range installed {
		commands = append(commands, host.Command)
		menu += fmt.Sprintf("  %d. %s\n", i+1, host.Title)
	}
	nameOne := usageError{fmt.Errorf("several coding agents are installed; name one, as in `wigwag up %s`: %s", commands[0], strings.Join(commands, ", "))}
	if !atTerminal() {
		return hosts.Host{}, nameOne
	}
	typed := u.askLine(ctx, menu+"Number or name: ")
	if number, _ := request.Choose(commands, typed); number != 0 {
		return installed[number-1], nil
	}
	host, err := hosts.FindWithACP(typed)
	if err != nil {
		return hosts.Host{}, nameOne
	}
	return host, nil
}
