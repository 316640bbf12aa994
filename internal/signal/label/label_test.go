package label

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestFind(t *testing.T) {
	root := t.TempDir()
	home := Home{Dir: filepath.Join(root, "ours"), SignalToolsDir: filepath.Join(root, "theirs")}
	want := func(name, want string) {
		t.Helper()
		l, err := home.Find(name)
		got, _ := filepath.Rel(root, l.Dir)
		if refusal, ok := fault.As(err); ok {
			got = string(refusal.Code)
		}
		if got != want {
			t.Errorf("%q: got %s (%v), want %s", name, got, err, want)
		}
	}
	want("", "not_found")
	for _, dir := range []string{"theirs/default", "theirs/grants", "ours/hub.db.bell", "ours/daemon"} {
		write(t, filepath.Join(root, dir, "x"), "")
	}
	want("", "theirs/default")
	write(t, filepath.Join(root, "ours/default/x"), "")
	want("", "ours/default")
	write(t, filepath.Join(root, "theirs/work/x"), "")
	want("", "invalid_argument")
	want("work", "theirs/work")
	want("../theirs/work", "invalid_argument")
	want("home", "not_found")
	want("daemon", "not_found")
	home.Daemon = &Daemon{}
	want("", "ours/daemon")
}

func TestLink(t *testing.T) {
	l := Label{Dir: t.TempDir()}
	want := func(want LinkState) {
		t.Helper()
		if link, err := l.Link(); link.State != want {
			t.Errorf("got %+v, %v, want %s", link, err, want)
		}
	}
	want(NotLinked)
	write(t, l.ConfigDir()+"/data/accounts.json", `{"accounts":[{"path":"1","number":"+15555550100","uuid":"u"}]}`)
	for keys, state := range map[string]LinkState{`{"registered":true}`: Linked, `{"registered":false}`: Unlinked, `{"regis`: Linked} {
		write(t, l.ConfigDir()+"/data/1", keys)
		want(state)
	}
}
