package store

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/gofrs/flock"
)

// A backup is built in a hidden scratch folder beside its file. A note beside the
// database holds that folder's path, so that the next backup finds it wherever that one goes.
const (
	scratchPrefix = ".wigwag-backup"
	noteSuffix    = ".note"
	scratchFile   = "hub.db"
	// scratchLock is held for as long as the backup runs.
	scratchLock = "running"
)

// scratchName also matches the folders of release 0.1.0, which end in digits.
var scratchName = regexp.MustCompile(`^\.wigwag-backup([A-Z2-7]{26}|\d+)$`)

type scratch struct {
	folder, note string
	lock         *flock.Flock
}

// newScratch makes a scratch folder in parent. noteFolder may be empty, or not exist.
func newScratch(parent, noteFolder string) (*scratch, error) {
	for {
		name := scratchPrefix + rand.Text()
		s := &scratch{folder: filepath.Join(parent, name)}
		if err := os.Mkdir(s.folder, 0o700); err != nil {
			return nil, err
		}
		s.lock = flock.New(filepath.Join(s.folder, scratchLock))
		err := s.lock.Lock()
		if err == nil {
			_, err = os.Stat(s.lock.Path())
		}
		if errors.Is(err, fs.ErrNotExist) {
			// Another backup found the folder before it was locked, and removed it.
			_ = s.lock.Close()
			continue
		}
		if err != nil {
			s.remove()
			return nil, err
		}
		if noteFolder != "" {
			s.note = filepath.Join(noteFolder, name+noteSuffix)
			// A backup must work from a full disk too, and then goes without its note.
			_ = os.WriteFile(s.note, []byte(s.folder), 0o600)
		}
		return s, nil
	}
}

func (s *scratch) remove() {
	_ = s.lock.Close()
	if err := os.RemoveAll(s.folder); err == nil && s.note != "" {
		_ = os.Remove(s.note)
	}
}

// removeAbandoned removes the scratch folders of killed backups: those in folder, and those that its notes name.
func removeAbandoned(folder string) {
	entries, _ := os.ReadDir(folder) // What cannot be listed cannot be tidied.
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		name, isNote := strings.CutSuffix(entry.Name(), noteSuffix)
		switch {
		case !scratchName.MatchString(name):
		case isNote:
			followNote(path, name)
		case entry.IsDir():
			removeUnlessRunning(path)
		}
	}
}

func followNote(note, name string) {
	text, err := os.ReadFile(note)
	if err != nil {
		return
	}
	folder := string(text)
	if filepath.Base(folder) != name {
		return
	}
	// The note outlasts a disk that is not plugged in.
	if _, err := os.Stat(filepath.Dir(folder)); err != nil {
		return
	}
	removeUnlessRunning(folder)
	if _, err := os.Lstat(folder); errors.Is(err, fs.ErrNotExist) {
		_ = os.Remove(note)
	}
}

func removeUnlessRunning(folder string) {
	// A backup of release 0.1.0 holds only the second lock, which is its database's.
	var locks []*flock.Flock
	release := func() {
		for _, lock := range locks {
			_ = lock.Close()
		}
	}
	for _, name := range []string{scratchLock, scratchFile + ".lock"} {
		lock := flock.New(filepath.Join(folder, name))
		locks = append(locks, lock)
		if free, _ := lock.TryLock(); !free {
			release()
			return
		}
	}
	err := os.RemoveAll(folder)
	release()
	if err != nil {
		_ = os.RemoveAll(folder) // Windows removes no file that is open.
	}
}
