//go:build linux || darwin

package source

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/nofollow"
)

func homeWith(t *testing.T, names ...string) string {
	home := nofollow.RealPath(t.TempDir())
	for _, name := range names {
		path := filepath.Join(home, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(name), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return home
}

func TestAPathIsFoundAsItIsTyped(t *testing.T) {
	const project = "my\u00a0work/"
	for typed, onDisk := range map[string]string{
		"Screenshot at 9.41.00 AM.png": "Screenshot at 9.41.00\u202fAM.png",
		"a b/c d.txt":                  "a\u00a0b/c\u2009d.txt",
		"a\u202fb.txt":                 "a b.txt",
		"café.txt":                     "cafe\u0301.txt",
		"\u1112\u1161\u11ab.txt":       "한.txt",
		"../my work/a.txt":             "a.txt",
	} {
		home := homeWith(t, project+onDisk)
		located, err := Rules{Home: home}.Locate(filepath.Join(home, project), typed)
		if err != nil {
			t.Fatalf("%+q: %v", typed, err)
		}
		if content, _ := os.ReadFile(located.Path()); string(content) != project+onDisk {
			t.Errorf("%+q led to %+q", typed, located.Path())
		}
	}
}

func TestALookalikeIsJudgedLikeAnyFile(t *testing.T) {
	home := homeWith(t, "work/two\u00a0a", "work/two\u202fa", "work/.ssh/a\u00a0b", "work/state/a\u00a0b", "out\u00a0side", "work/x y", "work/x\u00a0y")
	work := filepath.Join(home, "work")
	if err := os.Symlink("../out\u00a0side", filepath.Join(work, "a\u00a0link")); err != nil {
		t.Fatal(err)
	}
	rules := Rules{Home: home, Private: []string{filepath.Join(work, "state")}}
	for typed, want := range map[string]string{
		"two a": `two\u202fa`, ".ssh/a b": "keys and private data",
		"../out side": "Give its absolute path", "a link": "Give its absolute path", "state/a b": "Give its absolute path",
	} {
		if _, err := rules.Locate(work, typed); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", typed, err, want)
		}
	}
	if exact, err := rules.Locate(work, "x y"); err != nil || exact.Name() != "x y" {
		t.Errorf("got %+q, %v", exact.Name(), err)
	}
}

func TestARefusalNamesTheAllowedFolders(t *testing.T) {
	home := homeWith(t, "work/a", "reports/a", "outside")
	work, reports := filepath.Join(home, "work"), filepath.Join(home, "reports")
	for _, tt := range []struct {
		workDir  string
		sendDirs []string
		want     string
	}{
		{work, nil, strconv.Quote(work)},
		{work, []string{reports}, strconv.Quote(reports) + ", " + strconv.Quote(work)},
		{home, []string{reports}, strconv.Quote(reports)},
		{home, nil, "there are none"},
	} {
		_, err := Rules{Home: home, SendDirs: tt.sendDirs}.Locate(tt.workDir, filepath.Join(home, "outside"))
		if !fault.Is(err, fault.Forbidden) || !strings.Contains(err.Error(), ": "+tt.want+".") {
			t.Errorf("got %v, want %s", err, tt.want)
		}
	}
}
