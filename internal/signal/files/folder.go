package files

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/inspect"
)

const (
	// partPrefix starts the name of what is still being written. No safe name starts with a dot.
	partPrefix = ".wigwag-part-"
	maxNumber  = 1000
)

// folder is one message's download folder. It is made only once a file has passed.
type folder struct {
	path, base string
	names      []string
	root       *os.Root
	// mark is the attribute that everything gets, if any, and unmarked the last failure to set it.
	mark     string
	unmarked error
}

// Folder is the path that names lead to below the download folder.
func (p Places) Folder(names []string) string {
	return filepath.Join(p.DownloadDir, filepath.Join(names...))
}

func (p Places) findFolder(names []string) (_ *folder, err error) {
	f := &folder{path: p.Folder(names), base: realPath(p.DownloadDir), names: names, mark: quarantineMark()}
	if !filepath.IsAbs(f.base) || p.isPrivate(filepath.Join(f.base, filepath.Join(names...))) {
		return nil, fault.Invalid("%q is inside wigwag's state or program folder, so nothing was saved. "+
			"The user must set download_dir to another folder, or move the program.", f.path)
	}
	if f.root, err = descend(f.base, names, false); err == nil {
		f.sweep()
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, f.errUnusable(err)
	}
	return f, nil
}

func (f *folder) errUnusable(err error) error {
	return fault.Invalid("%q or a folder above it cannot be used: %v. The user must move that away, or set download_dir to another folder.", f.path, cause(err))
}

func (f *folder) create() (err error) {
	if f.root != nil {
		return nil
	}
	if err = os.MkdirAll(f.base, 0o700); err == nil {
		f.root, err = descend(f.base, f.names, true)
	}
	if err != nil {
		return f.errUnusable(err)
	}
	f.quarantine(".")
	return nil
}

func (f *folder) close() {
	if f.root != nil {
		_ = f.root.Close()
	}
}

func (f *folder) pathOf(name string) string { return filepath.Join(f.path, name) }

// sweep removes what a crash left half written.
func (f *folder) sweep() {
	entries, _ := fs.ReadDir(f.root.FS(), ".")
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasPrefix(entry.Name(), partPrefix) && time.Since(info.ModTime()) > abandonedAfter {
			_ = f.root.RemoveAll(entry.Name())
		}
	}
}

// publish gives copied the first of "name", "name (2)"… that is free or already has its content.
func (f *folder) publish(ctx context.Context, name string, copied privateCopy) (_ string, already bool, _ error) {
	if err := f.create(); err != nil {
		return "", false, err
	}
	var part string
	for n := 1; n <= maxNumber; n++ {
		candidate := name
		if n > 1 {
			candidate = inspect.Numbered(name, n)
		}
		_, err := f.root.Lstat(candidate)
		if errors.Is(err, fs.ErrNotExist) {
			if part == "" {
				part = partPrefix + rand.Text()
				defer f.root.Remove(part) //nolint:errcheck // a sweep takes what stays
				if err := f.write(ctx, part, copied); err != nil {
					return "", false, err
				}
			}
			if err = f.claim(part, candidate); !errors.Is(err, fs.ErrExist) {
				return candidate, false, err
			}
		} else if err != nil {
			return "", false, err
		}
		if f.holds(candidate, copied) {
			return candidate, true, nil
		}
	}
	return "", false, fault.New(fault.Internal, "The folder has %d other files of this name. The user can move them away.", maxNumber)
}

func (f *folder) write(ctx context.Context, name string, copied privateCopy) error {
	file, err := f.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(&bounded{ctx, file, copied.size}, io.NewSectionReader(copied, 0, copied.size))
	f.quarantine(name)
	return errors.Join(err, file.Sync(), file.Close())
}

// claim gives part a name that nothing has. A rename alone would replace what has it.
func (f *folder) claim(part, name string) error {
	if err := f.root.Link(part, name); err == nil || errors.Is(err, fs.ErrExist) {
		return err
	}
	// The disk has no hard links, as with exFAT.
	held, err := f.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(held.Close(), f.root.Rename(part, name))
}

// holds reports whether name is a plain file with the content of copied.
func (f *folder) holds(name string, copied privateCopy) bool {
	file, err := openRegular(f.root, name)
	if err != nil {
		return false
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, io.LimitReader(file, copied.size+1))
	return err == nil && hex.EncodeToString(hash.Sum(nil)) == copied.sha256
}

// unpack publishes an archive's content as the folder name, whole or not at all.
func (f *folder) unpack(ctx context.Context, name string, archive inspect.File) (already bool, _ error) {
	if already, err := f.hasFolder(name); already || err != nil {
		return already, err
	}
	part := partPrefix + rand.Text()
	defer f.root.RemoveAll(part) //nolint:errcheck // a sweep takes what stays
	into, err := enter(f.root, part, true)
	if err != nil {
		return false, err
	}
	_, err = inspect.Unpack(ctx, archive, into)
	if _ = into.Close(); err != nil {
		return false, err
	}
	f.quarantineAll(part)
	if err = f.root.Rename(part, name); err != nil {
		if already, _ := f.hasFolder(name); already { // another call was faster
			return true, nil
		}
	}
	return false, err
}

func (f *folder) hasFolder(name string) (bool, error) {
	switch info, err := f.root.Lstat(name); {
	case errors.Is(err, fs.ErrNotExist):
		return false, nil
	case err != nil:
		return false, err
	case !info.IsDir():
		return false, fault.Invalid("A file or link is in the way at %q. The user can move it away.", f.pathOf(name))
	}
	return true, nil
}

func (f *folder) quarantine(name string) {
	if f.mark == "" {
		return
	}
	file, err := f.root.Open(name)
	if err == nil {
		err = errors.Join(setMark(file, f.mark), file.Close())
	}
	if err != nil {
		f.unmarked = err
	}
}

func (f *folder) quarantineAll(dir string) {
	if f.mark == "" {
		return
	}
	err := fs.WalkDir(f.root.FS(), dir, func(name string, _ fs.DirEntry, err error) error {
		f.quarantine(name)
		return err
	})
	if err != nil {
		f.unmarked = err
	}
}
