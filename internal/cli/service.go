package cli

import (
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
	addJSONFlag(status)
	uninstall := labelCommand("uninstall", "Stop the service and remove it; the link and history stay", cobra.NoArgs, uninstallService)
	hubService.addTo(install, status, uninstall)
	upService.addTo(install, status, uninstall)
	return parentCommand("service", "Run Signal's receiver, the hub or your agents in the background", install, status, uninstall)
}

// labelOrLeftover is [call.label], but also finds an account of which only the
// service or the folder is left, so that those can be removed. That is an
// existing daemon whose variables this run lacks, or an account deleted by hand.
func (c *call) labelOrLeftover() (label.Label, error) {
	found, err := c.label()
	if !fault.Is(err, fault.NotFound) {
		return found, err
	}
	names := []string{label.Default, label.DaemonName}
	if name := c.labelName(); name != "" {
		names = []string{name}
	}
	home, _ := c.signalHome() // c.label has checked the settings.
	for _, name := range names {
		candidate := label.Label{Name: name, Dir: filepath.Join(home.Dir, name)}
		if name == label.DaemonName {
			candidate.Daemon = &label.Daemon{}
		}
		if hasFolderOrService(candidate) {
			return candidate, nil
		}
	}
	return label.Label{}, err
}

func hasFolderOrService(l label.Label) bool {
	if _, err := os.Stat(l.Dir); err == nil {
		return true
	}
	services, err := autostart.Find(l)
	if err != nil {
		return false // This system has no services.
	}
	return services.Installed()
}

// serviceEnvironment is what `wigwag sync` needs to behave as it would in this shell.
func (c *call) serviceEnvironment() (map[string]string, error) {
	// The state folder goes in the command, and only the tools read confirm.
	specs := slices.DeleteFunc(slices.Clone(settings.Signal), func(s settings.Spec) bool {
		return s == settings.SignalStateDir.Spec || s == settings.Confirm.Spec
	})
	env, err := c.values.AsVariables(specs)
	if err != nil {
		return nil, usageError{err}
	}
	// signal-cli needs these to be found, and to start its Java as it would here.
	for _, name := range append([]string{"PATH"}, signalcli.UserVariables...) {
		if value := os.Getenv(name); value != "" {
			env[name] = value
		}
	}
	return env, nil
}

func installService(ctx context.Context, c *call) error {
	env, err := c.serviceEnvironment()
	if err != nil {
		return err
	}
	// A bad choice of tools would make the service fail at each start.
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
	program, err := service.ThisProgram()
	if err != nil {
		return err
	}
	status, err := receiver.Inspect(ctx, l)
	if err != nil {
		return err
	}
	if err := checkServiceCanRun(l, status, services); err != nil {
		return err
	}

	receiving := status.Service == receiver.Running || status.Service == receiver.Starting
	startedByHand := receiving && !services.Installed()
	if err := services.Install(ctx, autostart.Settings{Program: program, Env: env, Replace: c.boolFlag("replace")}); err != nil {
		return err
	}

	text := "Installed " + services.Ours.File + ".\nIt receives for account " + l.Name + ", now and from each login. `wigwag doctor` checks it.\n"
	if startedByHand {
		text += "Another wigwag is receiving now. The service takes over; from a `wigwag sync`, within a minute of its end.\n"
	}
	importPending, _ := importer.Pending(ctx, l, nil) // An error only costs this hint.
	if importPending && status.Service == receiver.NeverRun {
		text += "It first imports the history of signal-tools; `" + services.Ours.Log + "` shows the progress.\n" +
			l.SignalToolsMirrorPath() + " is then yours to delete.\n"
	}
	return c.print(nil, text+services.Ours.Advice)
}

// checkServiceCanRun refuses now what would otherwise fail later in the background, where nobody sees it.
func checkServiceCanRun(l label.Label, status receiver.Status, services autostart.Services) error {
	switch {
	case !l.Has(label.DaemonControl):
		return nil
	case status.Linked != label.Linked:
		return fmt.Errorf("account %s is %s; run `wigwag link --account %[1]s` first", l.Name, status.Linked)
	case status.SignalToolsPID != 0 && !services.SignalToolsInstalled():
		return fmt.Errorf("signal-tools is receiving for account %s (pid %d), and the two cannot share it; end that process first", l.Name, status.SignalToolsPID)
	}
	_, socketErr := l.Socket()
	_, findErr := signalcli.Find()
	return errors.Join(socketErr, findErr)
}

// services returns the account that the command is about, and its services.
func (c *call) services() (label.Label, autostart.Services, error) {
	l, err := c.labelOrLeftover()
	if err != nil {
		return l, autostart.Services{}, err
	}
	services, err := autostart.Find(l)
	return l, services, err
}

// describeAbsence says that l has no service, and names any that could be mistaken for it.
func describeAbsence(l label.Label, services autostart.Services) string {
	text := "wigwag has no service for account " + l.Name + "."
	if other := services.OtherStateDir(); other != "" {
		text += " The one of that name serves --state-dir " + other + "."
	}
	if services.SignalToolsInstalled() {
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

// describeService formats the status of an installed service. job is the line that says what it is for.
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
