// Package source decides which of the user's files an agent may send, on Signal
// or in a hub, and reads them so that a file that is swapped or changed meanwhile gains nothing.
//
// It judges where a file lies. Package inspect judges its name and bytes.
package source

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/inspect"
	"github.com/wigwag-mcp/wigwag/internal/files/nofollow"
)

// Rules say where files may be sent from. All paths are absolute.
type Rules struct {
	// SendDirs may be sent from, besides the working directory.
	SendDirs []string
	// Private are wigwag's own files and folders, which are never sent from.
	Private []string
	// Home is the user's home folder.
	Home string
}

// allowedFolders are those that may be sent from. The working directory is one
// of them, unless it is the home folder or above it: an agent started there has no project.
func (r Rules) allowedFolders(workDir string) []string {
	if workDir == "" || r.Home == "" {
		return r.SendDirs
	}
	if isFileSystemRoot(nofollow.RealPath(workDir)) || contains(workDir, nofollow.RealPath(r.Home)) {
		return r.SendDirs
	}
	return append(slices.Clip(r.SendDirs), workDir)
}

// Locate judges the place of the file that an agent named. It reads nothing of the file.
// A relative path starts at workDir.
func (r Rules) Locate(workDir, named string) (File, error) {
	named, err := r.Meant(workDir, named)
	if err != nil {
		return File{}, err
	}
	path, err := filepath.EvalSymlinks(named)
	if err != nil {
		return File{}, errNotLocated(named, err)
	}
	info, err := os.Lstat(path)
	if err != nil {
		return File{}, errNotLocated(named, err)
	}
	if r.isBesideProgram(path) {
		return File{}, fault.New(fault.Forbidden, "%q is in the folder that holds the wigwag program, which counts as wigwag's own and is never sent from. "+
			"To send from a project there, the user must move the program to a folder such as ~/.local/bin, and start it from that.", named)
	}
	if r.IsPrivate(path) {
		return File{}, fault.New(fault.Forbidden, "%q is among wigwag's own state or settings files, which are never sent. Choose a file elsewhere.", named)
	}
	root := r.allowedRoot(workDir, path)
	if root == "" {
		return File{}, r.errOutside(workDir, named)
	}
	if !info.Mode().IsRegular() {
		return File{}, fault.Invalid("%q is not a regular file. To send a folder, make a zip of it.", named)
	}
	if root == path {
		root = filepath.Dir(path) // The setting names this very file.
	}
	if err := inspect.SecretPath(path, nofollow.RealPath(r.Home)); err != nil {
		return File{}, err
	}
	return File{path: path, root: root, info: info}, nil
}

// LocateAll is [Rules.Locate] for the files of one message. It refuses a file that is named twice.
func (r Rules) LocateAll(workDir string, named []string) ([]File, error) {
	var files []File
	for _, path := range named {
		located, err := r.Locate(workDir, path)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(files, func(earlier File) bool { return os.SameFile(earlier.info, located.info) }) {
			return nil, fault.Invalid("%q is listed twice. List each file once.", located.path)
		}
		files = append(files, located)
	}
	return files, nil
}

// Absolute returns the path that an agent in workDir means by named.
func Absolute(workDir, named string) string {
	if filepath.IsAbs(named) {
		return named
	}
	// filepath.Join would shorten "link/../a" to "a", which is another file.
	return workDir + string(filepath.Separator) + named
}

// allowedRoot returns the leading part of a real path that is an allowed folder, or "" if none is.
func (r Rules) allowedRoot(workDir, path string) string {
	for _, allowed := range r.allowedFolders(workDir) {
		if root := findAncestor(allowed, path); root != "" {
			return root
		}
	}
	return ""
}

// IsPrivate reports whether a real path, which is one without links, is or lies in one of r.Private.
func (r Rules) IsPrivate(path string) bool {
	return slices.ContainsFunc(r.Private, func(private string) bool { return contains(private, path) })
}

// isBesideProgram reports whether a real path is private because its folder holds the wigwag program.
func (r Rules) isBesideProgram(path string) bool {
	program, err := os.Executable()
	if err != nil {
		return false
	}
	programDir := filepath.Dir(program)
	return slices.Contains(r.Private, programDir) && contains(programDir, path)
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

func (r Rules) errOutside(workDir, path string) error {
	var quoted []string
	for _, folder := range r.allowedFolders(workDir) {
		quoted = append(quoted, strconv.Quote(folder))
	}
	return fault.New(fault.Forbidden, "%q is really outside the folders that can be sent from: %s. "+
		"The working directory counts unless it is the home folder or above it. Only the user can add a folder, with the setting send_dirs.",
		path, cmp.Or(strings.Join(quoted, ", "), "there are none"))
}

func errNotLocated(path string, err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return fault.New(fault.NotFound, "There is no file %q. Give its absolute path, or one relative to the working directory; ~ is not expanded.", path)
	}
	return errUnreadable(path, err)
}

func errUnreadable(path string, err error) error {
	return fault.New(fault.Forbidden, "%q cannot be read: %v. Check its path and permissions.", path, nofollow.WithoutPath(err))
}
