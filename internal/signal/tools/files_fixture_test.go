package tools_test

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/signal/files"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
	"github.com/wigwag-mcp/wigwag/internal/signal/tools"
)

const (
	program    = "\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\x3e\x00"
	privateKey = "-----BEGIN OPENSSH " + "PRIVATE KEY-----\nnotreallyakey\n"
)

// disk is a fixture with a home folder. The agent works in its "work", and may also send from "shared".
type disk struct {
	*fixture
	home string
}

func newDisk(t *testing.T, settings ...func(*tools.Provider)) disk {
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	d := disk{home: home}
	d.fixture = newFixture(t, append([]func(*tools.Provider){func(p *tools.Provider) {
		p.Dir = d.at("work")
		p.Account.Places = files.Places{
			Home: home, SendDirs: []string{d.at("shared")}, DownloadDir: d.at("Downloads/wigwag"), Private: []string{p.Home.Dir, d.at("work/state")},
		}
	}}, settings...)...)
	d.ok(os.Mkdir(d.at("work"), 0o700))
	return d
}

func (d disk) at(name string) string { return filepath.Join(d.home, name) }

func (d disk) write(name, content string) string {
	d.t.Helper()
	d.ok(os.MkdirAll(filepath.Dir(d.at(name)), 0o700))
	d.ok(os.WriteFile(d.at(name), []byte(content), 0o600))
	return d.at(name)
}

// wantPrivate wants a file with this content that only the user can read, in such a folder.
func (d disk) wantPrivate(path, content string) {
	d.t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != content {
		d.t.Fatalf("%s has %.100q, %v", path, got, err)
	}
	for path, want := range map[string]fs.FileMode{path: 0o600, filepath.Dir(path): 0o700} {
		if info, err := os.Lstat(path); err != nil || info.Mode().Perm() != want {
			d.t.Errorf("%s is %v, %v", path, info, err)
		}
	}
}

func (d disk) wantEntries(dir string, n int) {
	d.t.Helper()
	if entries, _ := os.ReadDir(dir); len(entries) != n {
		d.t.Errorf("%s has %v, want %d entries", dir, entries, n)
	}
}

// receiveFiles downloads a message's files as signal-cli would. They are given as name, content, name….
func (d disk) receiveFiles(m fake.Message, namesAndContents ...string) string {
	d.t.Helper()
	d.ok(os.MkdirAll(d.label.AttachmentsDir(), 0o700))
	for i := 0; i < len(namesAndContents); i += 2 {
		content := []byte(namesAndContents[i+1])
		m = m.Attaching(namesAndContents[i], "application/octet-stream", content)
		d.ok(os.WriteFile(filepath.Join(d.label.AttachmentsDir(), m.Data().Attachments[i/2].ID), content, 0o600))
	}
	return d.receive(m)
}

func (d disk) folderOf(id string) string {
	return d.at(fmt.Sprintf("Downloads/wigwag/%s/%d-%s", d.label.Name, sentOf(id), id[:len(unknownUUID)]))
}

// useExistingDaemon makes the default label that of a daemon whose folder the tools do not know.
func (d disk) useExistingDaemon() {
	d.daemon = d.Serve(fake.Options{Mode: fake.OnStart})
	d.provider.Home.Daemon = d.daemon.Daemon()
	var err error
	d.label, err = d.provider.Home.Find(label.DaemonName)
	d.ok(err)
	d.ok(os.MkdirAll(d.label.Dir, 0o700))
	d.mirror = d.openMirror(d.label)
}

func hashOf(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }

func zipOf(namesAndContents ...string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for i := 0; i < len(namesAndContents); i += 2 {
		entry, _ := w.Create(namesAndContents[i])
		_, _ = entry.Write([]byte(namesAndContents[i+1]))
	}
	_ = w.Close()
	return out.String()
}
