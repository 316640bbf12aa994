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

// A backupWorkDir is a hidden folder, beside a backup's final path, in which the
// backup is built. If the process is killed, the folder stays and holds private
// messages, so the next backup removes it. That one may go to another place, so
// a pointer file beside the database holds the folder's path.
type backupWorkDir struct {
	path string
	// pointer is the path of the pointer file, or empty.
	pointer string
	// lock is held for as long as the backup runs.
	lock *flock.Flock
}

const (
	workDirPrefix = ".wigwag-backup"
	// pointerSuffix, after a work folder's name, is the name of its pointer file.
	pointerSuffix = ".note"
	workDirLock   = "running"
)

// workDirName matches workDirPrefix and then what [rand.Text] returns.
var workDirName = regexp.MustCompile(`^\.wigwag-backup[A-Z2-7]{26}$`)

// newBackupWorkDir makes a work folder in parent, and its pointer file in
// pointerFolder, unless that is empty or does not exist.
func newBackupWorkDir(parent, pointerFolder string) (*backupWorkDir, error) {
	for {
		name := workDirPrefix + rand.Text()
		dir := &backupWorkDir{path: filepath.Join(parent, name)}
		if err := os.Mkdir(dir.path, 0o700); err != nil {
			return nil, err
		}
		err := dir.takeLock()
		if errors.Is(err, fs.ErrNotExist) {
			// Another backup found the folder before it was locked, and removed it.
			_ = dir.lock.Close()
			continue
		}
		if err != nil {
			dir.remove()
			return nil, err
		}
		if pointerFolder != "" {
			dir.pointer = filepath.Join(pointerFolder, name+pointerSuffix)
			// A backup must also work when the database's disk is full, and then goes without its pointer.
			_ = os.WriteFile(dir.pointer, []byte(dir.path), 0o600)
		}
		return dir, nil
	}
}

// takeLock fails with [fs.ErrNotExist] if the folder was removed before it had the lock.
func (d *backupWorkDir) takeLock() error {
	d.lock = flock.New(filepath.Join(d.path, workDirLock))
	if err := d.lock.Lock(); err != nil {
		return err
	}
	_, err := os.Stat(d.lock.Path())
	return err
}

func (d *backupWorkDir) remove() {
	_ = d.lock.Close()
	if err := os.RemoveAll(d.path); err != nil {
		return // The pointer stays, so the next backup tries again.
	}
	if d.pointer != "" {
		_ = os.Remove(d.pointer)
	}
}

// removeAbandonedWorkDirs removes the work folders of killed backups: those in
// folder, and those that the pointer files in it name.
func removeAbandonedWorkDirs(folder string) {
	entries, _ := os.ReadDir(folder) // What cannot be listed cannot be tidied.
	for _, entry := range entries {
		name, isPointer := strings.CutSuffix(entry.Name(), pointerSuffix)
		if !workDirName.MatchString(name) {
			continue
		}
		path := filepath.Join(folder, entry.Name())
		if isPointer {
			removePointedTo(path, name)
		} else if entry.IsDir() {
			removeUnlessRunning(path)
		}
	}
}

// removePointedTo removes the work folder that a pointer file names, and then the pointer.
func removePointedTo(pointer, name string) {
	target, err := os.ReadFile(pointer)
	if err != nil {
		return
	}
	workDir := string(target)
	if filepath.Base(workDir) != name {
		return // A damaged pointer must not have some other folder removed.
	}
	if _, err := os.Stat(filepath.Dir(workDir)); err != nil {
		return // Its disk may be unplugged, so the pointer stays for a later backup.
	}
	removeUnlessRunning(workDir)
	if _, err := os.Lstat(workDir); errors.Is(err, fs.ErrNotExist) {
		_ = os.Remove(pointer)
	}
}

func removeUnlessRunning(workDir string) {
	lock := flock.New(filepath.Join(workDir, workDirLock))
	if locked, _ := lock.TryLock(); !locked {
		_ = lock.Close()
		return
	}
	err := os.RemoveAll(workDir)
	_ = lock.Close()
	if err != nil {
		// Windows could not remove the lock file while it was open.
		_ = os.RemoveAll(workDir)
	}
}
