package export

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/signal/files"
)

// MaxFileBytes is above the largest file that Signal's apps send.
const MaxFileBytes = 516 << 20

var (
	// ErrFileMissing is for a file that was not exported.
	ErrFileMissing = errors.New("the file is not in the export")
	// ErrFileDamaged is for a file that cannot be read, is too large, or is not the one that its message names.
	ErrFileDamaged = errors.New("the file is damaged")
)

// File is a file that a message refers to.
type File struct {
	// ID is the [mirror.File]'s. It depends on the content alone, so a later export can bring a file that this one lacks.
	// It is empty if the app never had the file.
	ID string
	// name is the file's name in the export, without its extension, or empty.
	name string
	hash []byte
}

func (p *filePointer) file() File {
	locator := p.LocatorInfo
	if len(locator.PlaintextHash) != sha256.Size {
		return File{}
	}
	id := sha256.Sum256(locator.PlaintextHash)
	file := File{ID: files.ImportedPrefix + hex.EncodeToString(id[:16]), hash: locator.PlaintextHash}
	if len(locator.LocalKey) > 0 {
		name := sha256.Sum256(bytes.Join([][]byte{locator.PlaintextHash, locator.LocalKey}, nil))
		file.name = hex.EncodeToString(name[:])
	}
	return file
}

// Content is an open file of an export.
type Content struct {
	Size int64
	file fs.File
	hash []byte
}

// OpenFile fails with [ErrFileMissing] or [ErrFileDamaged].
func (e *Export) OpenFile(f File) (*Content, error) {
	if e.filePaths == nil {
		e.filePaths = listFiles(e.tree, path.Join(path.Dir(e.main), "files"))
	}
	name, found := e.filePaths[f.name]
	if !found {
		return nil, ErrFileMissing
	}
	file, size, err := e.openPlain(name)
	if err != nil {
		return nil, ErrFileDamaged
	}
	if size > MaxFileBytes {
		_ = file.Close()
		return nil, ErrFileDamaged
	}
	return &Content{Size: size, file: file, hash: f.hash}, nil
}

// listFiles returns the paths of the files in the subfolders of folder, by name without the extension, which the lines do not give.
func listFiles(tree fs.FS, folder string) map[string]string {
	paths := map[string]string{}
	subfolders, _ := fs.ReadDir(tree, folder) // An export need not have files, and those that cannot be listed count as missing.
	for _, subfolder := range subfolders {
		if !subfolder.IsDir() {
			continue
		}
		entries, _ := fs.ReadDir(tree, path.Join(folder, subfolder.Name()))
		for _, entry := range entries {
			if name, _, _ := strings.Cut(entry.Name(), "."); name != "" {
				paths[name] = path.Join(folder, subfolder.Name(), entry.Name())
			}
		}
	}
	return paths
}

// CopyTo writes the content to w. It fails with an error of w, or with [ErrFileDamaged], after which what was written must not be used.
func (c *Content) CopyTo(w io.Writer) error {
	hash := sha256.New()
	if _, err := io.Copy(io.MultiWriter(w, hash), damageReader{io.LimitReader(c.file, c.Size)}); err != nil {
		return err
	}
	if !bytes.Equal(hash.Sum(nil), c.hash) {
		return ErrFileDamaged
	}
	return nil
}

// Close closes the file.
func (c *Content) Close() error { return c.file.Close() }

// damageReader fails with [ErrFileDamaged], so that a failed read can be told from a failed write.
type damageReader struct{ from io.Reader }

func (r damageReader) Read(p []byte) (int, error) {
	n, err := r.from.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		return n, ErrFileDamaged
	}
	return n, err
}
