package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/service"
	"github.com/wigwag-mcp/wigwag/internal/settings"
	"github.com/wigwag-mcp/wigwag/internal/signal/autostart"
	"github.com/wigwag-mcp/wigwag/internal/signal/importer"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/receiver"
	"github.com/wigwag-mcp/wigwag/internal/signal/setup"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

func serviceCommand() *cobra.Command {
	install := labelCommand("install", "Run `wigwag sync` now and at each login, with the settings given here", cobra.NoArgs, installService)
	settings.AddFlags(install.Flags(), settings.Toolsets.Spec, settings.KeepExpired.Spec, settings.ApproveDevices.Spec)
	install.Flags().Bool("replace", false, "take over from the account's signal-tools service")
	status := labelCommand("status", "Show whether the service is installed and running", cobra.NoArgs, showService)
	status.Flags().Bool("json", false, "print the result as JSON")
	uninstall := labelCommand("uninstall", "Stop the service and remove it; the link and history stay", cobra.NoArgs, uninstallService)
	addHubService(install, status, uninstall)
	return family("service", "Receive from Signal in the background, or run the hub there (`service install hub`)", install, status, uninstall)
}

// servedLabel is [call.label], but also finds one that lives on only in its service or folder:
// that of an existing daemon whose variables this run lacks, or one deleted by hand.
func (c *call) servedLabel() (label.Label, error) {
	l, err := c.label()
	if !fault.Is(err, fault.NotFound) {
		return l, err
	}
	home, _ := c.signalHome()
	for _, name := range []string{cmp.Or(c.labelName(), label.Default), cmp.Or(c.labelName(), label.DaemonName)} {
		l := label.Label{Name: name, Dir: filepath.Join(home.Dir, name)}
		if name == label.DaemonName {
			l.Daemon = &label.Daemon{}
		}
		_, missing := os.Stat(l.Dir)
		if services, err := autostart.Find(l); missing == nil || err == nil && services.Installed() {
			return l, nil
		}
	}
	return label.Label{}, err
}

// serviceEnvironment is what `wigwag sync` needs to behave as it would in this shell.
func (c *call) serviceEnvironment() (map[string]string, error) {
	// The state folder goes in the command, and only the tools read confirm.
	env, err := c.values.Pinned(slices.DeleteFunc(slices.Clone(settings.Signal), func(s settings.Spec) bool {
		return s == settings.SignalStateDir.Spec || s == settings.Confirm.Spec
	}))
	if err != nil {
		return nil, usageError{err}
	}
	for _, name := range []string{"PATH", "JAVA_HOME", "LANG"} {
		if value := os.Getenv(name); value != "" {
			env[name] = value
		}
	}
	return env, nil
}

func installService(ctx context.Context, c *call) (err error) {
	var with autostart.Settings
	with.Replace, _ = c.cmd.Flags().GetBool("replace")
	if with.Env, err = c.serviceEnvironment(); err != nil {
		return err
	}
	if _, err := c.toolSelection(); err != nil {
		return err
	}
	l, err := c.label()
	if err != nil {
		return err
	}
	services, err := autostart.Find(l)
	if err != nil {
		return err
	}
	if with.Program, err = service.ThisProgram(); err != nil {
		return err
	}
	status, err := receiver.Inspect(ctx, l)
	if err != nil {
		return err
	}
	if err := checkServable(l, status, services); err != nil {
		return err
	}
	byHand := !services.Installed() && (status.Service == receiver.Running || status.Service == receiver.Starting)
	if err := services.Install(ctx, with); err != nil {
		return err
	}
	text := "Installed " + services.Ours.File + ".\nIt receives for account " + l.Name + ", now and from each login. `wigwag doctor` checks it.\n"
	if byHand {
		text += "Another wigwag is receiving now. The service takes over; from a `wigwag sync`, within a minute of its end.\n"
	}
	if inherited, _ := importer.Pending(ctx, l, nil); inherited && status.Service == receiver.NeverRun {
		text += "It first imports the history of signal-tools; `" + services.Ours.Log + "` shows the progress.\n" +
			l.SignalToolsMirrorPath() + " is then yours to delete.\n"
	}
	return c.print(nil, text+services.Ours.Advice)
}

// checkServable refuses what would only make the service fail, where nobody is looking.
func checkServable(l label.Label, status receiver.Status, services autostart.Services) error {
	switch {
	case !l.Has(label.DaemonControl):
		return nil
	case status.Linked != label.Linked:
		return fmt.Errorf("account %s is %s; run `wigwag link --account %[1]s` first", l.Name, status.Linked)
	case status.SignalToolsPID != 0 && !services.SignalTools():
		return fmt.Errorf("signal-tools is receiving for account %s (pid %d), and the two cannot share it; end that process first", l.Name, status.SignalToolsPID)
	}
	_, socketErr := l.Socket()
	_, findErr := signalcli.Find()
	return errors.Join(socketErr, findErr)
}

func (c *call) services() (label.Label, autostart.Services, error) {
	l, err := c.servedLabel()
	if err != nil {
		return l, autostart.Services{}, err
	}
	services, err := autostart.Find(l)
	return l, services, err
}

func describeAbsence(l label.Label, services autostart.Services) string {
	text := "wigwag has no service for account " + l.Name + "."
	if other := services.Elsewhere(); other != "" {
		text += " The one of that name serves --state-dir " + other + "."
	}
	if services.SignalTools() {
		text += " signal-tools has one."
	}
	return text
}

func uninstallService(ctx context.Context, c *call) error {
	l, services, err := c.services()
	if err != nil {
		return err
	}
	if !services.Installed() {
		return c.print(nil, describeAbsence(l, services))
	}
	if err := services.Ours.Uninstall(ctx); err != nil {
		return err
	}
	if err := setup.StopOrphanedDaemon(l); err != nil {
		return err
	}
	return c.print(nil, "Uninstalled the service of account "+l.Name+". Its link and history stay.")
}

func showService(ctx context.Context, c *call) error {
	l, services, err := c.services()
	if err != nil {
		return err
	}
	if !services.Installed() {
		return c.print(service.Status{File: services.Ours.File, Log: services.Ours.Log},
			describeAbsence(l, services)+"\nRun `"+services.InstallCommand()+"`.")
	}
	s, err := services.Ours.Status(ctx)
	if err != nil {
		return err
	}
	return c.print(s, describeService(s, "Account    "+l.Dir, services.InstallCommand()))
}

// describeService is for one that is installed. job is the line that says what it is for.
func describeService(s service.Status, job, installCommand string) string {
	state, lastExit := "not running", "none"
	if s.Running {
		state = fmt.Sprintf("running (pid %d)", s.PID)
	}
	if s.LastExit != nil {
		lastExit = fmt.Sprint(*s.LastExit)
	}
	text := fmt.Sprintf("Service    installed, %s\nLast exit  %s\n%s\nProgram    %s\nFile       %s\nLog        %s\n",
		state, lastExit, job, s.Program, s.File, s.Log)
	if s.ProgramGone {
		text += "That program is gone. Run `" + installCommand + "`."
	} else if !s.Running {
		text += "Run `wigwag doctor` for the next step."
	}
	return text
}
