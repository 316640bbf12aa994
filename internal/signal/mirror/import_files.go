package mirror

// An import puts files in the attachments folder just before the commit that gives them their messages. It first lists
// them there, so that those of a commit that never came can be found. The list is only touched under the write lock.

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/durable"
)

const arrivingFilesList = "wigwag-arriving.list"

// ClaimFiles returns those of the ids that a stored message has. Put these files in
// [Options.AttachmentsDir] before the commit. If that fails, the next scrub or import deletes them.
func (tx ImportTx) ClaimFiles(ids []string) (needed []string, err error) {
	if len(ids) == 0 {
		return nil, nil
	}
	needed, err = all(tx.b.ctx, tx.b.tx, column[string], `SELECT j.value FROM json_each($1) j
		WHERE EXISTS (SELECT 1 FROM files WHERE id = j.value AND message <> 0)`, jsonList(ids))
	if err != nil {
		return nil, err
	}
	if len(needed) == 0 {
		return nil, nil
	}
	if err := tx.b.deleteStrayFiles(); err != nil {
		return nil, err
	}
	list := filepath.Join(tx.b.attachmentsDir, arrivingFilesList)
	return needed, durable.WriteFileVia(list+".draft", list, []byte(strings.Join(needed, "\n")), 0o600)
}

// DeleteStrayFiles deletes the files that an import had put in place for a commit that never came. [Mirror.Scrub] does so too.
func (m *Mirror) DeleteStrayFiles(ctx context.Context) error {
	return m.writeQuietly(ctx, (*batch).deleteStrayFiles)
}

func (b *batch) deleteStrayFiles() error {
	if b.attachmentsDir == "" {
		return nil
	}
	listed, err := os.ReadFile(filepath.Join(b.attachmentsDir, arrivingFilesList))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("look for files that an import left: %w", err)
	}
	strays, err := all(b.ctx, b.tx, column[string], `SELECT j.value FROM json_each($1) j
		WHERE NOT EXISTS (SELECT 1 FROM files WHERE id = j.value AND message <> 0)`, jsonList(strings.Fields(string(listed))))
	if err != nil {
		return err
	}
	for _, id := range append(strays, arrivingFilesList) {
		if err := b.deleteFile(id); err != nil {
			return err
		}
	}
	return nil
}
