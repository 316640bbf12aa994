package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/settings"
)

func migrateCommand() *cobra.Command {
	cmd := hubCommand("migrate URL", "Move a stopped hub from SQLite to an empty PostgreSQL database", migrateArgs, migrate)
	cmd.Example = "  PGPASSWORD=… wigwag migrate postgres://wigwag@localhost/wigwag"
	cmd.Flags().Bool("undo", false, "take no URL, and use the SQLite file again, as a backup from the time of the move")
	_ = cmd.Flags().MarkHidden(settings.Owner.Name) // Every owner is moved.
	return cmd
}

// migrateArgs wants the URL, or nothing with --undo. It avoids cobra.NoArgs,
// whose message would quote the URL with its password.
func migrateArgs(cmd *cobra.Command, args []string) error {
	if undo, _ := cmd.Flags().GetBool("undo"); undo {
		return cobra.ExactArgs(0)(cmd, args)
	}
	return cobra.ExactArgs(1)(cmd, args)
}

// migrate never prints the URL as it was given, since it may hold a password.
func migrate(ctx context.Context, c *call) error {
	source, stateDir := c.hubLocation(), c.hubStateDir()
	if err := c.checkSettings(); err != nil {
		return err
	}
	if store.IsPostgres(source) {
		return usageError{errors.New("the db setting already names PostgreSQL; give the SQLite file with --db")}
	}
	if len(c.args) == 0 {
		return undoMigrate(ctx, c, source)
	}
	target, err := parsePostgresURL(c.args[0])
	if err != nil {
		return usageError{err}
	}

	moved, err := store.Move(ctx, store.Moving{File: source, URL: target, StateDir: stateDir, InPlace: source == hubFileIn(stateDir)})
	if errors.Is(err, store.ErrNoHub) {
		return errors.New("there is no hub to move; give the --db or --state-dir that `wigwag serve` uses")
	}
	if err != nil {
		return c.explainOpenError(err)
	}
	var rows int64
	for _, count := range moved.Rows {
		rows += count
	}
	text := fmt.Sprintf("Copied %d rows to PostgreSQL, and compared each one.\n", rows)
	next := c.hubLocator()
	next.db = ""
	text += "Now set WIGWAG_DB to that URL in your settings file, and start `wigwag serve" + next.flags().Exact + "`.\n"
	if moved.Retired {
		text += source + " keeps its data, but every command on it is refused from now on."
	} else {
		text += source + " is a backup, and stays one."
	}
	return c.print(map[string]any{"rows": rows, "tables": moved.Rows}, text)
}

// parsePostgresURL returns the URL trimmed, with its scheme in lower case.
func parsePostgresURL(typed string) (string, error) {
	scheme, rest, isURL := strings.Cut(strings.TrimSpace(typed), "://")
	url := strings.ToLower(scheme) + "://" + rest
	if !isURL || !store.IsPostgres(url) {
		return "", errors.New("give the PostgreSQL database to move to, as postgres://user@host:5432/database")
	}
	return url, nil
}

func undoMigrate(ctx context.Context, c *call, file string) error {
	if err := store.UndoMove(ctx, file); err != nil {
		return c.explainOpenError(err)
	}
	return c.print(map[string]string{"file": file},
		file+" can be used again, as a restored backup. Stop the hub on PostgreSQL, and start "+c.advise("serve")+".")
}
