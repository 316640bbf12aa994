//go:build linux || darwin

package source

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/nofollow"
)

func TestAFileSwappedAfterTheCheckIsStale(t *testing.T) {
	for name, swap := range map[string]func(path, other string) error{
		"another file": func(path, other string) error { return os.Rename(other, path) },
		"a link":       func(path, other string) error { _ = os.Remove(path); return os.Symlink(other, path) },
		"a hard link":  func(path, other string) error { _ = os.Remove(path); return os.Link(other, path) },
		"a pipe":       func(path, _ string) error { _ = os.Remove(path); return unix.Mkfifo(path, 0o600) },
		"more text":    func(path, _ string) error { return os.WriteFile(path, []byte("longer now"), 0o600) },
		"its folder": func(path, _ string) error {
			dir := filepath.Dir(path)
			_ = os.Rename(dir, filepath.Join(dir, "../.ssh"))
			return os.Symlink(".ssh", dir)
		},
	} {
		t.Run(name, func(t *testing.T) {
			home := nofollow.RealPath(t.TempDir())
			work := filepath.Join(home, "work")
			path, other := filepath.Join(work, "docs/a.txt"), filepath.Join(home, "other.txt")
			if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte("fine"), 0o600), os.WriteFile(other, []byte("mine"), 0o600)); err != nil {
				t.Fatal(err)
			}
			located, err := Rules{Home: home}.Locate(work, path)
			if err := errors.Join(err, swap(path, other)); err != nil {
				t.Fatal(err)
			}
			if err := located.CopyTo(io.Discard); !fault.Is(err, fault.Stale) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestAProgramInTheProjectIsNamedAsTheCause(t *testing.T) {
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	project := filepath.Dir(program)
	rules := Rules{Home: t.TempDir(), Private: []string{project}}
	if _, err := rules.Locate(project, program); !fault.Is(err, fault.Forbidden) || !strings.Contains(err.Error(), "move the program") {
		t.Errorf("got %v", err)
	}
}
