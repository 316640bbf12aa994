package install

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// scratchName is fixed, so that git can ignore what a crash leaves, and the next run finds it.
const scratchName = ".wigwag-new"

// target is the file behind any links, whether it exists or not.
func resolveLinks(file string) string {
	if resolved, err := filepath.EvalSymlinks(file); err == nil || file == filepath.Dir(file) {
		return cmp.Or(resolved, file)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return file
	}
	dir := resolveLinks(filepath.Dir(file))
	link, err := os.Readlink(file)
	switch {
	case err != nil:
		return filepath.Join(dir, filepath.Base(file))
	case filepath.IsAbs(link):
		return resolveLinks(link)
	}
	return resolveLinks(filepath.Join(dir, link))
}

func scratchFor(file string) string { return filepath.Join(filepath.Dir(file), scratchName) }

// replace writes a file in one step, so that a running host never reads half of it.
func replace(file string, content []byte, mode fs.FileMode) error {
	file = resolveLinks(file)
	_ = os.Remove(scratchFor(file)) // one that stays is reported next
	scratch, err := os.OpenFile(scratchFor(file), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return unwritable(file, err)
	}
	defer os.Remove(scratch.Name())
	_, err = scratch.Write(content)
	if err = errors.Join(err, scratch.Chmod(mode), scratch.Sync(), scratch.Close()); err == nil {
		err = os.Rename(scratch.Name(), file)
	}
	if err != nil {
		return unwritable(file, err)
	}
	return nil
}

func unwritable(file string, err error) error {
	return fmt.Errorf("write %s: %w; check the folder's permissions and free space, and close the host", file, err)
}
