// Package service runs a program at the user's login, and again after it
// fails: as a systemd user unit on Linux, or a launchd agent on macOS.
//
// Only the program itself is signalled to stop. What it started outlives a
// crash, for the next run to adopt.
package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/wigwag-mcp/wigwag/internal/durable"
)

// stopSeconds is how long a manager lets the program end by itself, before it kills it.
const stopSeconds = 90

const defaultRestartSeconds = 60

// Name is what systemd and launchd, the two service managers, call a service.
type Name struct {
	// Unit is the systemd unit's name, without ".service".
	Unit string
	// Agent is the launchd label, and Log the agent's log below ~/Library/Logs.
	Agent, Log string
}

// Named is the name of one of wigwag's own services. job must be fit for a file name.
func Named(job string) Name {
	return Name{Unit: "wigwag-" + job, Agent: "io.github.wigwag-mcp." + job, Log: filepath.Join("wigwag", job+".log")}
}

// Spec is what a service runs. Every string is escaped, so no manager reads any of it as syntax.
type Spec struct {
	Description string
	// Command is the program's full path and its arguments.
	Command []string
	Env     map[string]string
	// RestartSeconds is the pause after a failure. Zero means a minute.
	RestartSeconds int
	// RunsUsersWork says that the program starts the user's own tools, such as builds.
	// Those are not slowed as background work, and one that runs out of memory does not stop the service.
	RunsUsersWork bool
}

func (s Spec) restartSeconds() int { return cmp.Or(s.RestartSeconds, defaultRestartSeconds) }

// Status is the state of a service, as `wigwag service status --json` prints it.
type Status struct {
	Installed bool `json:"installed"`
	Running   bool `json:"running"`
	PID       int  `json:"pid,omitempty"`
	// LastExit is the last run's exit code, or the signal that ended it.
	LastExit    *int   `json:"last_exit,omitempty"`
	File        string `json:"file"`
	Program     string `json:"program,omitempty"`
	ProgramGone bool   `json:"program_gone,omitempty"`
	// Log is a command that shows the log.
	Log string `json:"log"`
}

// Service is one service of the user's, installed or not.
type Service struct {
	// File is the path of its definition: a unit file or a plist. Log is a command that shows its log.
	File, Log string
	// Advice, if any, is worth telling whoever installs it.
	Advice  string
	manager manager
}

// A manager is systemd or launchd, acting on one service.
type manager interface {
	// render writes a definition.
	render(Spec) []byte
	// parseCommand reads Spec.Command back from a definition, or returns nil.
	parseCommand(definition []byte) []string
	// ping fails if the manager cannot be talked to.
	ping(context.Context) error
	// start runs the definition on disk, now and at each login, in place of any earlier run.
	start(context.Context) error
	// stop returns once the program has ended, and keeps it from starting at login.
	stop(context.Context) error
	// reload makes the manager notice that the definition was removed.
	reload(context.Context) error
	// inspect fills in the PID and LastExit of a status.
	inspect(context.Context, *Status) error
}

// ErrUnsupported is the error of [Find] on a system with neither manager.
var ErrUnsupported = errors.New("wigwag installs services on Linux and macOS only; have this system start the command itself")

// Find returns the service of this name under this system's manager. It runs nothing.
func Find(name Name) (*Service, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, fmt.Errorf("find your services: %w; set it to your home folder", err)
	}
	switch runtime.GOOS {
	case "linux":
		return systemdService(home, name), nil
	case "darwin":
		return launchdService(home, name), nil
	}
	return nil, ErrUnsupported
}

// Installed reports whether the definition exists. It runs nothing.
func (s *Service) Installed() bool {
	_, err := os.Lstat(s.File)
	return err == nil
}

// Command is the [Spec.Command] that was installed, or nil if none can be read. It runs nothing.
func (s *Service) Command() []string {
	definition, _ := os.ReadFile(s.File)
	return s.manager.parseCommand(definition)
}

// ProgramGone reports whether the installed program was since moved or deleted. It runs nothing.
func (s *Service) ProgramGone() bool {
	command := s.Command()
	if len(command) == 0 {
		return false
	}
	_, err := os.Stat(command[0])
	return errors.Is(err, fs.ErrNotExist)
}

// Install starts spec now and at each login, in place of what was installed.
func (s *Service) Install(ctx context.Context, spec Spec) error {
	if err := s.manager.ping(ctx); err != nil {
		return err
	}
	if err := s.writeDefinition(spec); err != nil {
		return fmt.Errorf("install the service: %w", err)
	}
	return s.manager.start(ctx)
}

// Restart starts an installed service afresh, whether or not it runs.
func (s *Service) Restart(ctx context.Context) error { return s.manager.start(ctx) }

// Uninstall stops the service and deletes its definition. Without one it does nothing.
func (s *Service) Uninstall(ctx context.Context) error {
	if !s.Installed() {
		return nil
	}
	if err := s.manager.stop(ctx); err != nil {
		return err
	}
	// systemd has already removed it if it was a link.
	if err := os.Remove(s.File); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("uninstall the service: %w", err)
	}
	return s.manager.reload(ctx)
}

// RemoveLog deletes the service's log, where that is a file of its own.
func (s *Service) RemoveLog() error {
	if agent, ok := s.manager.(launchd); ok {
		return os.RemoveAll(agent.log)
	}
	return nil
}

// Status asks the manager about an installed service. Beside an error it still holds what the definition says.
func (s *Service) Status(ctx context.Context) (Status, error) {
	status := Status{Installed: s.Installed(), File: s.File, Log: s.Log, ProgramGone: s.ProgramGone()}
	if !status.Installed {
		return status, nil
	}
	if command := s.Command(); len(command) > 0 {
		status.Program = command[0]
	}
	err := s.manager.inspect(ctx, &status)
	status.Running = status.PID > 0
	return status, err
}

// writeDefinition makes a file that only the user can read, since it holds their settings.
func (s *Service) writeDefinition(spec Spec) error {
	if err := os.MkdirAll(filepath.Dir(s.File), 0o700); err != nil {
		return err
	}
	return durable.WriteFile(s.File, s.manager.render(spec), 0o600)
}
