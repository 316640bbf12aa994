//go:build unix

package received

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// An echoHub has a file for each id, which is also its content.
type echoHub struct{}

func (echoHub) Download(_ context.Context, fileID string) (io.ReadCloser, error) {
	return io.NopCloser(strings.NewReader(fileID)), nil
}

var note = attachment.File{ID: "abc", Name: "note.txt", Size: 3}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func TestNothingIsSavedThroughWhatWasPlanted(t *testing.T) {
	for name, plant := range map[string]func(folder, target string) error{
		"a link to a folder of the project": func(folder, _ string) error { return os.Symlink(".", folder) },
		"a link for the rules": func(folder, target string) error {
			_ = os.Mkdir(folder, 0o700)
			return os.Symlink(target, filepath.Join(folder, ignoreName))
		},
		"other rules": func(folder, _ string) error {
			_ = os.Mkdir(folder, 0o700)
			return os.WriteFile(filepath.Join(folder, ignoreName), []byte(ignoreRules+"!*.txt\n"), 0o600)
		},
	} {
		t.Run(name, func(t *testing.T) {
			workDir := t.TempDir()
			testenv.Check(t, plant(filepath.Join(workDir, FolderName), "../target"))
			if _, err := Save(t.Context(), echoHub{}, workDir, note); !fault.Is(err, fault.Forbidden) {
				t.Errorf("got %v", err)
			}
			if entries := testenv.Must(os.ReadDir(workDir)); len(entries) != 1 {
				t.Errorf("the project has %v", entries)
			}
		})
	}
}

func TestASweepTakesOnlyOldCopiesAndThenTheirFolder(t *testing.T) {
	workDir := t.TempDir()
	folder := filepath.Join(workDir, FolderName)
	save := func() string { return testenv.Must(Save(t.Context(), echoHub{}, workDir, note)).Path }
	age := func(path string) {
		longAgo := time.Now().Add(-KeptFor - time.Minute)
		testenv.Check(t, os.Chtimes(path, longAgo, longAgo))
	}
	old, recent, others := save(), save(), filepath.Join(folder, "mine.txt")
	testenv.Check(t, os.WriteFile(others, nil, 0o600))
	age(old)
	age(others)
	sweep(workDir)
	for path, want := range map[string]bool{old: false, recent: true, others: true, filepath.Join(folder, ignoreName): true} {
		if exists(path) != want {
			t.Errorf("%s exists: %v", path, !want)
		}
	}

	age(recent)
	testenv.Check(t, os.Remove(others))
	sweep(workDir)
	if exists(folder) {
		t.Error("the empty folder stays")
	}
}
