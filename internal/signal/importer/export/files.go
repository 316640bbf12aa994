package export

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"

	"github.com/wigwag-mcp/wigwag/internal/files/nofollow"
	"github.com/wigwag-mcp/wigwag/internal/signal/files"
)

// MaxFileBytes is above the largest file that Signal's apps send.
const MaxFileBytes = 516 << 20

var (
	// ErrFileMissing is for a file that was not exported.
	ErrFileMissing = errors.New("the file is not in the export")
	// ErrFileDamaged is for a file that is not the one that its message names.
	ErrFileDamaged = errors.New("the file is damaged")
)

// UnreadableError is for a file that may well be in the export, and could not be read.
type UnreadableError struct {
	// Path is that of the file in the export, or of the folder that could not be listed.
	Path  string
	Cause error
}

func (e UnreadableError) Error() string { return fmt.Sprintf("%q: %v", e.Path, e.Cause) }

// File is a file that a message refers to.
type File struct {
	// ID is the [mirror.File]'s. It depends on the content alone, so that two messages share one copy.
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

// FileReader is an open file of an export.
type FileReader struct {
	Size int64
	path string
	file fs.File
	hash []byte
}

// OpenFile fails with [ErrFileMissing], [ErrFileDamaged] or an [UnreadableError].
func (e *Export) OpenFile(f File) (*FileReader, error) {
	if e.files == nil {
		e.files = listFiles(e.tree, path.Join(path.Dir(e.main), "files"))
	}
	candidates, err := e.files.find(f.name)
	if err != nil {
		return nil, err
	}
	if len(candidates) == 1 {
		return e.openCandidate(candidates[0], f.hash) // Its hash is checked while it is copied.
	}
	failure := ErrFileDamaged
	for _, candidate := range candidates {
		err := e.checkCandidate(candidate, f.hash)
		if err == nil {
			return e.openCandidate(candidate, f.hash)
		}
		if !errors.Is(err, ErrFileDamaged) {
			failure = err // This may be the right one.
		}
	}
	return nil, failure
}

func (e *Export) openCandidate(name string, hash []byte) (*FileReader, error) {
	file, size, err := e.openPlain(name)
	if err != nil {
		return nil, UnreadableError{name, nofollow.WithoutPath(err)}
	}
	if size > MaxFileBytes {
		_ = file.Close()
		return nil, UnreadableError{name, fmt.Errorf("it is over %d MiB", MaxFileBytes>>20)}
	}
	return &FileReader{Size: size, path: name, file: file, hash: hash}, nil
}

func (e *Export) checkCandidate(name string, hash []byte) error {
	reader, err := e.openCandidate(name, hash)
	if err != nil {
		return err
	}
	defer reader.Close()
	return reader.CopyTo(io.Discard)
}

// CopyTo writes the content to w. It fails with an error of w, with [ErrFileDamaged] or
// with an [UnreadableError], after which what was written must not be used.
func (r *FileReader) CopyTo(w io.Writer) error {
	hash := sha256.New()
	if _, err := io.Copy(io.MultiWriter(w, hash), markedReader{r.path, io.LimitReader(r.file, r.Size)}); err != nil {
		return err
	}
	if !bytes.Equal(hash.Sum(nil), r.hash) {
		return ErrFileDamaged
	}
	return nil
}

// Close closes the file.
func (r *FileReader) Close() error { return r.file.Close() }

// markedReader fails with this package's errors, so that a failed read can be told from a failed write.
type markedReader struct {
	path string
	from io.Reader
}

func (r markedReader) Read(p []byte) (int, error) {
	n, err := r.from.Read(p)
	if err == nil || errors.Is(err, io.EOF) {
		return n, err
	}
	if _, ofSystem := errors.AsType[*fs.PathError](err); ofSystem {
		return n, UnreadableError{r.path, nofollow.WithoutPath(err)}
	}
	return n, ErrFileDamaged // A zip's entry does not unpack.
}
