package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/wigwag-mcp/wigwag/internal/durable"
	"github.com/wigwag-mcp/wigwag/internal/hosts/config"
)

// maxFileBytes leaves room for a copy of wigwag itself.
const maxFileBytes = 128 << 20

// readFile returns a file's content, which is nil only if the file does not exist.
func readFile(file string) ([]byte, error) {
	info, err := os.Stat(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, unreadable(err)
	}
	if !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return nil, fmt.Errorf("%s is not a plain file of at most %d MiB; move it away", file, maxFileBytes>>20)
	}
	content, err := os.ReadFile(file)
	if err != nil {
		return nil, unreadable(err)
	}
	return content, nil
}

// readSetting returns a setting's value on disk, or nil. It ignores a file that
// cannot be read or parsed, since the run that edits that file reports it.
func readSetting(setting place) any {
	content, _ := readFile(setting.File)
	parsed, err := config.Parse(setting.File, content)
	if err != nil {
		return nil
	}
	return parsed.Get(setting.Path...)
}

// draftName is the name that a file has while it is being written. It is fixed,
// so that git can be told to ignore what a crash leaves, and the next run finds it.
const draftName = ".wigwag-new"

func draftBeside(file string) string { return filepath.Join(filepath.Dir(file), draftName) }

// replaceFile writes a file in one step, so that a running host never reads half of it.
// If the file is a link, the link stays and the file behind it changes.
func replaceFile(file string, content []byte, mode fs.FileMode) error {
	file = resolveLinks(file)
	if err := durable.WriteFileVia(draftBeside(file), file, content, mode); err != nil {
		return unwritable(file, err)
	}
	return nil
}

// resolveLinks is [filepath.EvalSymlinks] for a path whose end may not exist yet.
// It returns the path unchanged if it cannot be examined.
func resolveLinks(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if err == nil {
		return resolved
	}
	isRoot := path == filepath.Dir(path)
	if isRoot || !errors.Is(err, fs.ErrNotExist) {
		return path
	}

	// Either the path is missing, or it is a link to something that is.
	dir := resolveLinks(filepath.Dir(path))
	target, err := os.Readlink(path)
	if err != nil {
		return filepath.Join(dir, filepath.Base(path))
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(dir, target)
	}
	return resolveLinks(target)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func unreadable(err error) error {
	return fmt.Errorf("%w; check that path and its permissions", err)
}

func unwritable(file string, err error) error {
	return fmt.Errorf("write %s: %w; check the folder's permissions and free space, and close the host", file, err)
}

func uneditable(file string, err error) error {
	return fmt.Errorf("cannot edit %s: %w; correct that or move the file away, and repeat this", file, err)
}
