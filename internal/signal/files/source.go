package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/inspect"
)

// source is a file in a place that may be sent from.
type source struct {
	// path is real, and below root.
	path, root string
	info       fs.FileInfo
}

// roots are the folders that may be sent from. An agent that was started in the home folder, or above it, has no project.
func (p Places) roots(workDir string) []string {
	if workDir == "" || p.Home == "" || isTop(realPath(workDir)) || holder(workDir, realPath(p.Home)) != "" {
		return p.SendDirs
	}
	return append(slices.Clip(p.SendDirs), workDir)
}

// locate judges the place of the file that path names, and reads nothing of it.
func (p Places) locate(workDir, path string) (s source, err error) {
	if s.path, err = filepath.EvalSymlinks(path); err == nil {
		s.info, err = os.Lstat(s.path)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return s, fault.New(fault.NotFound, "There is no file %q. Give its absolute path, or one relative to the working directory; ~ is not expanded.", path)
	case err != nil:
		return s, errUnreadable(path, err)
	case p.isBesideProgram(s.path):
		return s, fault.New(fault.Forbidden, "%q is in the folder that holds the wigwag program, which counts as wigwag's own and is never sent from. "+
			"To send from a project there, the user must move the program to a folder such as ~/.local/bin, and start it from that.", path)
	case p.isPrivate(s.path):
		return s, fault.New(fault.Forbidden, "%q is among wigwag's own state or settings files, which are never sent. Choose a file elsewhere.", path)
	}
	for _, root := range p.roots(workDir) {
		if s.root = holder(root, s.path); s.root != "" {
			break
		}
	}
	switch {
	case s.root == "":
		return s, fault.New(fault.Forbidden, "%q is really outside the folders that can be sent from: the working directory, unless that is the home folder or above it, "+
			"and those of the setting send_dirs. Only the user can add one.", path)
	case !s.info.Mode().IsRegular():
		return s, fault.Invalid("%q is not a regular file. To send a folder, make a zip of it.", path)
	case s.root == s.path:
		s.root = filepath.Dir(s.path)
	}
	return s, inspect.SecretPath(s.path, realPath(p.Home))
}

// open opens the very file that was located.
func (s source) open() (*os.File, error) {
	below := strings.FieldsFunc(s.path[len(s.root):], func(r rune) bool { return r == filepath.Separator })
	dir, err := descend(s.root, below[:len(below)-1], false)
	var file *os.File
	if err == nil {
		defer dir.Close()
		file, err = openRegular(dir, filepath.Base(s.path))
	}
	if errors.Is(err, fs.ErrPermission) {
		return nil, errUnreadable(s.path, err)
	} else if err != nil {
		return nil, s.errSwapped()
	}
	if err = s.checkUnchanged(file); err == nil && hasOtherNames(file) {
		err = fault.New(fault.Forbidden, "%q is hard-linked, so it may be a file from anywhere else. Ask the user whether to send it.", s.path)
	}
	if err != nil {
		_ = file.Close()
		return nil, err
	}
	return file, nil
}

func (s source) checkUnchanged(file *os.File) error {
	now, err := file.Stat()
	if err != nil || !os.SameFile(now, s.info) || now.Size() != s.info.Size() || !now.ModTime().Equal(s.info.ModTime()) {
		return s.errSwapped()
	}
	return nil
}

func (s source) errSwapped() error {
	return fault.New(fault.Stale, "%q changed while it was being checked, so nothing was sent. Look at it again, and send it once it is complete.", s.path)
}

func errUnreadable(path string, err error) error {
	return fault.New(fault.Forbidden, "%q cannot be read: %v. Check its path and permissions.", path, cause(err))
}

var errNotRegular = errors.New("it is not a regular file")

// openRegular opens a file that is no link, and does not hang on a pipe put in its place.
func openRegular(dir *os.Root, name string) (*os.File, error) {
	seen, err := dir.Lstat(name)
	if err != nil {
		return nil, err
	} else if !seen.Mode().IsRegular() {
		return nil, errNotRegular
	}
	file, err := dir.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	if opened, err := file.Stat(); err != nil || !opened.Mode().IsRegular() || !os.SameFile(seen, opened) {
		_ = file.Close()
		return nil, errNotRegular
	}
	return file, nil
}
