package source

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/nofollow"
)

// File is a file that an agent wants to send, and that lies where files may be sent from.
type File struct {
	// path has no links in it, and lies below the allowed folder root.
	path, root string
	// info is the file as it was when its place was judged.
	info fs.FileInfo
}

// Path is the file's real path.
func (f File) Path() string { return f.path }

// Name is the file's name, without its folder.
func (f File) Name() string { return filepath.Base(f.path) }

// Size is the file's size when it was located.
func (f File) Size() int64 { return f.info.Size() }

// CopyTo writes the file to w. It fails unless that was the very file that was located, unchanged.
// An error that is no fault comes from the disk or from w.
func (f File) CopyTo(w io.Writer) error {
	original, err := f.open()
	if err != nil {
		return err
	}
	defer original.Close()
	if _, err := io.Copy(w, io.LimitReader(original, f.Size())); err != nil {
		return err
	}
	return f.checkUnchanged(original)
}

// open opens the very file that was located, or fails.
func (f File) open() (*os.File, error) {
	file, err := f.openWithoutLinks()
	if errors.Is(err, fs.ErrPermission) {
		return nil, errUnreadable(f.path, err)
	}
	if err != nil {
		return nil, f.errChanged()
	}
	if err := f.checkUnchanged(file); err != nil {
		_ = file.Close()
		return nil, err
	}
	if mayBeHardLinked(file) {
		_ = file.Close()
		return nil, fault.New(fault.Forbidden, "%q is hard-linked, so it may be a file from anywhere else. Ask the user whether to send it.", f.path)
	}
	return file, nil
}

func (f File) openWithoutLinks() (*os.File, error) {
	names := strings.FieldsFunc(f.path[len(f.root):], func(r rune) bool { return r == filepath.Separator })
	dir, err := nofollow.WalkDown(f.root, names[:len(names)-1], nofollow.OpenSubfolder)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	return nofollow.OpenRegular(dir, f.Name())
}

// checkUnchanged fails unless file is the one that was located, and has not been written to since.
func (f File) checkUnchanged(file *os.File) error {
	now, err := file.Stat()
	if err != nil {
		return f.errChanged()
	}
	if !os.SameFile(now, f.info) || now.Size() != f.info.Size() || !now.ModTime().Equal(f.info.ModTime()) {
		return f.errChanged()
	}
	return nil
}

func (f File) errChanged() error {
	return fault.New(fault.Stale, "%q changed while it was being checked, so nothing was sent. Look at it again, and send it once it is complete.", f.path)
}
