// Package nofollow opens folders and files without following a symbolic link. An
// [os.Root] alone follows those that stay inside it, which could lead into a
// project's .git or .ssh. Each function looks at a name, opens it, and then
// checks that it opened what it saw, since another process may swap it in between.
package nofollow

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

var (
	errNotFolder  = errors.New("it is a link or a file, not a folder")
	errNotRegular = errors.New("it is not a regular file")
)

// WalkDown goes from dir through one subfolder for each name, and returns the
// last. step is [OpenSubfolder] or [MakeSubfolder].
func WalkDown(dir string, names []string, step func(parent *os.Root, name string) (*os.Root, error)) (*os.Root, error) {
	current, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		next, err := step(current, name)
		_ = current.Close()
		if err != nil {
			return nil, err
		}
		current = next
	}
	return current, nil
}

// MakeSubfolder is [OpenSubfolder], but makes the folder if it is missing.
func MakeSubfolder(parent *os.Root, name string) (*os.Root, error) {
	err := parent.Mkdir(name, 0o700)
	if errors.Is(err, fs.ErrExist) {
		err = nil
	}
	if err != nil {
		return nil, err
	}
	return OpenSubfolder(parent, name)
}

// OpenSubfolder opens the folder name in parent. It fails if that is a link.
func OpenSubfolder(parent *os.Root, name string) (*os.Root, error) {
	seen, err := parent.Lstat(name)
	if err != nil {
		return nil, err
	}
	if !seen.IsDir() {
		return nil, errNotFolder
	}
	subfolder, err := parent.OpenRoot(name)
	if err != nil {
		return nil, err
	}
	if !isFolder(subfolder, seen) {
		_ = subfolder.Close()
		return nil, errNotFolder
	}
	return subfolder, nil
}

// isFolder reports whether opened is surely the folder that was seen.
func isFolder(opened *os.Root, seen fs.FileInfo) bool {
	info, err := opened.Stat(".")
	if err != nil {
		return false
	}
	return os.SameFile(seen, info)
}

// OpenRegular opens a regular file for reading. It does not hang on a pipe that is put in its place.
func OpenRegular(dir *os.Root, name string) (*os.File, error) {
	seen, err := dir.Lstat(name)
	if err != nil {
		return nil, err
	}
	if !seen.Mode().IsRegular() {
		return nil, errNotRegular
	}
	file, err := dir.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	if !isRegularFile(file, seen) {
		_ = file.Close()
		return nil, errNotRegular
	}
	return file, nil
}

// isRegularFile reports whether opened is surely the regular file that was seen.
func isRegularFile(opened *os.File, seen fs.FileInfo) bool {
	info, err := opened.Stat()
	if err != nil {
		return false
	}
	// A pipe that replaced the file can have been given the same inode number.
	return info.Mode().IsRegular() && os.SameFile(seen, info)
}
