package files

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/inspect"
	"github.com/wigwag-mcp/wigwag/internal/files/nofollow"
	"github.com/wigwag-mcp/wigwag/internal/files/source"
)

// This file prepares the files that an agent sends: it copies them and checks the copies.

const (
	// MaxSent is how many files one send takes.
	MaxSent      = 10
	maxSentBytes = 100 << 20
	maxPathBytes = 4096
)

// Request is the files that an agent wants to send.
type Request struct {
	WorkDir string
	Files   []Named
}

// Named is a file as an agent named it. SHA256, if set, is what it must hash to.
type Named struct{ Path, SHA256 string }

// Clean returns r with absolute paths and lower-case hashes, or why it is malformed.
func (r Request) Clean() (Request, error) {
	if len(r.Files) == 0 || len(r.Files) > MaxSent {
		return r, fault.Invalid("files takes 1 to %d files. Send more in further messages, or as a zip.", MaxSent)
	}
	r.Files = slices.Clone(r.Files)
	for i, file := range r.Files {
		if strings.TrimSpace(file.Path) == "" || len(file.Path) > maxPathBytes || strings.ContainsRune(file.Path, 0) {
			return r, fault.Invalid("files[%d].path must be a file's path, of up to %d bytes.", i, maxPathBytes)
		}
		file.Path = source.Absolute(r.WorkDir, file.Path)
		file.SHA256 = strings.ToLower(strings.TrimSpace(file.SHA256))
		if file.SHA256 != "" && !isSHA256(file.SHA256) {
			return r, fault.Invalid("files[%d].sha256 must be 64 hex digits. Leave it out to send the file as it is now.", i)
		}
		r.Files[i] = file
	}
	return r, nil
}

func isSHA256(digits string) bool {
	sum, err := hex.DecodeString(digits)
	if err != nil {
		return false
	}
	return len(sum) == sha256.Size
}

// Checked is a file that may be sent.
type Checked struct {
	// Path is the real path of the original.
	Path, Name, Type string
	Size             int64
	SHA256           string
}

// Batch is the checked copies of one send's files.
type Batch struct {
	Files []Checked
	// Copies are those of Files, in order, and open until [Batch.Close].
	Copies  []*os.File
	scratch *scratchFolder
}

// Stage copies a clean request's files into the outbox and checks the copies. All pass, or nothing is left.
func (p Places) Stage(ctx context.Context, store Store, r Request) (*Batch, error) {
	if err := checkSystem(); err != nil {
		return nil, err
	}
	sources, err := p.locateAll(r)
	if err != nil {
		return nil, err
	}
	scratch, err := store.newScratch()
	if err != nil {
		return nil, errNotStaged(err)
	}
	batch := &Batch{scratch: scratch}
	for i, located := range sources {
		if err := batch.add(ctx, located, r.Files[i].SHA256); err != nil {
			batch.Close()
			return nil, errNotStaged(err)
		}
	}
	return batch, nil
}

// errNotStaged explains a disk error. A refusal passes through.
func errNotStaged(err error) error {
	if _, shown := fault.As(err); shown {
		return err
	}
	return fault.New(fault.Internal, "Nothing was sent, as the files could not be copied and checked: %v. Try again, if the disk has room.", nofollow.WithoutPath(err))
}

// locateAll judges the places of all the files, and their total size, before any is read.
func (p Places) locateAll(r Request) ([]source.File, error) {
	var paths []string
	for _, file := range r.Files {
		paths = append(paths, file.Path)
	}
	sources, err := p.Rules().LocateAll(r.WorkDir, paths)
	if err != nil {
		return nil, err
	}
	var totalBytes int64
	for _, located := range sources {
		totalBytes += located.Size()
		if totalBytes > maxSentBytes {
			return nil, fault.Invalid("The files come to over %d MiB. Send fewer or smaller ones.", maxSentBytes>>20)
		}
	}
	return sources, nil
}

// RealPaths returns the real path of each of a clean request's files, whether or not it may be sent.
func (p Places) RealPaths(r Request) (paths []string) {
	for _, f := range r.Files {
		path, err := p.Rules().Meant(r.WorkDir, f.Path)
		if err != nil {
			path = f.Path // It is ambiguous, and so will not be sent.
		}
		paths = append(paths, nofollow.RealPath(path))
	}
	return paths
}

// add copies a file into the batch, and checks the copy. Unless wantSHA256 is empty, the copy must have that hash.
func (b *Batch) add(ctx context.Context, located source.File, wantSHA256 string) error {
	name := located.Name()
	copied, err := b.scratch.copyIn(ctx, len(b.Copies), name, located.Size(), located.CopyTo)
	if err != nil {
		return err
	}
	b.Copies = append(b.Copies, copied.File)

	file := inspect.File{Name: name, Data: copied, Size: copied.size}
	if _, err := inspect.ForSending(ctx, file); err != nil {
		return err
	}
	// The hash is compared only after the search for secrets. Otherwise the
	// kind of refusal would tell an agent whether it had guessed a secret file's content.
	if wantSHA256 != "" && wantSHA256 != copied.sha256 {
		return fault.New(fault.Stale, "%q does not have that sha256, so nothing was sent. Look at the file again.", located.Path())
	}
	mediaType, err := inspect.MediaType(file)
	if err != nil {
		return err
	}
	b.Files = append(b.Files, Checked{Path: located.Path(), Name: name, Type: mediaType, Size: copied.size, SHA256: copied.sha256})
	return nil
}

// Keep moves one copy among the account's attachments, so that a file that was sent
// can be saved like one that was received. It returns its id, or "" if it could not be kept.
func (b *Batch) Keep(index int) string {
	copied := b.Copies[index]
	_ = copied.Close()
	attachments := b.scratch.store.Attachments
	if err := os.MkdirAll(attachments, 0o700); err != nil {
		return ""
	}
	id := b.scratch.keptID(index)
	if err := os.Rename(copied.Name(), filepath.Join(attachments, id)); err != nil {
		return ""
	}
	return id
}

// Forget removes what [Batch.Keep] kept.
func (b *Batch) Forget() { b.scratch.removeKept() }

// Close removes the copies from the outbox.
func (b *Batch) Close() {
	for _, copied := range b.Copies {
		_ = copied.Close()
	}
	b.scratch.remove()
}
