// Package record keeps, in a folder outside a hub's database, what a restored
// backup cannot know: which secrets were revoked, and how far each owner's
// sequence had got. It holds digests and numbers, never a secret or a message.
//
// Any number of processes and hubs may share a folder.
package record

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/wigwag-mcp/wigwag/internal/durable"
)

// A hub's list of revocations is named after its id. The suffix says whether
// the list has every revocation since it was started.
const (
	completeSuffix = ".complete"
	partialSuffix  = ".partial"
)

// Each line of a list is one of these signs and a digest, then a space and a
// location id, which says in which copy of the database that happened.
const (
	revokedSign  = "-"
	reissuedSign = "+"
)

// Folder is the path of a record. The empty Folder stands for none: it reads as
// empty and ignores what is added.
type Folder string

// In returns the record of a state folder. If stateDir is empty, so is the result.
func In(stateDir string) Folder {
	if stateDir == "" {
		return ""
	}
	// The dot keeps the name apart from those of Signal accounts, which have folders here too.
	return Folder(filepath.Join(stateDir, "hub.record"))
}

func (f Folder) path(name string) string { return filepath.Join(string(f), name) }

// Start makes a new, complete list.
func (f Folder) Start(id string) error { return f.create(id + completeSuffix) }

func (f Folder) create(name string) error {
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(f.path(name), os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	durable.SyncFolder(string(f))
	durable.SyncFolder(filepath.Dir(string(f)))
	return file.Close()
}

// IsComplete reports whether the list with this id is here, and has missed nothing.
func (f Folder) IsComplete(id string) bool {
	if f == "" {
		return false
	}
	_, err := os.Stat(f.path(id + completeSuffix))
	return err == nil
}

// MarkPartial says that the list has missed something, or is about to. It needs no free space.
func (f Folder) MarkPartial(id string) error {
	if !f.IsComplete(id) {
		return nil
	}
	err := os.Rename(f.path(id+completeSuffix), f.path(id+partialSuffix))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	durable.SyncFolder(string(f))
	return err
}

// Changes are digests of secrets, each with true if it was revoked, and false if it is in use again.
type Changes map[string]bool

// Add writes changes to the disk. If that fails, the list stops being complete,
// so that revoking still works. Add fails only if the list would wrongly count as complete.
func (f Folder) Add(id, locationID string, changes Changes) error {
	if f.IsComplete(id) {
		appendErr := f.append(id+completeSuffix, locationID, changes)
		if appendErr == nil {
			return nil
		}
		if err := f.MarkPartial(id); err != nil {
			return fmt.Errorf("record a revocation: %w; make that folder writable", appendErr)
		}
	}
	f.addToPartial(id, locationID, changes)
	return nil
}

// addToPartial appends to the partial list. It reports no failure, since no
// restore relies on a partial list.
func (f Folder) addToPartial(id, locationID string, changes Changes) {
	if f == "" {
		return
	}
	if err := f.create(id + partialSuffix); err == nil {
		_ = f.append(id+partialSuffix, locationID, changes)
	}
}

func (f Folder) append(name, locationID string, changes Changes) error {
	// The first line end closes a line that a crash cut short.
	var lines strings.Builder
	lines.WriteString("\n")
	for digest, revoked := range changes {
		sign := reissuedSign
		if revoked {
			sign = revokedSign
		}
		lines.WriteString(sign + digest + " " + locationID + "\n")
	}
	file, err := os.OpenFile(f.path(name), os.O_APPEND|os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = file.WriteString(lines.String())
	return errors.Join(err, file.Sync(), file.Close())
}

// Revoked returns the digests that any list here has as revoked, at the locations
// that counts accepts. A digest is of a random secret, so another hub's list does no harm.
func (f Folder) Revoked(counts func(locationID string) bool) (map[string]bool, error) {
	revoked := map[string]bool{}
	names, err := f.names()
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if suffix := filepath.Ext(name); suffix != completeSuffix && suffix != partialSuffix {
			continue
		}
		list, err := os.ReadFile(f.path(name))
		if err != nil {
			return nil, err
		}
		for digest := range revokedIn(string(list), counts) {
			revoked[digest] = true
		}
	}
	return revoked, nil
}

func revokedIn(list string, counts func(locationID string) bool) map[string]bool {
	revoked := map[string]bool{}
	for line := range strings.Lines(list) {
		change, locationID, _ := strings.Cut(strings.TrimSpace(line), " ")
		if !counts(locationID) {
			continue
		}
		if digest, found := strings.CutPrefix(change, revokedSign); found {
			revoked[digest] = true
		} else {
			delete(revoked, strings.TrimPrefix(change, reissuedSign))
		}
	}
	return revoked
}

// names lists the folder's files. A folder that is not there, or is another user's, counts as empty.
func (f Folder) names() ([]string, error) {
	if f == "" {
		return nil, nil
	}
	entries, err := os.ReadDir(string(f))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, err
}
