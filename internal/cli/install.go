package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/hosts/install"
	"github.com/wigwag-mcp/wigwag/internal/settings"
	"github.com/wigwag-mcp/wigwag/internal/signal/tools"
	"github.com/wigwag-mcp/wigwag/plugin"
)

// hostCommand is `install` or `uninstall`. The caller adds the --hub flag.
func hostCommand(use, short, long string, fn func(context.Context, *call, install.Request) error) *cobra.Command {
	names := hosts.Names(hosts.All)
	cmd := &cobra.Command{
		Use:       use,
		Short:     short,
		Long:      long + "\n\nHOST is one of: " + strings.Join(names, ", ") + ".",
		ValidArgs: names,
		RunE: run(func(ctx context.Context, c *call) error {
			req, err := c.installRequest()
			if err != nil {
				return err
			}
			return fn(ctx, c, req)
		}),
	}
	cmd.Flags().Bool("print", false, "show the change, and touch nothing")
	return cmd
}

// installRequest reads the host from the arguments and, with --hub, takes the working folder as the project.
func (c *call) installRequest() (install.Request, error) {
	onHub := c.cmd.Flags().Changed("hub")
	words := c.args // A title such as Claude Code may be typed without quotes.
	if onHub && len(words) > 1 && strings.Contains(words[len(words)-1], "://") {
		words = words[:len(words)-1] // `uninstall --hub` needs no address, but people repeat it.
	}
	if len(words) == 0 {
		return install.Request{}, usageError{fmt.Errorf("name a host: %s", strings.Join(hosts.Names(hosts.All), ", "))}
	}
	if err := refuseKeyIn(words...); err != nil {
		return install.Request{}, err
	}
	host, err := hosts.Find(strings.Join(words, " "))
	if err != nil {
		return install.Request{}, usageError{err}
	}

	req := install.Request{Host: host, Print: c.boolFlag("print")}
	if onHub {
		req.Project, err = resolvedWorkingDir()
		if err != nil {
			return install.Request{}, fmt.Errorf("find the project: %w; run this in its folder", err)
		}
	}
	return req, nil
}

// resolvedWorkingDir follows links, so that a project has one path however it was reached.
func resolvedWorkingDir() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

func installCommand() *cobra.Command {
	cmd := hostCommand("install HOST", "Give an agent host the Signal tools, hooks or a place on a hub",
		"Gives an agent host the Signal tools and their skills. Reading and asking you run unasked, and other writes ask.\n\n"+
			"With --hub, the project in this folder joins a hub instead, as one agent. Paste its key when asked, or pipe it in:\n"+
			"  wigwag agent add shop --json | wigwag install claude-code --hub http://127.0.0.1:8787", installHost)
	cmd.Flags().String("hub", "", "connect this project to the hub at `URL`")
	cmd.Flags().Bool("hooks", false, "send the host's prompts to your phone while you are away; --hooks=false removes that")
	return cmd
}

func installHost(ctx context.Context, c *call, req install.Request) error {
	if req.Project != "" {
		return installOnHub(ctx, c, req)
	}
	setup := signalSetup()
	setup.Owner = settings.DefaultRecipient.Get(c.values)
	if err := c.checkSettings(); err != nil {
		return err
	}
	return c.applySetup(ctx, req, setup, req.Host.Title+" has the Signal tools.\nRestart it. `wigwag doctor` checks the Signal account.")
}

// applySetup installs setup with the plugin and --hooks, and prints the report. done follows it if anything changed.
func (c *call) applySetup(ctx context.Context, req install.Request, setup install.Setup, done string) error {
	setup.Plugin = plugin.Files
	if c.cmd.Flags().Changed("hooks") {
		setup.Hooks = new(c.boolFlag("hooks"))
	}
	report, err := install.Install(ctx, req, setup)
	if err != nil {
		c.printPartialReport(report)
		return err
	}
	return c.printReport(report, done, "Nothing to change: "+req.Host.Title+" is set up.")
}

// signalSetup is the setup for the Signal tools. It sorts every tool, so that
// the host's rules still hold when another toolset is turned on later.
func signalSetup() install.Setup {
	// A host's rule allows a tool whatever its arguments, and `recipient` sends an ask to anybody.
	setup := install.Setup{Serve: []string{"mcp", "--ask-owner-only"}}
	for _, t := range new(tools.Provider).All() {
		switch {
		case t.Class == tools.Read:
			setup.Reads = append(setup.Reads, t.Name)
		case t.Toolset == "asks":
			setup.Asks = append(setup.Asks, t.Name)
		default:
			setup.Writes = append(setup.Writes, t.Name)
		}
	}
	return setup
}

func uninstallCommand() *cobra.Command {
	cmd := hostCommand("uninstall HOST", "Remove what `wigwag install` added to an agent host",
		"Removes what `wigwag install` added to an agent host, and nothing else. Accounts, agents and messages stay.",
		uninstallHost)
	cmd.Flags().String("hub", "", "disconnect this project from its hub, and leave the Signal tools")
	cmd.Flags().Lookup("hub").NoOptDefVal = "URL"
	return cmd
}

func uninstallHost(ctx context.Context, c *call, req install.Request) error {
	report, err := install.Uninstall(ctx, req)
	if err != nil {
		c.printPartialReport(report)
		return err
	}
	done := req.Host.Title + " no longer has the Signal tools. Restart it."
	if req.Project != "" {
		done = req.Host.Title + " has left the hub. The agent's key works until you replace or disable it there."
	}
	return c.printReport(report, done, "Nothing to remove from "+req.Host.Title+".")
}

// printReport lists the steps and the notes. Between them stands done, or nothingToDo if there were no steps.
func (c *call) printReport(report install.Report, done, nothingToDo string) error {
	text := report.String()
	switch {
	case len(report.Steps) == 0:
		text += nothingToDo + "\n"
	case !c.boolFlag("print"):
		text += "\n" + done + "\n"
	}
	for _, note := range report.Notes {
		text += "- " + note + "\n"
	}
	return c.print(nil, text)
}

// printPartialReport lists the steps that were taken before an error, since they stay.
func (c *call) printPartialReport(report install.Report) {
	fmt.Fprint(c.cmd.OutOrStdout(), report.String())
}
