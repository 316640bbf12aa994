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

func hostCommand(use, short, long string, fn func(context.Context, *call, install.Request) error) *cobra.Command {
	names := strings.Join(hosts.Names(hosts.All), ", ")
	cmd := &cobra.Command{
		Use: use, Short: short, Long: long + "\n\nHOST is one of: " + names + ".", ValidArgs: hosts.Names(hosts.All),
		RunE: run(func(ctx context.Context, c *call) (err error) {
			var req install.Request
			onHub, words := c.cmd.Flags().Changed("hub"), c.args
			if onHub && len(words) > 1 && strings.Contains(words[len(words)-1], "://") {
				words = words[:len(words)-1] // uninstall needs no address, but people repeat it
			}
			if len(words) == 0 {
				return usageError{fmt.Errorf("name a host: %s", names)}
			}
			if err := refuseKeyIn(words...); err != nil {
				return err
			}
			if req.Host, err = hosts.Find(strings.Join(words, " ")); err != nil {
				return usageError{err}
			}
			if onHub {
				if req.Project, err = os.Getwd(); err == nil {
					req.Project, err = filepath.EvalSymlinks(req.Project)
				}
				if err != nil {
					return fmt.Errorf("find the project: %w; run this in its folder", err)
				}
			}
			req.Print, _ = c.cmd.Flags().GetBool("print")
			return fn(ctx, c, req)
		}),
	}
	cmd.Flags().Bool("print", false, "show the change, and touch nothing")
	return cmd
}

func installCommand() *cobra.Command {
	cmd := hostCommand("install HOST", "Set up an agent host: the server or plugin, skills and permission rules",
		"Gives an agent host the Signal tools and their skills. Reading and asking you run unasked, and other writes ask.\n\n"+
			"With --hub, the project in this folder joins a hub instead, as one agent. Paste its key when asked, or pipe it in:\n"+
			"  wigwag agent add shop --json | wigwag install claude-code --hub http://127.0.0.1:8787", installHost)
	cmd.Flags().String("hub", "", "connect this project to the hub at `URL`")
	cmd.Flags().Bool("hooks", false, "send the host's prompts to your phone while you are away; --hooks=false removes that")
	return cmd
}

func installHost(ctx context.Context, c *call, req install.Request) (err error) {
	setup, done := signalSetup(), req.Host.Title+" has the Signal tools."
	next := "Restart it. `wigwag doctor` checks the Signal account."
	if req.Project != "" {
		var agent string
		if setup, agent, err = c.hubSetup(ctx, req); err != nil {
			return err
		}
		done, next = fmt.Sprintf("%s is on the hub as %q.", req.Host.Title, agent), "Restart it here, and tell it to call get_briefing."
	}
	if req.Project == "" {
		setup.Owner = settings.DefaultRecipient.Get(c.values)
		if err := c.checkSettings(); err != nil {
			return err
		}
	}
	setup.Plugin = plugin.Files
	if hooks, _ := c.cmd.Flags().GetBool("hooks"); c.cmd.Flags().Changed("hooks") {
		setup.Hooks = &hooks
	}
	report, err := install.Install(ctx, req, setup)
	return c.printReport(req, report, err, done+"\n"+next, "Nothing to change: "+req.Host.Title+" is set up.")
}

// signalSetup has rules for every tool, so that they hold when a toolset is turned on later.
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
		func(ctx context.Context, c *call, req install.Request) error {
			report, err := install.Uninstall(ctx, req)
			done, idle := req.Host.Title+" no longer has the Signal tools. Restart it.", "Nothing to remove from "+req.Host.Title+"."
			if req.Project != "" {
				done = req.Host.Title + " has left the hub. The agent's key works until you replace or disable it there."
			}
			return c.printReport(req, report, err, done, idle)
		})
	cmd.Flags().String("hub", "", "disconnect this project from its hub, and leave the Signal tools")
	cmd.Flags().Lookup("hub").NoOptDefVal = "URL"
	return cmd
}

// printReport also lists what was done before an error.
func (c *call) printReport(req install.Request, report install.Report, err error, done, idle string) error {
	text := report.String()
	switch {
	case err != nil:
		fmt.Fprint(c.cmd.OutOrStdout(), text)
		return err
	case len(report.Steps) == 0:
		text += idle + "\n"
	case !req.Print:
		text += "\n" + done + "\n"
	}
	for _, note := range report.Notes {
		text += "- " + note + "\n"
	}
	return c.print(nil, text)
}
