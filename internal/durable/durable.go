// Package durable changes files so that a crash or a power cut leaves the old
// state or the new one, and never a mixture. It also tells how much room a disk has.
package durable

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// WriteFile replaces the file at path in one step, so that no reader sees half
// of it. The folder must exist. Several processes may write at once; the last wins.
func WriteFile(path string, content []byte, mode fs.FileMode) error {
	draft, err := os.CreateTemp(filepath.Dir(path), ".wigwag-new-*")
	if err != nil {
		return err
	}
	return replace(path, draft, content, mode)
}

// WriteFileVia is [WriteFile] with a draft of a known name in the same folder,
// for callers that must find what a crash left. Only one process may write at a time.
func WriteFileVia(draftPath, path string, content []byte, mode fs.FileMode) error {
	_ = os.Remove(draftPath) // If an old draft cannot be removed, the next call fails.
	draft, err := os.OpenFile(draftPath, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return replace(path, draft, content, mode)
}

// replace fills and closes draft, and moves it to path. The draft is gone afterwards, whatever happens.
func replace(path string, draft *os.File, content []byte, mode fs.FileMode) error {
	defer os.Remove(draft.Name())
	_, writeErr := draft.Write(content)
	if err := errors.Join(writeErr, draft.Chmod(mode), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := os.Rename(draft.Name(), path); err != nil {
		return err
	}
	SyncFolder(filepath.Dir(path))
	return nil
}

// SyncFolder waits until the names in a folder are on the disk. It reports
// nothing, because Windows and some file systems cannot sync a folder.
func SyncFolder(path string) {
	folder, err := os.Open(path)
	if err != nil {
		return
	}
	_ = folder.Sync()
	_ = folder.Close()
}
