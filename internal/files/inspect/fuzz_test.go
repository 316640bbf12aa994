package inspect

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

// target makes a folder for all inputs. Its check wants nothing beside or above it, and empties it.
func target(f *testing.F) (dir string, wantNothingOutside func(*testing.T)) {
	top := f.TempDir()
	dir = filepath.Join(top, "a", "b")
	must(0, os.MkdirAll(dir, 0o700))
	return dir, func(t *testing.T) {
		for _, entry := range must(os.ReadDir(dir)) {
			must(0, os.RemoveAll(filepath.Join(dir, entry.Name())))
		}
		if len(must(os.ReadDir(top))) != 1 || len(must(os.ReadDir(filepath.Dir(dir)))) != 1 {
			t.Error("something was written outside the folder")
		}
	}
}

// FuzzUnpack needs -fuzzminimizetime 0, or the time goes on shrinking each new archive.
func FuzzUnpack(f *testing.F) {
	for _, data := range realArchives() {
		f.Add([]byte(data))
	}
	for _, tt := range refusedArchives() {
		if len(tt.data) < 4096 {
			f.Add([]byte(tt.data))
		}
	}
	dir, wantNothingOutside := target(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		defer wantNothingOutside(t)
		root := must(os.OpenRoot(dir))
		defer root.Close()
		archive, err := Unpack(t.Context(), file("a", string(data)), root)
		if err == nil {
			wantUnpacked(t, dir, archive)
		} else if !fault.Is(err, fault.Forbidden) || len(must(os.ReadDir(dir))) > 0 {
			t.Errorf("want a refusal that leaves nothing, got %v", err)
		}
		for _, name := range []string{"a", "a.docx"} {
			if _, err := ForSending(t.Context(), file(name, string(data))); err != nil && !fault.Is(err, fault.Forbidden) {
				t.Errorf("sending %s: %v", name, err)
			}
		}
	})
}

func FuzzSafeName(f *testing.F) {
	for _, name := range []string{
		"", "..", "../a", "/a", "a\x00\xff", "nul", " ", "con" + strings.Repeat(" ", 300) + "x.txt", strings.Repeat("é.", 200),
	} {
		f.Add(name, "image/png")
	}
	dir, wantNothingOutside := target(f)
	f.Fuzz(func(t *testing.T, name, mimeType string) {
		defer wantNothingOutside(t)
		safe := SafeName(name, mimeType, 1)
		if again := SafeName(safe, mimeType, 1); again != safe {
			t.Errorf("%q changes again, to %q", safe, again)
		}
		for _, name := range []string{safe, Numbered(safe, 12), WithSuffix(safe, ".unpacked")} {
			if name != filepath.Base(name) || name[0] == '.' || len(name) > maxNameBytes ||
				!utf8.ValidString(name) || strings.ContainsFunc(name, isControl) {
				t.Fatalf("%q is not safe", name)
			}
			must(0, os.WriteFile(filepath.Join(dir, name), nil, 0o600))
		}
	})
}
