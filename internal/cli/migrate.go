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
	_ = cmd.Flags().MarkHidden(settings.Owner.Name) // all owners move
	return cmd
}

// migrateArgs does not use cobra.NoArgs, whose message would quote the URL.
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
	scheme, rest, isURL := strings.Cut(strings.TrimSpace(c.args[0]), "://")
	target := strings.ToLower(scheme) + "://" + rest
	if !isURL || !store.IsPostgres(target) {
		return usageError{errors.New("give the PostgreSQL database to move to, as postgres://user@host:5432/database")}
	}

	moved, err := store.Move(ctx, store.Moving{File: source, URL: target, StateDir: stateDir, InPlace: source == hubFileIn(stateDir)})
	if errors.Is(err, store.ErrNoHub) {
		return errors.New("there is no hub to move; give the --db or --state-dir that `wigwag serve` uses")
	}
	if err != nil {
		return c.explainRefusedHub(err)
	}
	var rows int64
	for _, count := range moved.Rows {
		rows += count
	}
	text := fmt.Sprintf("Copied %d rows to PostgreSQL, and compared each one.\n", rows)
	next := c.hubPlace()
	next.db = ""
	text += "Now set WIGWAG_DB to that URL in your settings file, and start `wigwag serve" + next.flags().Exact + "`.\n"
	if moved.Retired {
		text += source + " keeps its data, but every command on it is refused from now on."
	} else {
		text += source + " is a backup, and stays one."
	}
	return c.print(map[string]any{"rows": rows, "tables": moved.Rows}, text)
}

func undoMigrate(ctx context.Context, c *call, file string) error {
	if err := store.UndoMove(ctx, file); err != nil {
		return c.explainRefusedHub(err)
	}
	return c.print(map[string]string{"file": file},
		file+" can be used again, as a restored backup. Stop the hub on PostgreSQL, and start "+c.advise("serve")+".")
}
