//go:build linux || darwin

package files

import (
	"archive/zip"
	"bytes"
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/wigwag-mcp/wigwag/internal/files/inspect"
	"github.com/wigwag-mcp/wigwag/internal/files/nofollow"
)

func ok(t testing.TB, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func setUp(t testing.TB) (p Places, s Store, work string) {
	home := nofollow.RealPath(t.TempDir())
	work = filepath.Join(home, "work")
	ok(t, os.Mkdir(work, 0o700))
	return Places{Home: home, SendDirs: []string{work}, DownloadDir: filepath.Join(home, "down")},
		Store{filepath.Join(home, "outbox"), filepath.Join(home, "attachments")}, work
}

func TestASweepTakesOnlyWhatACrashLeft(t *testing.T) {
	p, store, work := setUp(t)
	path := filepath.Join(work, "a.txt")
	ok(t, os.WriteFile(path, []byte("a"), 0o600))
	stage := func() *Batch {
		b, err := p.Stage(t.Context(), store, Request{Files: []Named{{Path: path}}})
		ok(t, err)
		t.Cleanup(b.Close)
		return b
	}
	waiting, crashed, recent := stage(), stage(), stage()
	kept := filepath.Join(store.Attachments, crashed.Keep(0))
	_, err := os.Stat(kept)
	old := time.Now().Add(-time.Hour)
	ok(t, err, crashed.scratch.lock.Close(), recent.scratch.lock.Close(), os.Chtimes(waiting.scratch.dir, old, old), os.Chtimes(crashed.scratch.dir, old, old))
	store.Sweep()
	for path, want := range map[string]bool{waiting.Copies[0].Name(): true, recent.Copies[0].Name(): true, crashed.scratch.dir: false, kept: false} {
		if _, err := os.Stat(path); (err == nil) != want {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func zipOf(t testing.TB, content string, copies int) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	entry, err := w.CreateHeader(&zip.FileHeader{Name: "docs/a.txt"})
	for range copies {
		_, _ = io.WriteString(entry, content)
	}
	ok(t, err, w.Close())
	return out.Bytes()
}

func incoming(name string, data []byte) Incoming {
	return Incoming{Name: name, Fetch: func(w io.Writer) error { _, err := w.Write(data); return err }}
}

// cancelOnPart is cancelled once a part with this content exists.
type cancelOnPart struct {
	context.Context
	pattern string
}

func (c cancelOnPart) Err() error {
	if found, _ := filepath.Glob(c.pattern); len(found) > 0 {
		return context.Canceled
	}
	return nil
}

func TestAnUnpackThatStopsHalfwayLeavesNothing(t *testing.T) {
	p, _, _ := setUp(t)
	f, err := p.findFolder([]string{"m"})
	ok(t, err, f.create())
	defer f.close()
	data := zipOf(t, "a", 1<<20)
	_, err = f.unpack(cancelOnPart{t.Context(), f.pathOf(partPrefix + "*/docs")}, "a.unpacked", inspect.File{Name: "a.zip", Data: bytes.NewReader(data), Size: int64(len(data))})
	if left, _ := os.ReadDir(f.path); err == nil || len(left) > 0 {
		t.Errorf("%v, and left %v", err, left)
	}
}

func TestEverythingSavedIsMarked(t *testing.T) {
	const mark = "user.wigwag-test"
	p, store, work := setUp(t)
	if err := unix.Setxattr(work, mark, []byte("x"), 0); err != nil {
		t.Skip("the temporary folder has no extended attributes")
	}
	f, err := p.findFolder([]string{"m"})
	ok(t, err)
	defer f.close()
	scratch, err := store.newScratch()
	ok(t, err)
	defer scratch.remove()
	f.quarantineAttribute = mark
	s := saver{folder: f, scratch: scratch, unpack: true}
	ok(t, s.save(t.Context(), 0, "a.zip", incoming("a.zip", zipOf(t, "a", 1))), f.quarantineErr)
	var marked int
	ok(t, filepath.WalkDir(f.path, func(path string, _ fs.DirEntry, _ error) error {
		marked++
		_, err := unix.Getxattr(path, mark, nil)
		return err
	}))
	if marked != 5 {
		t.Errorf("%d files and folders are marked", marked)
	}
}

func TestASaveStopsAtItsLimitOrWhenCancelled(t *testing.T) {
	p, store, _ := setUp(t)
	many := make([]Incoming, maxSaved+5)
	for i := range many {
		many[i] = incoming("a.txt", []byte("a"))
	}
	if r, err := p.Save(t.Context(), store, []string{"m"}, many, false); err != nil || len(r.Saved) != maxSaved || len(r.Refused) != 1 {
		t.Errorf("%+v, %v", r, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	many[1].Fetch = func(io.Writer) error { cancel(); return ctx.Err() }
	if r, err := p.Save(ctx, store, []string{"m"}, many, false); err != nil || len(r.Saved) != 1 || r.Failed["cancelled"] == nil {
		t.Errorf("%+v, %v", r, err)
	}
}

var mebibyte = strings.Repeat("a line of text.\n", 1<<16)

// In both benchmarks, B/op counts all that is allocated, so it bounds the memory used.
func BenchmarkStage100MiB(b *testing.B) {
	p, store, work := setUp(b)
	path := filepath.Join(work, "a.txt")
	ok(b, os.WriteFile(path, bytes.Repeat([]byte(mebibyte), 100), 0o600))
	b.ReportAllocs()
	for b.Loop() {
		batch, err := p.Stage(b.Context(), store, Request{Files: []Named{{Path: path}}})
		ok(b, err)
		batch.Close()
	}
}

func BenchmarkSaveAndUnpack100MiB(b *testing.B) {
	p, store, _ := setUp(b)
	archive := []Incoming{incoming("a.zip", zipOf(b, mebibyte, 100))}
	b.ReportAllocs()
	for b.Loop() {
		r, err := p.Save(b.Context(), store, []string{"m"}, archive, true)
		if err != nil || len(r.Saved) != 1 || r.Saved[0].Unpacked == "" {
			b.Fatal(r, err)
		}
		ok(b, os.RemoveAll(r.Folder))
	}
}
