package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hosts/config"
)

// A run is one pass of an install or uninstall. Every write to the disk goes
// through its methods, so that it can be reported, backed up and rehearsed.
type run struct {
	ctx     context.Context
	dataDir string

	// rehearsal says that the run changes nothing. What it would write goes
	// to rehearsedFiles, where later steps read it. There, nil is a removed file.
	rehearsal      bool
	rehearsedFiles map[string][]byte

	record record
	// entry is this install's part of the record.
	entry *recordEntry
	// wasRecorded says that entry was in the record before this run.
	wasRecorded bool

	report Report
}

// isEmpty reports whether the run had nothing to do, and nothing to record or to forget.
func (r *run) isEmpty() bool {
	return len(r.report.Steps) == 0 && len(r.entry.Changes) == 0 && !r.wasRecorded
}

func (r *run) note(format string, args ...any) {
	r.report.Notes = append(r.report.Notes, fmt.Sprintf(format, args...))
}

// read is [readFile], but sees what a rehearsal has written.
func (r *run) read(file string) ([]byte, error) {
	if content, ok := r.rehearsedFiles[file]; ok {
		return content, nil
	}
	return readFile(file)
}

// parse reads a settings file. One that does not exist has no settings.
func (r *run) parse(file string) (*config.File, error) {
	content, err := r.read(file)
	if err != nil {
		return nil, err
	}
	parsed, err := config.Parse(file, content)
	if err != nil {
		return nil, uneditable(file, err)
	}
	return parsed, nil
}

// write gives c's file this content. detail is what --print shows of it.
func (r *run) write(c change, content []byte, detail string) error {
	old, err := r.read(c.File)
	if err != nil {
		return err
	}
	mode, err := modeFor(c)
	if err != nil {
		return err
	}

	if c.executable || c.Tree != "" {
		detail = "" // Nobody wants to read a program, or all of a plugin.
	}
	editsUsersFile := old != nil && !c.isWholeFile()
	if editsUsersFile {
		step := r.report.step(changed, c.File, detail)
		if err := r.backUp(step, c.File, old); err != nil {
			return err
		}
	} else {
		r.report.step(wrote, cmp.Or(c.Tree, c.File), detail)
	}

	if r.rehearsal {
		r.rehearsedFiles[c.File] = append([]byte{}, content...) // It is never nil, even if empty.
		return nil
	}
	if err := r.makeDir(filepath.Dir(c.File)); err != nil {
		return unwritable(c.File, err)
	}
	if old == nil && !c.isWholeFile() {
		r.record.Containers = append(r.record.Containers, at(c.File))
	}
	return replaceFile(c.File, content, mode)
}

// modeFor returns the permissions to write c's file with. An existing file
// keeps its own unless it is to hold a key. A read-only file is refused.
func modeFor(c change) (fs.FileMode, error) {
	mode := fs.FileMode(0o600)
	if info, err := os.Stat(c.File); err == nil {
		if info.Mode()&0o200 == 0 {
			return 0, fmt.Errorf("%s is read-only; make it writable", c.File)
		}
		if !c.holdsKey {
			mode = info.Mode().Perm()
		}
	}
	if c.executable {
		return 0o700, nil
	}
	return mode, nil
}

// makeDir is [os.MkdirAll], but records each folder that it makes, for an uninstall to remove.
func (r *run) makeDir(dir string) error {
	_, err := os.Stat(dir)
	if !errors.Is(err, fs.ErrNotExist) {
		return err // It is nil if the folder is there.
	}
	parent := filepath.Dir(dir)
	if parent == dir {
		return err // The drive itself is missing.
	}
	if err := r.makeDir(parent); err != nil {
		return err
	}
	r.record.Containers = append(r.record.Containers, at(dir))
	return os.Mkdir(dir, 0o700)
}

// makePrivate takes away other users' access to a file that holds a key.
func (r *run) makePrivate(file string) error {
	info, err := os.Stat(file)
	if err != nil {
		return nil // In a rehearsal, the file may exist only in memory.
	}
	if info.Mode()&0o077 == 0 {
		return nil
	}
	r.report.step(changed, file, "mode 0600")
	if r.rehearsal {
		return nil
	}
	return os.Chmod(file, 0o600)
}

// deleteFile removes a whole file that an install wrote. If the user has edited it since, it is backed up first.
func (r *run) deleteFile(c change) error {
	content, err := r.read(c.File)
	if err != nil {
		return err
	}
	if edited := digest(content) != c.Digest; edited {
		// It gets a step of its own, so that the report shows its backup.
		if err := r.backUp(r.report.step(removed, c.File, ""), c.File, content); err != nil {
			return err
		}
	} else {
		r.report.step(removed, cmp.Or(c.Tree, c.File), "")
	}

	if r.rehearsal {
		r.rehearsedFiles[c.File] = nil
		return nil
	}
	if err := os.Remove(c.File); err != nil {
		return unwritable(c.File, err)
	}
	return nil
}

// backUp copies a file before this run's first change to it, and notes the copy in
// step. The copy may hold keys, so it goes to the data folder and never into a project.
func (r *run) backUp(step *Step, file string, content []byte) error {
	madeByThisRun := step.verb == wrote
	if r.rehearsal || madeByThisRun || step.Backup != "" {
		return nil
	}
	dir := filepath.Join(r.dataDir, "backups")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return unwritable(dir, err)
	}
	// Some people keep their whole home folder in git.
	if err := os.WriteFile(filepath.Join(dir, ".gitignore"), []byte("*\n"), 0o600); err != nil {
		return unwritable(dir, err)
	}
	name := fmt.Sprintf("%s-%.6s-%s", time.Now().Format("20060102-150405"), digest(content), filepath.Base(file))
	step.Backup = filepath.Join(dir, name)
	return replaceFile(step.Backup, content, 0o600)
}
