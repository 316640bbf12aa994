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

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/inspect"
	"github.com/wigwag-mcp/wigwag/internal/files/nofollow"
)

const (
	// partPrefix starts the name of a file or folder that is still being written.
	// It clashes with no saved file, since no safe name starts with a dot.
	partPrefix = ".wigwag-part-"
	// maxNumber is the last of "name", "name (2)"… that is tried.
	maxNumber = 1000
)

// downloadFolder is where one message's files are saved. It is made only once a
// file has passed its checks. What appears in it is whole, and replaces nothing.
type downloadFolder struct {
	// path is the folder as the user would write it.
	path string
	// base is the real path of the setting download_dir, and names lead from there to the folder.
	base  string
	names []string
	// root is nil until the folder exists.
	root *os.Root
	// quarantineAttribute is set on all that is saved, unless it is empty. quarantineErr is the last failure to set it.
	quarantineAttribute string
	quarantineErr       error
}

// Folder is the path that names lead to below the download folder.
func (p Places) Folder(names []string) string {
	return filepath.Join(p.DownloadDir, filepath.Join(names...))
}

// findFolder checks the folder that names lead to, and opens it if it exists.
func (p Places) findFolder(names []string) (*downloadFolder, error) {
	f := &downloadFolder{path: p.Folder(names), base: nofollow.RealPath(p.DownloadDir), names: names, quarantineAttribute: quarantineAttribute()}
	if !filepath.IsAbs(f.base) || p.Rules().IsPrivate(filepath.Join(f.base, filepath.Join(names...))) {
		return nil, fault.Invalid("%q is inside wigwag's state or program folder, so nothing was saved. "+
			"The user must set download_dir to another folder, or move the program.", f.path)
	}
	root, err := nofollow.WalkDown(f.base, names, nofollow.OpenSubfolder)
	if errors.Is(err, fs.ErrNotExist) {
		return f, nil
	}
	if err != nil {
		return nil, f.errUnusable(err)
	}
	f.root = root
	f.removeAbandonedParts()
	return f, nil
}

func (f *downloadFolder) errUnusable(err error) error {
	return fault.Invalid("%q or a folder above it cannot be used: %v. The user must move that away, or set download_dir to another folder.", f.path, nofollow.WithoutPath(err))
}

// create makes the folder, unless it exists.
func (f *downloadFolder) create() error {
	if f.root != nil {
		return nil
	}
	if err := os.MkdirAll(f.base, 0o700); err != nil {
		return f.errUnusable(err)
	}
	root, err := nofollow.WalkDown(f.base, f.names, nofollow.MakeSubfolder)
	if err != nil {
		return f.errUnusable(err)
	}
	f.root = root
	f.quarantine(".")
	return nil
}

func (f *downloadFolder) close() {
	if f.root != nil {
		_ = f.root.Close()
	}
}

func (f *downloadFolder) pathOf(name string) string { return filepath.Join(f.path, name) }

// removeAbandonedParts removes what a crash left half written.
func (f *downloadFolder) removeAbandonedParts() {
	entries, _ := fs.ReadDir(f.root.FS(), ".")
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), partPrefix) && isAbandoned(entry) {
			_ = f.root.RemoveAll(entry.Name())
		}
	}
}

// publish saves a copy under the first of "name", "name (2)"… that is free.
// If it comes to one that has the same content, it saves nothing, and returns that.
func (f *downloadFolder) publish(ctx context.Context, name string, copied privateCopy) (savedAs string, alreadySaved bool, err error) {
	if err := f.create(); err != nil {
		return "", false, err
	}
	part, partWritten := partPrefix+rand.Text(), false
	defer f.root.Remove(part) //nolint:errcheck // A later save removes what stays.

	for number := 1; number <= maxNumber; number++ {
		candidate := name
		if number > 1 {
			candidate = inspect.Numbered(name, number)
		}
		taken, err := f.has(candidate)
		if err != nil {
			return "", false, err
		}
		if !taken && !partWritten {
			if err := f.write(ctx, part, copied); err != nil {
				return "", false, err
			}
			partWritten = true
		}
		if !taken {
			err := f.nameWithoutReplacing(part, candidate)
			if !errors.Is(err, fs.ErrExist) {
				return candidate, false, err
			}
			// Another call has just taken the name, perhaps for the same file.
		}
		if f.hasContent(candidate, copied) {
			return candidate, true, nil
		}
	}
	return "", false, fault.New(fault.Internal, "The folder has %d other files of this name. The user can move them away.", maxNumber)
}

