package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/settings"
	"github.com/wigwag-mcp/wigwag/internal/signal/importer/export"
	"github.com/wigwag-mcp/wigwag/internal/signal/importer/history"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

func importCommand() *cobra.Command {
	cmd := labelCommand("import PATH", "Add your earlier Signal history, from the app's chat export", importArgs, importExport)
	cmd.Long = cmd.Short + ".\n\n" +
		"Make the export in Signal, under " + export.Menu + ". PATH is its folder, or a zip of it.\n" +
		"`wigwag sync` may run meanwhile. An import that is stopped goes on where it was, and a second one doubles nothing."
	cmd.Example = "  wigwag import ~/Downloads/signal-export-2026-03-04"
	cmd.Flags().Bool("yes", false, "do not ask whether the export is yours, where it does not show that")
	settings.AddFlags(cmd.Flags(), settings.Toolsets.Spec)
	_ = cmd.Flags().MarkHidden(settings.Toolsets.Name) // It matters only for an existing daemon, whose refusal names it.
	addJSONFlag(cmd)
	return cmd
}

func importArgs(_ *cobra.Command, args []string) error {
	if len(args) != 1 || args[0] == "" {
		return errors.New("give one PATH, the folder or zip of Signal's chat export, in quotes if it has spaces")
	}
	return nil
}

// However an import ends, the export is still there.
const (
	exportIsOpen = "The export is not encrypted. It holds your messages, files and keys, and your Signal PIN"
	deleteNow    = exportIsOpen + ": delete it, and any copy."
	deleteLater  = exportIsOpen + ": delete it, and any copy, once you need it no more."
	keepForNow   = exportIsOpen + ". Keep it until what was left out is fixed and imported, and then delete it, and any copy."
)

func importExport(ctx context.Context, c *call) error {
	counts, err := c.runImport(ctx)
	if fault.Is(err, fault.NotFound) || fault.Is(err, fault.InvalidArgument) {
		return err // No export was read, and PATH may be none.
	}
	if isUsageError(err) {
		return fmt.Errorf("%w. %s", err, deleteLater) // It is shown as one line.
	}
	if err != nil {
		return fmt.Errorf("%w\n%s", err, deleteLater)
	}
	err = c.print(counts, describeImport(counts))
	if counts.LeftOutFixable() {
		c.cmd.PrintErrln(keepForNow)
	} else {
		c.cmd.PrintErrln(deleteNow)
	}
	return err
}

func (c *call) runImport(ctx context.Context) (history.Counts, error) {
	l, err := c.label()
	if err != nil {
		return history.Counts{}, err
	}
	if err := c.checkKeepsHistory(l); err != nil {
		return history.Counts{}, err
	}
	prepared, err := history.Prepare(ctx, l, c.args[0])
	if ctx.Err() != nil {
		return history.Counts{}, errImportStopped
	}
	if err != nil {
		return history.Counts{}, err
	}
	defer prepared.Close()
	if err := c.confirmImport(ctx, l, prepared); err != nil {
		return history.Counts{}, err
	}

	c.cmd.PrintErrf("Importing %s into account %s.\n", prepared.Path, l.Name)
	counts, err := prepared.Run(ctx, c.importProgress())
	if err != nil {
		return history.Counts{}, explainStop(ctx, err)
	}
	return counts, nil
}

var errImportStopped = errors.New("the import was stopped; run the same command to go on from there")

// explainStop says how to go on after an import that ended early. A fault says so itself.
func explainStop(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return errImportStopped
	}
	if _, isFault := fault.As(err); isFault {
		return err
	}
	return fmt.Errorf("%w; what was imported stays, and the same command goes on from there", err)
}

// checkKeepsHistory refuses an account whose receiver would not keep what is imported, or not follow it.
func (c *call) checkKeepsHistory(l label.Label) error {
	if l.Has(label.FullHistory) {
		return nil
	}
	options, err := c.receiverOptions(l)
	if err != nil {
		return err
	}
	if !options.StoreChats {
		return fault.New(fault.Conflict, "wigwag stores no chats for the existing daemon, so nothing was imported. "+
			"Put WIGWAG_TOOLSETS=chats,asks and SIGNAL_INBOX_RETENTION_DAYS=0 in your settings file, restart `wigwag sync`, and import again.")
	}
	if options.Retention > 0 {
		return fault.New(fault.Conflict, "The existing daemon's messages are removed after %s, and the history would be too, so nothing was imported. "+
			"Put SIGNAL_INBOX_RETENTION_DAYS=0 in your settings file, restart `wigwag sync`, and import again.",
			text.Count(int(options.Retention/(24*time.Hour)), "day"))
	}
	return nil
}

// doubts says why the user is asked whose an export is.
var doubts = map[export.Ownership]string{
	export.Unproven:    "does not show which account made it",
	export.Incomplete:  "has damaged or missing lines, so it does not show which account made it",
	export.ListsNumber: "has your number among its contacts, as somebody else's export would",
}

// confirmImport asks whether an export is the user's own, unless it shows that itself.
func (c *call) confirmImport(ctx context.Context, l label.Label, prepared *history.Import) error {
	if prepared.Ownership == export.Own || c.boolFlag("yes") {
		return nil
	}
	profile := fmt.Sprintf("its profile name is %q", prepared.ProfileName)
	if prepared.ProfileName == "" {
		profile = "it has no profile name"
	}
	doubt := doubts[prepared.Ownership] + ", and " + profile
	if !atTerminal() {
		return usageError{fmt.Errorf("the export %s; there is no terminal to ask on, so add --yes if it is that of account %s", doubt, l.Name)}
	}
	typed := c.askLine(ctx, fmt.Sprintf("The export %s.\n"+
		"What it sent would count as sent by account %s, and an import cannot be undone. Is it yours? [y/N] ", doubt, l.Name))
	if !strings.EqualFold(typed, "y") && !strings.EqualFold(typed, "yes") {
		return errors.New("nothing was imported")
	}
	return nil
}

// importProgress returns a function that prints a line for each tenth of the export, and every few seconds between them.
func (c *call) importProgress() func(history.Progress) {
	const longestSilence = 5 * time.Second
	var printedAt time.Time
	printedPercent := 0
	return func(p history.Progress) {
		percent := 100 * p.Line / p.Lines
		switch {
		case printedAt.IsZero():
			if p.Line > 0 {
				c.cmd.PrintErrf("Resuming at %d%%, where the last import stopped.\n", percent)
			}
		case percent/10 > printedPercent/10, time.Since(printedAt) > longestSilence:
			c.cmd.PrintErrf("%3d%%  line %d of %d\n", percent, p.Line, p.Lines)
		default:
			return
		}
		printedAt, printedPercent = time.Now(), percent
	}
}
