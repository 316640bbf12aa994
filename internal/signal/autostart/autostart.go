// Package autostart is the service that runs `wigwag sync` for a label, and
// the one that signal-tools may have installed for it.
package autostart

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/service"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
)

const stateDirFlag = "--state-dir"

// Services are those that bear a label's name.
type Services struct {
	// Ours may be installed for a label of the same name in another state folder.
	Ours   *service.Service
	theirs *service.Service
	label  label.Label
}

// Find returns l's services. It runs nothing.
func Find(l label.Label) (Services, error) {
	ours, err := service.Find(service.Named("sync-" + l.Name))
	if err != nil {
		return Services{}, err
	}
	theirs, err := service.Find(service.Name{
		Unit:  "io-github-craft-agent-signal-tools-" + l.Name,
		Agent: "io.github.craft-agent.signal-tools." + l.Name,
		Log:   filepath.Join("io.github.craft-agent.signal-tools", l.Name+".log"),
	})
	return Services{ours, theirs, l}, err
}

// Elsewhere is the other state folder that [Services.Ours] is installed for, or empty.
func (s Services) Elsewhere() string {
	command := s.Ours.Command()
	at := slices.Index(command, stateDirFlag) + 1
	if at == 0 || at == len(command) {
		return ""
	}
	served, err := os.Stat(filepath.Join(command[at], s.label.Name))
	ours, ourErr := os.Stat(s.label.Dir)
	if err != nil || ourErr == nil && os.SameFile(served, ours) { // a folder that is gone has no claim
		return ""
	}
	return command[at]
}

// Installed reports whether our service is installed for this very label.
func (s Services) Installed() bool { return s.Ours.Installed() && s.Elsewhere() == "" }

// ProgramGone reports whether the wigwag that the label's service runs was moved or deleted.
func (s Services) ProgramGone() bool { return s.Installed() && s.Ours.ProgramGone() }

// SignalTools reports whether signal-tools' service is installed for this very label.
func (s Services) SignalTools() bool {
	// Its name says nothing of the state folder, but it leaves these files in the label's.
	return s.theirs.Installed() && (exists(filepath.Join(s.label.Dir, "service.json")) || exists(s.label.SignalToolsMirrorPath()))
}

// InstallCommand is the one step that gives the label a working service.
func (s Services) InstallCommand() string {
	command := "wigwag service install"
	if s.label.Name != label.Default {
		command += " --account " + s.label.Name
	}
	if s.SignalTools() || s.Elsewhere() != "" {
		command += " --replace"
	}
	return command
}

// Settings are what the service's `wigwag sync` is started with.
type Settings struct {
	Program string
	Env     map[string]string
	// Replace allows taking over from signal-tools' service, or from ours for another state folder.
	Replace bool
}

// Install starts the label's receiver now and at each login.
func (s Services) Install(ctx context.Context, with Settings) error {
	switch other := s.Elsewhere(); {
	case with.Replace:
	case s.SignalTools():
		return fault.New(fault.Conflict, "signal-tools has a service for account %s, and the two cannot share it. "+
			"Add --replace to switch: that uninstalls its service, and keeps your link and history.", s.label.Name)
	case other != "":
		return fault.New(fault.Conflict, "The service for %s serves the account of that label in %s. "+
			"Add --replace to have it serve this one instead, or link this one under another label.", s.label.Name, other)
	}
	if s.SignalTools() {
		if err := s.theirs.Uninstall(ctx); err != nil {
			return err
		}
	}
	return s.Ours.Install(ctx, service.Spec{
		Description: "wigwag: receive Signal messages for " + s.label.Name,
		Command:     []string{with.Program, "sync", "--account", s.label.Name, stateDirFlag, filepath.Dir(s.label.Dir)},
		Env:         with.Env,
	})
}

// Purge uninstalls the label's services, ours and signal-tools', and deletes their logs.
func (s Services) Purge(ctx context.Context) (err error) {
	if s.SignalTools() {
		err = errors.Join(s.theirs.Uninstall(ctx), s.theirs.RemoveLog())
	}
	if s.Elsewhere() == "" {
		err = errors.Join(err, s.Ours.Uninstall(ctx), s.Ours.RemoveLog())
	}
	return err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
