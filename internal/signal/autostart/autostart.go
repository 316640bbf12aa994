// Package autostart manages the background service that runs `wigwag sync` for
// one Signal account, and the service that signal-tools may have installed for it.
//
// A service is named after the account's label alone, and two state folders can
// hold the same label. A service that serves another folder's account is never
// replaced or removed unless the user asks for that.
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

// Services are the two services that can bear an account's label: wigwag's and that of signal-tools.
type Services struct {
	// Ours is wigwag's. It may be installed for the same label in another state folder; see [Services.OtherStateDir].
	Ours        *service.Service
	signalTools *service.Service
	label       label.Label
}

// Find returns l's services. It runs nothing.
func Find(l label.Label) (Services, error) {
	ours, err := service.Find(service.Named("sync-" + l.Name))
	if err != nil {
		return Services{}, err
	}
	signalTools, err := service.Find(service.Name{
		Unit:  "io-github-craft-agent-signal-tools-" + l.Name,
		Agent: "io.github.craft-agent.signal-tools." + l.Name,
		Log:   filepath.Join("io.github.craft-agent.signal-tools", l.Name+".log"),
	})
	return Services{Ours: ours, signalTools: signalTools, label: l}, err
}

// OtherStateDir returns the state folder that [Services.Ours] is installed
// for, if that holds another account with the same label. Otherwise it is empty.
func (s Services) OtherStateDir() string {
	stateDir := s.installedStateDir()
	if stateDir == "" {
		return ""
	}
	served, err := os.Stat(filepath.Join(stateDir, s.label.Name))
	if err != nil {
		return "" // That account is gone, so the service is free for this one.
	}
	own, err := os.Stat(s.label.Dir)
	if err != nil {
		return stateDir
	}
	if os.SameFile(served, own) {
		return ""
	}
	return stateDir
}

// installedStateDir is the value of --state-dir in the installed command, or empty.
func (s Services) installedStateDir() string {
	command := s.Ours.Command()
	flag := slices.Index(command, stateDirFlag)
	if flag < 0 || flag == len(command)-1 {
		return ""
	}
	return command[flag+1]
}

// Installed reports whether our service is installed for this very label.
func (s Services) Installed() bool { return s.Ours.Installed() && s.OtherStateDir() == "" }

// ProgramGone reports whether the wigwag that the label's service runs was moved or deleted.
func (s Services) ProgramGone() bool { return s.Installed() && s.Ours.ProgramGone() }

// SignalToolsInstalled reports whether the service of signal-tools is installed for this very account.
func (s Services) SignalToolsInstalled() bool {
	if !s.signalTools.Installed() {
		return false
	}
	// The service's name says nothing of the state folder, but signal-tools leaves these files in the account's.
	return exists(filepath.Join(s.label.Dir, "service.json")) || exists(s.label.SignalToolsMirrorPath())
}

// InstallCommand is the one step that gives the label a working service.
func (s Services) InstallCommand() string {
	command := "wigwag service install"
	if s.label.Name != label.Default {
		command += " --account " + s.label.Name
	}
	if s.SignalToolsInstalled() || s.OtherStateDir() != "" {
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

// Install starts the account's receiver now and at each login.
func (s Services) Install(ctx context.Context, settings Settings) error {
	if !settings.Replace {
		if err := s.checkNoConflict(); err != nil {
			return err
		}
	}
	if s.SignalToolsInstalled() {
		if err := s.signalTools.Uninstall(ctx); err != nil {
			return err
		}
	}
	return s.Ours.Install(ctx, service.Spec{
		Description: "wigwag: receive Signal messages for " + s.label.Name,
		Command:     []string{settings.Program, "sync", "--account", s.label.Name, stateDirFlag, filepath.Dir(s.label.Dir)},
		Env:         settings.Env,
	})
}

// checkNoConflict refuses an install that would take the place of somebody else's service.
func (s Services) checkNoConflict() error {
	if s.SignalToolsInstalled() {
		return fault.New(fault.Conflict, "signal-tools has a service for account %s, and the two cannot share it. "+
			"Add --replace to switch: that uninstalls its service, and keeps your link and history.", s.label.Name)
	}
	if other := s.OtherStateDir(); other != "" {
		return fault.New(fault.Conflict, "The service for %s serves the account of that label in %s. "+
			"Add --replace to have it serve this one instead, or link this one under another label.", s.label.Name, other)
	}
	return nil
}

// Purge uninstalls the label's services, ours and signal-tools', and deletes their logs.
func (s Services) Purge(ctx context.Context) (err error) {
	if s.SignalToolsInstalled() {
		err = errors.Join(s.signalTools.Uninstall(ctx), s.signalTools.RemoveLog())
	}
	if s.OtherStateDir() == "" {
		err = errors.Join(err, s.Ours.Uninstall(ctx), s.Ours.RemoveLog())
	}
	return err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
