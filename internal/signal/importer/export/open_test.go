package export

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

const (
	robin = "7c1e4a52-9b0d-4f63-8a17-2d5e6f300100"
	alice = "a11ce0b4-52c7-4e19-9d3a-6b8f1c240101"

	directionsPath = "files/bf/bf5de28b35441ac2cc112e98b23207196a4e35989054dc8538b0fc308f036a53.txt"
)

var check = testenv.Check

// tree is the content of files, by path.
type tree map[string]string

func sample(t testing.TB) tree {
	files, folder := tree{}, os.DirFS("testdata/sample")
	check(t, fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = string(testenv.Must(fs.ReadFile(folder, name)))
		}
		return err
	}))
	return files
}

func (files tree) under(prefix string) tree {
	return files.renamed(func(name string) string { return prefix + name })
}

func (files tree) renamed(rename func(string) string) tree {
	moved := tree{}
	for name, content := range files {
		moved[rename(name)] = content
	}
	return moved
}

func (files tree) with(more tree) tree {
	joined := maps.Clone(files)
	maps.Copy(joined, more)
	return joined
}

func (files tree) folder(t *testing.T) string {
	dir := t.TempDir()
	for name, content := range files {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		check(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	return dir
}

func (files tree) zipped(t *testing.T, changes ...func(*zip.FileHeader)) string {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate}
		for _, change := range changes {
			change(header)
		}
		testenv.Must(testenv.Must(w.CreateHeader(header)).Write([]byte(files[name])))
	}
	check(t, w.Close())
	return archive.String()
}

func (files tree) zip(t *testing.T, changes ...func(*zip.FileHeader)) string {
	return fileOf(t, "export.zip", files.zipped(t, changes...))
}

func fileOf(t *testing.T, name, content string) string {
	return filepath.Join(tree{name: content}.folder(t), name)
}

// reading is all that an export gives.
type reading struct {
	directory *Directory
	items     []Item
	// files has each file's content, or why there is none.
	files []string
}

func read(t testing.TB, path string) (r reading, err error) {
	e, err := Open(path)
	if err != nil {
		return r, err
	}
	defer e.Close()
	return readOpen(t, e)
}

func readOpen(t testing.TB, e *Export) (r reading, err error) {
	if r.directory, err = e.ReadDirectory(t.Context()); err != nil {
		return r, err
	}
	err = e.EachItem(t.Context(), r.directory, robin, 0, func(item Item) error {
		r.items = append(r.items, item)
		for _, file := range item.Files {
			r.files = append(r.files, contentOf(e, file))
		}
		return nil
	})
	return r, err
}

func contentOf(e *Export, file File) string {
	content, err := e.OpenFile(file)
	if err != nil {
		return err.Error()
	}
	defer content.Close()
	var text strings.Builder
	if err := content.CopyTo(&text); err != nil {
		return err.Error()
	}
	return text.String()
}