func (f *downloadFolder) has(name string) (bool, error) {
	_, err := f.root.Lstat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	return true, nil
}

func (f *downloadFolder) write(ctx context.Context, name string, copied privateCopy) error {
	file, err := f.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(&limitedWriter{ctx: ctx, to: file, room: copied.size}, io.NewSectionReader(copied, 0, copied.size))
	f.quarantine(name)
	return errors.Join(err, file.Sync(), file.Close())
}

// nameWithoutReplacing gives part a name, or fails with [fs.ErrExist]. A rename alone would replace the file that has it.
func (f *downloadFolder) nameWithoutReplacing(part, name string) error {
	err := f.root.Link(part, name)
	if err == nil {
		return nil
	}
	if errors.Is(err, fs.ErrExist) {
		return err
	}
	// The disk has no hard links, as with exFAT. An empty file reserves the name instead.
	reserved, err := f.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(reserved.Close(), f.root.Rename(part, name))
}

// hasContent reports whether name is a regular file with the content of copied.
func (f *downloadFolder) hasContent(name string, copied privateCopy) bool {
	file, err := nofollow.OpenRegular(f.root, name)
	if err != nil {
		return false
	}
	defer file.Close()
	hash := sha256.New()
	// One byte more is enough to show that the file is longer.
	if _, err := io.Copy(hash, io.LimitReader(file, copied.size+1)); err != nil {
		return false
	}
	return hex.EncodeToString(hash.Sum(nil)) == copied.sha256
}

// unpack saves an archive's content as the subfolder name, whole or not at all.
func (f *downloadFolder) unpack(ctx context.Context, name string, archive inspect.File) (alreadyUnpacked bool, err error) {
	exists, err := f.hasSubfolder(name)
	if err != nil {
		return false, err
	}
	if exists {
		return true, nil
	}

	part := partPrefix + rand.Text()
	defer f.root.RemoveAll(part) //nolint:errcheck // A later save removes what stays.
	into, err := nofollow.MakeSubfolder(f.root, part)
	if err != nil {
		return false, err
	}
	_, err = inspect.Unpack(ctx, archive, into)
	_ = into.Close()
	if err != nil {
		return false, err
	}
	f.quarantineAll(part)

	if err := f.root.Rename(part, name); err != nil {
		if exists, _ := f.hasSubfolder(name); exists {
			return true, nil // Another call was faster.
		}
		return false, err
	}
	return false, nil
}

func (f *downloadFolder) hasSubfolder(name string) (bool, error) {
	info, err := f.root.Lstat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	if !info.IsDir() {
		return false, fault.Invalid("A file or link is in the way at %q. The user can move it away.", f.pathOf(name))
	}
	return true, nil
}

// quarantine marks a file or folder as a download, so that macOS checks it
// before it is opened. A failure does not stop the save, and is reported at its end.
func (f *downloadFolder) quarantine(name string) {
	if f.quarantineAttribute == "" {
		return
	}
	file, err := f.root.Open(name)
	if err != nil {
		f.quarantineErr = err
		return
	}
	if err := errors.Join(setQuarantine(file, f.quarantineAttribute), file.Close()); err != nil {
		f.quarantineErr = err
	}
}

func (f *downloadFolder) quarantineAll(dir string) {
	if f.quarantineAttribute == "" {
		return
	}
	err := fs.WalkDir(f.root.FS(), dir, func(name string, _ fs.DirEntry, err error) error {
		f.quarantine(name)
		return err
	})
	if err != nil {
		f.quarantineErr = err
	}
}
