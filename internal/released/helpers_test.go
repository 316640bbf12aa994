//go:build unix

package released

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

func TestMain(m *testing.M) {
	time.Local = time.UTC // the Signal tools answer in local time
	testenv.Main(m)
}

type object = map[string]any

var check = hubtest.Check

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func logTo(t *testing.T) *slog.Logger { return slog.New(slog.NewTextHandler(t.Output(), nil)) }

// release is the folder of one release's files.
type release string

const firstRelease release = "testdata/0.1.0"

func eachRelease(t *testing.T, test func(*testing.T, release)) {
	t.Run(filepath.Base(string(firstRelease)), func(t *testing.T) {
		t.Parallel()
		test(t, firstRelease)
	})
	eachLaterRelease(t, test)
}

// eachLaterRelease is for the formats that the first release did not store.
func eachLaterRelease(t *testing.T, test func(*testing.T, release)) {
	folders := must(filepath.Glob("testdata/[0-9]*"))
	for _, folder := range folders {
		if release(folder) == firstRelease {
			continue
		}
		t.Run(filepath.Base(folder), func(t *testing.T) {
			t.Parallel()
			test(t, release(folder))
		})
	}
}

func (r release) read(name string) []byte { return must(os.ReadFile(filepath.Join(string(r), name))) }

func (r release) write(t *testing.T, name string, content []byte) {
	writeFile(t, filepath.Join(string(r), name), content)
}

func writeFile(t *testing.T, path string, content []byte) {
	check(t, os.WriteFile(path, content, 0o644))
}

// pack stores the regular files below dir that keep accepts.
func (r release) pack(t *testing.T, name, dir string, keep func(path string) bool) {
	r.write(t, name, zipFolder(t, dir, keep))
}

func zipFolder(t *testing.T, dir string, keep func(path string) bool) []byte {
	files := fstest.MapFS{}
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.Type().IsRegular() && keep(path) {
			files[path] = &fstest.MapFile{Data: must(os.ReadFile(filepath.Join(dir, path))), Mode: 0o600, ModTime: time.Now()}
		}
		return nil
	}))
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	check(t, archive.AddFS(files))
	check(t, archive.Close())
	return packed.Bytes()
}

func (r release) unpack(t *testing.T, name, dir string) {
	archive := must(zip.OpenReader(filepath.Join(string(r), name)))
	defer archive.Close()
	check(t, os.CopyFS(dir, archive))
}

// jsonLines keeps a file of many records short, and its diffs readable.
func jsonLines[T any](records []T) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	for _, record := range records {
		_ = encoder.Encode(record) // all came from JSON
	}
	return text.Bytes()
}

func fromLines[T any](text []byte) (records []T) {
	for line := range strings.Lines(string(text)) {
		records = append(records, decode[T]([]byte(line)))
	}
	return records
}

func decode[T any](text []byte) (value T) {
	if err := json.Unmarshal(text, &value); err != nil {
		panic(err.Error() + ": " + string(text))
	}
	return value
}

// at follows keys and indexes into decoded JSON, and gives nil where there is nothing.
func at(value any, path ...any) any {
	for _, step := range path {
		if key, ok := step.(string); ok {
			fields, _ := value.(object)
			value = fields[key]
		} else if list, _ := value.([]any); step.(int) < len(list) {
			value = list[step.(int)]
		} else {
			return nil
		}
	}
	return value
}

// execSQL runs one statement in a database of any kind.
func execSQL(t *testing.T, location, statement string, args ...any) {
	t.Helper()
	db := hubtest.RawDB(t, location)
	_, err := db.Exec(statement, args...)
	check(t, errors.Join(err, db.Close()))
}

// awaitRow waits for a row that matches `SELECT … FROM from`.
func awaitRow(t *testing.T, location, from string) {
	t.Helper()
	awaitCount(t, location, from, func(rows int) bool { return rows > 0 })
}

func awaitNoRow(t *testing.T, location, from string) {
	t.Helper()
	awaitCount(t, location, from, func(rows int) bool { return rows == 0 })
}

func awaitCount(t *testing.T, location, from string, isRight func(rows int) bool) {
	t.Helper()
	db := hubtest.RawDB(t, location)
	defer db.Close()
	await(t, "the rows of "+from, func() bool {
		var rows int
		// The table may be yet to be made.
		return db.QueryRow(`SELECT count(*) FROM `+from).Scan(&rows) == nil && isRight(rows)
	})
}

func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	testenv.Eventually(t, time.Minute, what, done)
}
