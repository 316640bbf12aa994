package files

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/inspect"
)

const (
	// MaxSent is how many files one message takes.
	MaxSent      = 10
	maxSentBytes = 100 << 20
	maxPath      = 4096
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
	for i := range r.Files {
		f := &r.Files[i]
		if strings.TrimSpace(f.Path) == "" || len(f.Path) > maxPath || strings.ContainsRune(f.Path, 0) {
			return r, fault.Invalid("files[%d].path must be a file's path, of up to %d bytes.", i, maxPath)
		}
		if !filepath.IsAbs(f.Path) {
			f.Path = r.WorkDir + string(filepath.Separator) + f.Path // Join would drop a link that .. follows
		}
		f.SHA256 = strings.ToLower(strings.TrimSpace(f.SHA256))
		if sum, err := hex.DecodeString(f.SHA256); f.SHA256 != "" && (err != nil || len(sum) != sha256.Size) {
			return r, fault.Invalid("files[%d].sha256 must be 64 hex digits. Leave it out to send the file as it is now.", i)
		}
	}
	return r, nil
}

// Checked is a file that may be sent.
type Checked struct {
	// Path is the real path of the original.
	Path, Name, Type string
	Size             int64
	SHA256           string
}

// Batch is the checked copies of one message's files.
type Batch struct {
	Files []Checked
	// Copies are those of Files, in order, and open until [Batch.Close].
	Copies  []*os.File
	scratch *scratch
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
	b := new(Batch)
	if b.scratch, err = store.newScratch(); err != nil {
		return nil, errNotStaged(err)
	}
	for i, s := range sources {
		if err := b.add(ctx, s, r.Files[i].SHA256); err != nil {
			b.Close()
			return nil, errNotStaged(err)
		}
	}
	return b, nil
}

func errNotStaged(err error) error {
	if _, shown := fault.As(err); shown {
		return err
	}
	return fault.New(fault.Internal, "Nothing was sent, as the files could not be copied and checked: %v. Try again, if the disk has room.", cause(err))
}

func (p Places) locateAll(r Request) (sources []source, _ error) {
	var total int64
	for _, f := range r.Files {
		s, err := p.locate(r.WorkDir, f.Path)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(sources, func(earlier source) bool { return os.SameFile(earlier.info, s.info) }) {
			return nil, fault.Invalid("%q is listed twice. List each file once.", s.path)
		}
		if total += s.info.Size(); total > maxSentBytes {
			return nil, fault.Invalid("The files come to over %d MiB. Send fewer or smaller ones.", maxSentBytes>>20)
		}
		sources = append(sources, s)
	}
	return sources, nil
}

// RealPaths returns the real path of each of a clean request's files, whether or not it may be sent.
func (r Request) RealPaths() (paths []string) {
	for _, f := range r.Files {
		paths = append(paths, realPath(f.Path))
	}
	return paths
}

func (b *Batch) add(ctx context.Context, s source, pinned string) error {
	original, err := s.open()
	if err != nil {
		return err
	}
	defer original.Close()
	name := filepath.Base(s.path)
	copied, err := b.scratch.copyIn(ctx, len(b.Copies), name, s.info.Size(), func(w io.Writer) error {
		if _, err := io.Copy(w, original); errors.Is(err, errTooLarge) {
			return s.errSwapped()
		} else if err != nil {
			return err
		}
		return s.checkUnchanged(original)
	})
	if err != nil {
		return err
	}
	b.Copies = append(b.Copies, copied.File)

	file := inspect.File{Name: name, Data: copied, Size: copied.size}
	if _, err := inspect.ForSending(ctx, file); err != nil {
		return err
	}
	// Only now, or the answer would confirm a guess at a secret's hash.
	if pinned != "" && pinned != copied.sha256 {
		return fault.New(fault.Stale, "%q does not have that sha256, so nothing was sent. Look at the file again.", s.path)
	}
	mediaType, err := inspect.MediaType(file)
	b.Files = append(b.Files, Checked{s.path, name, mediaType, copied.size, copied.sha256})
	return err
}

// Keep moves the copies among the attachments, so that they can be saved again.
// It returns their ids, with "" for one that could not be kept.
func (b *Batch) Keep() []string {
	ids := make([]string, len(b.Copies))
	dir := b.scratch.store.Attachments
	for i, copied := range b.Copies {
		_ = copied.Close()
		if id := b.scratch.keptID(i); os.MkdirAll(dir, 0o700) == nil && os.Rename(copied.Name(), filepath.Join(dir, id)) == nil {
			ids[i] = id
		}
	}
	return ids
}

// Forget removes what [Batch.Keep] kept.
func (b *Batch) Forget() { b.scratch.forget() }

// Close removes the copies from the outbox.
func (b *Batch) Close() {
	for _, copied := range b.Copies {
		_ = copied.Close()
	}
	b.scratch.remove()
}
