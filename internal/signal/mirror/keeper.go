package mirror

import (
	"context"
	"io/fs"
	"os"
	"runtime"
	"sync"
	"time"
)

// KeptOpenFor is how long a [Keeper] holds a mirror that nobody uses. It spans the pause between an
// agent's calls. It is no longer because an open file keeps its space on disk after `wigwag remove`.
const KeptOpenFor = 5 * time.Second

// A Keeper keeps the mirror of one read open for the next, since opening it and preparing
// its queries costs more than most reads. A kept mirror holds no lock and no transaction,
// so it is in the way of neither an upgrade nor a scrub.
//
// The zero value is ready, and safe for concurrent use.
type Keeper struct {
	mu sync.Mutex
	// idle has at most one mirror for each path. One that is in use is not in it.
	idle   map[string]*keptMirror
	closed bool
}

type keptMirror struct {
	*Mirror
	// file is the mirror's file as it was before it was opened, or nil if that is not known.
	file   fs.FileInfo
	expiry *time.Timer
}

// OpenExisting is the package's [OpenExisting]. Closing the mirror hands it back to k.
func (k *Keeper) OpenExisting(ctx context.Context, path string, options Options) (*Mirror, error) {
	// Windows deletes and replaces no file that is open.
	if runtime.GOOS == "windows" {
		return OpenExisting(ctx, path, options)
	}
	kept := k.take(path)
	file, _ := os.Stat(path) // Opening will say what is wrong.
	if kept != nil {
		if kept.resume(ctx, file) {
			kept.options = options.withDefaults()
			return kept.Mirror, nil
		}
		_ = kept.db.Close()
	}
	m, err := OpenExisting(ctx, path, options)
	if err != nil {
		return nil, err
	}
	m.close = func() error { return k.keep(path, &keptMirror{Mirror: m, file: file}) }
	return m, nil
}

// resume reports whether the mirror can be read again, now that its path leads to file.
func (m *keptMirror) resume(ctx context.Context, file fs.FileInfo) bool {
	// Commits go to the log, where SQLite sees them. A change to the file itself may be a checkpoint,
	// but may also be a restore, after which SQLite would go on reading the pages that it has cached.
	if !os.SameFile(file, m.file) {
		return false
	}
	if file.Size() != m.file.Size() || !file.ModTime().Equal(m.file.ModTime()) {
		return false
	}
	return m.db.Resume(ctx, schema()) == nil
}

// take removes the idle mirror of a path from k and returns it, or nil.
func (k *Keeper) take(path string) *keptMirror {
	k.mu.Lock()
	defer k.mu.Unlock()
	kept := k.idle[path]
	if kept != nil {
		kept.expiry.Stop()
		delete(k.idle, path)
	}
	return kept
}

// keep closes m after [KeptOpenFor], or at once if k has no place for it.
func (k *Keeper) keep(path string, m *keptMirror) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.closed || k.idle[path] != nil {
		return m.db.Close()
	}
	if err := m.db.Rest(context.Background()); err != nil {
		return m.db.Close()
	}
	if k.idle == nil {
		k.idle = map[string]*keptMirror{}
	}
	k.idle[path] = m
	m.expiry = time.AfterFunc(KeptOpenFor, func() { k.expire(path, m) })
	return nil
}

func (k *Keeper) expire(path string, m *keptMirror) {
	k.mu.Lock()
	defer k.mu.Unlock()
	// A read may have taken it just as its time ran out.
	if k.idle[path] == m {
		delete(k.idle, path)
		_ = m.db.Close()
	}
}

// Close closes the idle mirrors. Those in use are closed when they come back.
func (k *Keeper) Close() {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.closed = true
	for _, m := range k.idle {
		m.expiry.Stop()
		_ = m.db.Close()
	}
	clear(k.idle)
}