func TestAnExportReadsTheSameHoweverItWasPacked(t *testing.T) {
	files := sample(t)
	want := testenv.Must(read(t, "testdata/sample"))
	if !slices.Equal(want.files, []string{files[directionsPath], ErrFileMissing.Error()}) {
		t.Fatalf("the sample's files are %q", want.files)
	}
	lines := files[mainName]
	wrapped := files.under("signal-export-2026/")
	shadow := tree{"__MACOSX/signal-export-2026/._main.jsonl": "\x00", "__MACOSX/main.jsonl": "\x00", ".DS_Store": "\x00"}
	backslashed := wrapped.with(tree{"signal-export-2026/": "", "signal-export-2026/files/": ""}).
		renamed(func(name string) string { return strings.ReplaceAll(name, "/", `\`) })
	renamed := files.renamed(func(name string) string { return strings.Replace(name, mainName, "main (1).txt", 1) })
	utf16 := testenv.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(lines))
	link := filepath.Join(t.TempDir(), "link")
	check(t, os.Symlink(files.folder(t), link))

	for name, path := range map[string]string{
		"its main.jsonl":            filepath.Join(files.folder(t), mainName),
		"a renamed main.jsonl":      filepath.Join(renamed.folder(t), "main (1).txt"),
		"its parent":                wrapped.with(tree{"notes/todo.txt": "x", "signal-2025.backup": "x"}).folder(t),
		"a link to it":              link,
		"a zip of its content":      files.zip(t),
		"a zip of its folder":       wrapped.zip(t),
		"a zip of its parent":       wrapped.under("Downloads/").zip(t),
		"a zip of its whole path":   wrapped.under("home/robin/.local/share/exports/").zip(t),
		"a folder with its zip":     filepath.Dir(wrapped.zip(t)),
		"files beside a file":       files.with(tree{directionsPath + ":Zone.Identifier": "x", directionsPath + "~": "x", strings.TrimSuffix(directionsPath, "txt") + "bak": "x"}).folder(t),
		"a zip with another name":   fileOf(t, "history.backup", wrapped.zipped(t)),
		"a zip by macOS":            wrapped.with(shadow).zip(t),
		"a zip by Windows":          backslashed.zip(t),
		"a zip in a code page":      files.under("M\x81ll/").zip(t),
		"a zip by `zip ./`":         files.under("./").zip(t),
		"a zip whose paths go up":   files.under("../../").zip(t),
		"a byte order mark, CRLF":   files.with(tree{mainName: "\uFEFF" + strings.ReplaceAll(lines, "\n", "\r\n")}).folder(t),
		"UTF-16, as PowerShell has": files.with(tree{mainName: utf16}).folder(t),
		"no last line end":          files.with(tree{mainName: strings.TrimSpace(lines)}).folder(t),
		"blank lines at the end":    files.with(tree{mainName: lines + "\n \n"}).folder(t),
		"files with no extension":   files.renamed(func(name string) string { return strings.TrimSuffix(name, ".txt") }).folder(t),
	} {
		got, err := read(t, path)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if !reflect.DeepEqual(got, want) {
			t.Errorf("%s reads differently, with the files %q", name, got.files)
		}
	}
}

func TestWhatIsNoExportIsRefusedWithItsCause(t *testing.T) {
	files := sample(t)
	const noise = "\x00\x00\x00\x2a\x0a\x10\x9f\xe2\n\x81"
	localBackup := tree{"signal-backup-2026/main": noise, "signal-backup-2026/metadata": noise, "signal-backup-2026/files": noise}
	whole := files.zipped(t)
	stored := files.zipped(t, func(h *zip.FileHeader) { h.Method = zip.Store })
	const isEncrypted = "encrypted data, which wigwag cannot read. In Signal, choose Settings > Chats > Export chat history"

	for name, tt := range map[string]struct{ path, want string }{
		"nothing":                {filepath.Join(t.TempDir(), "gone"), "There is no "},
		"an empty folder":        {t.TempDir(), "holds no chat export"},
		"an empty main.jsonl":    {tree{mainName: ""}.folder(t), "holds no chat export"},
		"other JSON lines":       {fileOf(t, "log.jsonl", strings.Repeat(`{"level":"info"}`+"\n", 2000)), "holds no chat export"},
		"two exports":            {files.under("a/").with(files.under("b/")).folder(t), "holds 2 exports, such as a and b"},
		"a zip in a zip":         {tree{"inner.zip": whole}.zip(t), `another zip, "inner.zip"`},
		"a folder of zips":       {tree{"a.zip": whole, "b.ZIP": whole}.folder(t), `has zips, such as "a.zip"`},
		"two exports in a file":  {fileOf(t, mainName, files[mainName]+`{"version":"1","backupTimeMs":"5"}`), "two exports"},
		"Android's backup":       {fileOf(t, "signal-2026-01-02-03-04-05.backup", noise), isEncrypted},
		"its folder":             {tree{"Backups/signal-2026-01-02-03-04-05.backup": noise}.folder(t), isEncrypted},
		"it, renamed":            {fileOf(t, "phone.bin", noise), "encrypted backups cannot be imported"},
		"a local backup":         {localBackup.under("SignalBackups/").folder(t), isEncrypted},
		"its zip":                {localBackup.zip(t), isEncrypted},
		"its main":               {fileOf(t, "main", noise), isEncrypted},
		"Desktop's folder":       {tree{"config.json": "{}", "sql/db.sqlite": noise}.folder(t), isEncrypted},
		"a tarball":              {fileOf(t, "export.tgz", "\x1f\x8b"+noise), "unpack it and give the folder"},
		"half a zip":             {fileOf(t, "export.zip", whole[:len(whole)/2]), "copied whole"},
		"a zip with a bad byte":  {fileOf(t, "export.zip", strings.Replace(stored, "cabin", "kabin", 1)), "checksum"},
		"a zip with a password":  {files.zip(t, func(h *zip.FileHeader) { h.Flags |= encryptedFlag }), "has a password"},
		"a zip bomb":             {fileOf(t, "export.zip", claiming(t, mainName, 1<<40)), "over 200 times its size"},
		"a zip that understates": {fileOf(t, "export.zip", claiming(t, mainName, 10)), "cannot be read"},
		"too many chats":         {fileOf(t, mainName, files[mainName]+crowdedGroups()), "over 300000 contacts"},
	} {
		_, err := read(t, tt.path)
		if _, isFault := fault.As(err); !isFault || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("%s: got %v, want %q", name, err, tt.want)
		}
	}
}

// claiming returns a zip of one file that lies about its size.
func claiming(t *testing.T, name string, size uint64) string {
	content := sample(t)[mainName]
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	entry := testenv.Must(w.CreateRaw(&zip.FileHeader{Name: name, CompressedSize64: uint64(len(content)), UncompressedSize64: size}))
	testenv.Must(entry.Write([]byte(content)))
	check(t, w.Close())
	return archive.String()
}

// crowdedGroups returns the lines of groups that have more than [maxEntries] members together.
func crowdedGroups() (lines string) {
	members := strings.Repeat(`{"userId":"fB5KUpsNT2OKFy1ebzABAA=="},`, maxEntries/4)
	for _, id := range []string{"91", "92", "93", "94"} {
		lines += `{"recipient":{"id":"` + id + `","group":{"masterKey":"MZOmQWijz2GckF2ung1V0NL8LJdbhb87ksuJW4X9Hmk=","snapshot":{"members":[` + members + "{}]}}}}\n"
	}
	return lines
}

func TestAFileThatIsNotTheRightOneIsNotRead(t *testing.T) {
	files := sample(t)
	replacedBy := func(replace func(path string) error) string {
		dir := files.folder(t)
		path := filepath.Join(dir, directionsPath)
		check(t, os.Remove(path))
		check(t, replace(path))
		return dir
	}
	outside := fileOf(t, "directions.txt", files[directionsPath])
	asLink := func(h *zip.FileHeader) {
		if h.Name == directionsPath {
			h.SetMode(fs.ModeSymlink | 0o777)
		}
	}
	linkedFolder := files.folder(t)
	check(t, os.RemoveAll(filepath.Join(linkedFolder, "files/bf")))
	check(t, os.Symlink(filepath.Join(files.folder(t), "files/bf"), filepath.Join(linkedFolder, "files/bf")))
	onlyItsNote := files.renamed(func(name string) string { return strings.Replace(name, ".txt", ".txt:Zone.Identifier", 1) })
	for name, tt := range map[string]struct{ path, want string }{
		"other content":      {files.with(tree{directionsPath: "turn right instead"}).folder(t), ErrFileDamaged.Error()},
		"only Windows' note": {onlyItsNote.folder(t), ErrFileMissing.Error()},
		"a link out":         {replacedBy(func(path string) error { return os.Symlink(outside, path) }), "path escapes"},
		"a linked subfolder": {linkedFolder, `"files/bf": path escapes`},
		"a folder":           {replacedBy(func(path string) error { return os.Mkdir(path, 0o700) }), "not a plain file"},
		"a link in the zip":  {files.zip(t, asLink), "not a plain file"},
		"too large": {replacedBy(func(path string) error {
			check(t, os.WriteFile(path, nil, 0o600))
			return os.Truncate(path, MaxFileBytes+1)
		}), "over 516 MiB"},
	} {
		if got := testenv.Must(read(t, tt.path)).files[0]; !strings.Contains(got, tt.want) {
			t.Errorf("%s gave %q", name, got)
		}
	}

	linked := t.TempDir()
	check(t, os.Symlink(fileOf(t, mainName, files[mainName]), filepath.Join(linked, mainName)))
	if _, err := read(t, linked); err == nil || !strings.Contains(err.Error(), "escapes") {
		t.Errorf("a main.jsonl that links out of its folder gave %v", err)
	}
}
