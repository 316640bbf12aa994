package files

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/inspect"
)

// source is a file that an agent wants to send, and that lies where files may be sent from.
type source struct {
	// path has no links in it, and lies below the allowed folder root.
	path, root string
	// info is the file as it was when its place was judged.
	info fs.FileInfo
}

// allowedFolders are those that may be sent from. The working directory is one
// of them, unless it is the home folder or above it: an agent started there has no project.
func (p Places) allowedFolders(workDir string) []string {
	if workDir == "" || p.Home == "" {
		return p.SendDirs
	}
	if isFileSystemRoot(realPath(workDir)) || contains(workDir, realPath(p.Home)) {
		return p.SendDirs
	}
	return append(slices.Clip(p.SendDirs), workDir)
}

// locate judges the place of the file that an agent named. It reads nothing of the file.
func (p Places) locate(workDir, named string) (source, error) {
	path, err := filepath.EvalSymlinks(named)
	if err != nil {
		return source{}, errNotLocated(named, err)
	}
	info, err := os.Lstat(path)
	if err != nil {
		return source{}, errNotLocated(named, err)
	}
	if p.isBesideProgram(path) {
		return source{}, fault.New(fault.Forbidden, "%q is in the folder that holds the wigwag program, which counts as wigwag's own and is never sent from. "+
			"To send from a project there, the user must move the program to a folder such as ~/.local/bin, and start it from that.", named)
	}
	if p.isPrivate(path) {
		return source{}, fault.New(fault.Forbidden, "%q is among wigwag's own state or settings files, which are never sent. Choose a file elsewhere.", named)
	}
	root := p.allowedRoot(workDir, path)
	if root == "" {
		return source{}, fault.New(fault.Forbidden, "%q is really outside the folders that can be sent from: the working directory, unless that is the home folder or above it, "+
			"and those of the setting send_dirs. Only the user can add one.", named)
	}
	if !info.Mode().IsRegular() {
		return source{}, fault.Invalid("%q is not a regular file. To send a folder, make a zip of it.", named)
	}
	if root == path {
		root = filepath.Dir(path) // The setting names this very file.
	}
	if err := inspect.SecretPath(path, realPath(p.Home)); err != nil {
		return source{}, err
	}
	return source{path: path, root: root, info: info}, nil
}

// allowedRoot returns the leading part of a real path that is an allowed folder, or "" if none is.
func (p Places) allowedRoot(workDir, path string) string {
	for _, allowed := range p.allowedFolders(workDir) {
		if root := findAncestor(allowed, path); root != "" {
			return root
		}
	}
	return ""
}

// open opens the very file that was located, or fails.
func (s source) open() (*os.File, error) {
	file, err := s.openWithoutLinks()
	if errors.Is(err, fs.ErrPermission) {
		return nil, errUnreadable(s.path, err)
	}
	if err != nil {
		return nil, s.errChanged()
	}
	if err := s.checkUnchanged(file); err != nil {
		_ = file.Close()
		return nil, err
	}
	if mayBeHardLinked(file) {
		_ = file.Close()
		return nil, fault.New(fault.Forbidden, "%q is hard-linked, so it may be a file from anywhere else. Ask the user whether to send it.", s.path)
	}
	return file, nil
}

func (s source) openWithoutLinks() (*os.File, error) {
	names := strings.FieldsFunc(s.path[len(s.root):], func(r rune) bool { return r == filepath.Separator })
	dir, err := walkDown(s.root, names[:len(names)-1], openSubfolder)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	return openRegular(dir, filepath.Base(s.path))
}

// checkUnchanged fails unless file is the one that was located, and has not been written to since.
func (s source) checkUnchanged(file *os.File) error {
	now, err := file.Stat()
	if err != nil {
		return s.errChanged()
	}
	if !os.SameFile(now, s.info) || now.Size() != s.info.Size() || !now.ModTime().Equal(s.info.ModTime()) {
		return s.errChanged()
	}
	return nil
}

// copyTo writes the opened original to w, which takes no more than its size when it was located.
func (s source) copyTo(w io.Writer, original *os.File) error {
	_, err := io.Copy(w, original)
	if errors.Is(err, errTooLarge) {
		return s.errChanged()
	}
	if err != nil {
		return err
	}
	return s.checkUnchanged(original)
}

func (s source) errChanged() error {
	return fault.New(fault.Stale, "%q changed while it was being checked, so nothing was sent. Look at it again, and send it once it is complete.", s.path)
}

func errNotLocated(path string, err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return fault.New(fault.NotFound, "There is no file %q. Give its absolute path, or one relative to the working directory; ~ is not expanded.", path)
	}
	return errUnreadable(path, err)
}

func errUnreadable(path string, err error) error {
	return fault.New(fault.Forbidden, "%q cannot be read: %v. Check its path and permissions.", path, withoutPath(err))
}
