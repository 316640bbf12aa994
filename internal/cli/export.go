package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/wigwag-mcp/wigwag/internal/files/inspect"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

func exportCommand() *cobra.Command {
	var folder string
	export := func(ctx context.Context, c *call, owner *hub.Owner) error {
		if !c.cmd.Flags().Changed("files") {
			return exportMessages(ctx, c, owner, nil)
		}
		if folder == "" {
			return usageError{errors.New("--files is empty; give a folder")}
		}
		return exportMessages(ctx, c, owner, func(file hub.FileContent) (string, error) { return saveExported(folder, file) })
	}
	cmd := ownersCommand("export", "Print every message of your chats as JSON Lines", cobra.NoArgs, store.Read, export)
	cmd.Flags().StringVar(&folder, "files", "", "also save their files, below this `FOLDER`")
	return cmd
}

func exportMessages(ctx context.Context, c *call, owner *hub.Owner, save hub.FileSaver) error {
	out := bufio.NewWriter(c.cmd.OutOrStdout())
	exportErr := owner.ExportWithFiles(ctx, out, save)
	// Flush after a failure too, so that the output ends with a whole line.
	flushErr := out.Flush()
	return cmp.Or(exportErr, flushErr)
}

// saveExported gives each file a folder of its own, since many have the same name.
// One that is there whole already is left, so an export into the same folder adds only what is new.
func saveExported(folder string, file hub.FileContent) (string, error) {
	path := filepath.Join(folder, file.ID, inspect.SafeName(file.Name, file.Type, 1))
	if saved, err := os.Stat(path); err == nil && saved.Size() == file.Size {
		return path, nil
	}
	if err := writePrivate(path, file.Bytes); err != nil {
		return "", fmt.Errorf("save %s: %w; check that --files names a folder with room, which you can write to", file.ID, err)
	}
	return path, nil
}

// writePrivate leaves no part of a file if it fails.
func writePrivate(path string, content io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, copyErr := io.Copy(out, content)
	if err := cmp.Or(copyErr, out.Close()); err != nil {
		_ = os.Remove(path)
		return err
	}
	return nil
}
