package sqlite

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/fsnotify/fsnotify"
)

// The bell is a file that one process writes to wake the others, since SQLite
// cannot announce a commit. It has a folder to itself, so that a watcher is not
// woken by every write to the database, and still hears a bell file that was deleted.
func (d *DB) bellFolder() string { return d.Path + ".bell" }

// Ring tells every [DB.Watch], in any process, that a commit is worth a look.
func (d *DB) Ring() error {
	if err := os.MkdirAll(d.bellFolder(), 0o700); err != nil {
		return err
	}
	bell, err := os.OpenFile(filepath.Join(d.bellFolder(), "ring"), os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer bell.Close()
	_, err = bell.Write([]byte{0})
	return err
}

// Watch calls rung after each later [DB.Ring], until ctx ends. Rings that come
// close together may be heard as one.
func (d *DB) Watch(ctx context.Context, rung func()) error {
	if err := os.MkdirAll(d.bellFolder(), 0o700); err != nil {
		return err
	}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return fmt.Errorf("watch %s: %w", d.bellFolder(), err)
	}
	if err := watcher.Add(d.bellFolder()); err != nil {
		_ = watcher.Close()
		return fmt.Errorf("watch %s: %w", d.bellFolder(), err)
	}
	go func() {
		defer watcher.Close()
		for {
			select {
			case <-ctx.Done():
				return
			case <-watcher.Events:
			case <-watcher.Errors: // an overflow may hide a ring
			}
			rung()
		}
	}()
	return nil
}
