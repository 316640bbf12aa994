//go:build linux || darwin

package files

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

func TestASavedNameCanBeTypedAndHasAnExtension(t *testing.T) {
	for _, tt := range []struct{ name, declared, content, want string }{
		{"", "", testenv.ADTS, "file-1.aac"},
		{"", "audio/aac", testenv.ADTS, "file-1.aac"},
		{"", "audio/aac", testenv.MP4, "file-1.m4a"},
		{"", "audio/m4a", testenv.M4A, "file-1.m4a"},
		{"", "audio/x-m4a", testenv.M4A, "file-1.m4a"},
		{"", "image/jpg", testenv.JPEG, "file-1.jpg"},
		{"", "image/jpeg", testenv.HEIC, "file-1.heic"},
		{"", "application/octet-stream", testenv.MP4, "file-1.mp4"},
		{"", "text/csv", "one column", "file-1.csv"},
		{"image", "", testenv.JPEG, "image.jpg"},
		{"Makefile", "text/plain", "all:", "Makefile"},
		{"9.41\u202fAM.png", "", testenv.JPEG, "9.41 AM.png"},
		{"a\u00a0b\u200b\u3000c.txt\u00a0", "", "x", "a b c.txt"},
	} {
		p, store, _ := setUp(t)
		file := incoming(tt.name, []byte(tt.content))
		file.Type = tt.declared
		report, err := p.Save(t.Context(), store, []string{"a"}, []Incoming{file}, false)
		ok(t, err)
		if _, err := os.Stat(filepath.Join(report.Folder, tt.want)); err != nil {
			t.Errorf("%q as %q: got %+v, want %q", tt.name, tt.declared, report, tt.want)
		}
	}
}

func TestATargetNamesTheFileThatALookalikePathSends(t *testing.T) {
	p, store, work := setUp(t)
	onDisk := filepath.Join(work, "9.41\u202fAM.txt")
	ok(t, os.WriteFile(onDisk, []byte("a"), 0o600))
	request := Request{Files: []Named{{Path: filepath.Join(work, "9.41 AM.txt")}}}
	batch, err := p.Stage(t.Context(), store, request)
	ok(t, err)
	defer batch.Close()
	if target := p.RealPaths(request)[0]; target != onDisk || batch.Files[0].Path != onDisk {
		t.Errorf("the target is %+q, and %+q is sent", target, batch.Files[0].Path)
	}
}
