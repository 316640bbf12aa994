// Package files moves files between the user's disk and Signal. It decides
// which folders they may be sent from, and where they are saved.
//
// What is checked is always a private copy, and that copy is what is sent or saved,
// so a file that changes meanwhile gains nothing. Package inspect judges the bytes.
package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Places are the settings that say where files may come from and go. All paths are absolute.
type Places struct {
	// SendDirs may be sent from, besides the working directory.
	SendDirs    []string
	DownloadDir string
	// Private are wigwag's own files and folders, which are neither sent from nor saved into.
	Private []string
	// Home is the user's home folder.
	Home string
}

// isPrivate reports whether a real path, which is one without links, is or lies in one of p.Private.
func (p Places) isPrivate(path string) bool {
	return slices.ContainsFunc(p.Private, func(private string) bool { return contains(private, path) })
}

// isBesideProgram reports whether a real path is private because its folder holds the wigwag program.
func (p Places) isBesideProgram(path string) bool {
	program, err := os.Executable()
	if err != nil {
		return false
	}
	programDir := filepath.Dir(program)
	return slices.Contains(p.Private, programDir) && contains(programDir, path)
}

// contains reports whether a real path is dir, or lies below it.
func contains(dir, path string) bool { return findAncestor(dir, path) != "" }

// findAncestor returns the leading part of a real path that is the same folder
// or file as dir, or "" if none is. It compares files, not names, as a disk may ignore letter case.
func findAncestor(dir, path string) string {
	wanted, err := os.Stat(dir)
	if err != nil {
		return ""
	}
	for ancestor := path; ; ancestor = filepath.Dir(ancestor) {
		if isAt(ancestor, wanted) {
			return ancestor
		}
		if isFileSystemRoot(ancestor) {
			return ""
		}
	}
}

func isAt(path string, wanted fs.FileInfo) bool {
	info, err := os.Lstat(path)
	if err != nil {
		return false // The end of a path need not exist yet.
	}
	return os.SameFile(info, wanted)
}

func isFileSystemRoot(path string) bool { return filepath.Dir(path) == path }

// realPath resolves the links in as much of path as exists.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if isFileSystemRoot(path) {
		return path
	}
	return filepath.Join(realPath(filepath.Dir(path)), filepath.Base(path))
}

// withoutPath returns the cause of a disk error. The path is left out, as it may be a private one.
func withoutPath(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err
	}
	return err
}
