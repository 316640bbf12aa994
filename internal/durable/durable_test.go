package durable

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantOnly fails unless path is the only entry of its folder.
func wantOnly(t *testing.T, path string) {
	t.Helper()
	names, err := fs.Glob(os.DirFS(filepath.Dir(path)), "*")
	check(t, err)
	if !slices.Equal(names, []string{filepath.Base(path)}) {
		t.Errorf("the folder holds %q", names)
	}
}

var writers = map[string]func(path string, content []byte, mode fs.FileMode) error{
	"WriteFile": WriteFile,
	"WriteFileVia": func(path string, content []byte, mode fs.FileMode) error {
		return WriteFileVia(path+".draft", path, content, mode)
	},
}

func TestAWriteReplacesContentAndMode(t *testing.T) {
	for name, write := range writers {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "file")
			check(t, write(path, []byte("a longer first text"), 0o666))
			check(t, write(path, []byte("second"), 0o640))

			content, err := os.ReadFile(path)
			check(t, err)
			if string(content) != "second" {
				t.Errorf("the file holds %q", content)
			}
			info, err := os.Stat(path)
			check(t, err)
			if runtime.GOOS != "windows" && info.Mode().Perm() != 0o640 {
				t.Errorf("the mode is %o", info.Mode().Perm())
			}
			wantOnly(t, path)
		})
	}
}

func TestAFailedWriteLeavesNoDraft(t *testing.T) {
	for name, write := range writers {
		t.Run(name, func(t *testing.T) {
			folder := filepath.Join(t.TempDir(), "folder")
			check(t, os.Mkdir(folder, 0o700))
			if err := write(folder, []byte("text"), 0o600); err == nil {
				t.Error("a folder was replaced by a file")
			}
			wantOnly(t, folder)
		})
	}
}

func TestALeftoverDraftIsReplacedAndNeverFollowed(t *testing.T) {
	other := filepath.Join(t.TempDir(), "other")
	check(t, os.WriteFile(other, []byte("untouched"), 0o600))
	path := filepath.Join(t.TempDir(), "file")
	if err := os.Symlink(other, path+".draft"); err != nil {
		t.Skip("needs symbolic links:", err)
	}

	check(t, WriteFileVia(path+".draft", path, []byte("new"), 0o600))
	content, err := os.ReadFile(other)
	check(t, err)
	if string(content) != "untouched" {
		t.Errorf("the file behind the draft holds %q", content)
	}
	wantOnly(t, path)
}

func TestAReaderSeesOneWholeWriteWhileOthersWrite(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows replaces no file that is open")
	}
	const size = 64 << 10
	path := filepath.Join(t.TempDir(), "file")
	var running sync.WaitGroup
	for _, letter := range []string{"a", "b", "c", "d"} {
		running.Go(func() {
			for range 5 {
				if err := WriteFile(path, []byte(strings.Repeat(letter, size)), 0o600); err != nil {
					t.Error(err)
				}
				content, _ := os.ReadFile(path)
				if len(content) != size || strings.Trim(string(content), string(content[:1])) != "" {
					t.Errorf("read %d bytes that are not one write", len(content))
				}
			}
		})
	}
	running.Wait()
	wantOnly(t, path)
}
