package install

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// removeEmptyContainers removes the folders, files, tables and lists that installs made
// to hold their changes, once they are empty again. What cannot go now is tried at the next run.
func (r *run) removeEmptyContainers() {
	for i, container := range slices.Backward(r.record.Containers) {
		if r.removeIfEmpty(container) {
			r.record.Containers = without(r.record.Containers, i)
		}
	}
}

// removeIfEmpty reports whether the record can forget the container: it is gone, or is no longer wigwag's.
func (r *run) removeIfEmpty(container place) (forget bool) {
	info, err := os.Stat(container.File)
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	isInsideFile := len(container.Path) > 0
	switch {
	case !isInsideFile && isLink(container.File):
		return true // The user has put a link in its place.
	case info.IsDir():
		return os.Remove(container.File) == nil // This fails unless the folder is empty.
	case isInsideFile:
		return r.removeEmptySetting(container, info.Mode().Perm())
	}
	return r.removeEmptyFile(container.File)
}

func (r *run) removeEmptyFile(path string) (gone bool) {
	file, err := r.parse(path)
	if err != nil {
		return false
	}
	content := strings.TrimSpace(string(file.Bytes()))
	if content != "" && content != "{}" {
		return false
	}
	return os.Remove(path) == nil
}

func (r *run) removeEmptySetting(setting place, mode fs.FileMode) (gone bool) {
	file, err := r.parse(setting.File)
	if err != nil {
		return false
	}
	if !file.Has(setting.Path) {
		return true
	}
	if !file.DeleteIfEmpty(setting.Path) {
		return false
	}
	return replaceFile(setting.File, file.Bytes(), mode) == nil
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}
