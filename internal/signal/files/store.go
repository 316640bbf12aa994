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
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/wigwag-mcp/wigwag/internal/signal/label"
)

const (
	// keptPrefix starts the id of a file that wigwag sent.
	keptPrefix = "wigwag-sent-"
	// abandonedAfter is the age at which a leftover is removed. A younger folder
	// may not be locked yet, or signal-cli may still be reading from it.
	abandonedAfter = 10 * time.Minute
	lockName       = "lock"
)

// Store is an account's private folders.
type Store struct {
	// Outbox holds copies while they are checked and used. Attachments holds the files of messages, by id.
	Outbox, Attachments string
}

// StoreOf returns the private folders of l.
func StoreOf(l label.Label) Store {
	return Store{Outbox: l.OutboxDir(), Attachments: l.AttachmentsDir()}
}

// Sweep removes the copies that a crash left behind. What it cannot remove waits for the next sweep.
func (s Store) Sweep() {
	entries, _ := os.ReadDir(s.Outbox)
	for _, entry := range entries {
		if !entry.IsDir() || !isAbandoned(entry) {
			continue
		}
		left := s.scratchAt(entry.Name())
		if free, _ := left.lock.TryLock(); free {
			// The crash may have come before the mirror learnt of the kept copies, and then nothing would remove them.
			left.removeKept()
			left.remove()
		}
	}
}

func isAbandoned(entry fs.DirEntry) bool {
	info, err := entry.Info()
	if err != nil {
		return false
	}
	return time.Since(info.ModTime()) > abandonedAfter
}

// scratchFolder is one call's folder in the outbox, locked for as long as the call lives.
type scratchFolder struct {
	store     Store
	name, dir string
	lock      *flock.Flock
}

func (s Store) scratchAt(name string) *scratchFolder {
	dir := filepath.Join(s.Outbox, name)
	return &scratchFolder{store: s, name: name, dir: dir, lock: flock.New(filepath.Join(dir, lockName))}
}

// newScratch makes and locks a folder with a random name.
func (s Store) newScratch() (*scratchFolder, error) {
	s.Sweep()
	var random [16]byte
	rand.Read(random[:])
	made := s.scratchAt(hex.EncodeToString(random[:]))
	if err := os.MkdirAll(made.dir, 0o700); err != nil {
		return nil, err
	}
	if err := made.lock.Lock(); err != nil {
		made.remove()
		return nil, err
	}
	return made, nil
}

func (s *scratchFolder) remove() {
	_ = s.lock.Close()
	_ = os.RemoveAll(s.dir) // If this fails, a sweep tries again.
}

// keptID is the attachment id under which this folder's copy with that index is kept once it is sent.
func (s *scratchFolder) keptID(index int) string {
	return keptPrefix + s.name + "-" + strconv.Itoa(index)
}

// removeKept removes the copies that were kept from this folder.
func (s *scratchFolder) removeKept() {
	for index := range MaxSent {
		_ = os.Remove(filepath.Join(s.store.Attachments, s.keptID(index)))
	}
}

// privateCopy is an open file in a scratch folder, where no agent can change it.
type privateCopy struct {
	*os.File
	size   int64
	sha256 string
}

var errTooLarge = errors.New("too large")

// copyIn stores what fill writes, and fails with [errTooLarge] past limit bytes.
// The copy has the file's own name, since signal-cli sends that along. Two files
// may have the same name, so each gets a subfolder, named by its index.
func (s *scratchFolder) copyIn(ctx context.Context, index int, name string, limit int64, fill func(io.Writer) error) (privateCopy, error) {
	dir := filepath.Join(s.dir, strconv.Itoa(index))
	if err := os.Mkdir(dir, 0o700); err != nil {
		return privateCopy{}, err
	}
	file, err := os.OpenFile(filepath.Join(dir, name), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return privateCopy{}, err
	}
	hash := sha256.New()
	writer := &limitedWriter{ctx: ctx, to: io.MultiWriter(file, hash), room: limit}
	if err := fill(writer); err != nil {
		_ = file.Close()
		return privateCopy{}, err
	}
	return privateCopy{File: file, size: limit - writer.room, sha256: hex.EncodeToString(hash.Sum(nil))}, nil
}

// limitedWriter fails once its room is used up or its context ends.
type limitedWriter struct {
	ctx  context.Context
	to   io.Writer
	room int64
}

func (w *limitedWriter) Write(p []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	w.room -= int64(len(p))
	if w.room < 0 {
		return 0, errTooLarge
	}
	return w.to.Write(p)
}

// IsKept reports whether id is that of a file that wigwag sent or imported, which no daemon has.
func IsKept(id string) bool {
	return strings.HasPrefix(id, keptPrefix) || strings.HasPrefix(id, ImportedPrefix)
}

// Copy writes the attachment with this id to w, or fails with [ErrMissing].
func (s Store) Copy(id string, w io.Writer) error {
	isPlainName := id == filepath.Base(id) && filepath.IsLocal(id) && id != "."
	if !isPlainName {
		return ErrMissing
	}
	file, err := os.OpenInRoot(s.Attachments, id)
	if errors.Is(err, os.ErrNotExist) {
		return ErrMissing
	}
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(w, file)
	return err
}
