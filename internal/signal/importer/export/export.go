// Package export reads the chat history that Signal's apps export: a folder, or a zip of
// one, with main.jsonl and the files of its messages. The lines of main.jsonl are the frames
// of Signal's Backup.proto, as protobuf JSON.
//
// An export also holds keys and the PIN. None of them leaves this package, and it writes nothing.
package export

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

const mainName = "main.jsonl"

// Export is an open export.
type Export struct {
	// Path is the folder or zip in which it was found.
	Path string

	tree fs.FS
	// main is the path in tree of the file of lines.
	main   string
	closer io.Closer
	// files is filled at the first use.
	files *fileList
}

// Open finds the export at a path. That may be its folder or zip, a folder or zip around it, a folder with its zip, or its main.jsonl.
func Open(typed string) (*Export, error) {
	resolved, err := filepath.EvalSymlinks(typed)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.New(fault.NotFound, "There is no %s. Give the folder or zip that Signal made under %s.", typed, Menu)
	}
	if err != nil {
		return nil, unreadable(typed, err)
	}
	info, err := os.Stat(resolved)
	if err != nil {
		return nil, unreadable(typed, err)
	}
	if info.IsDir() {
		return openFolder(resolved)
	}
	if !info.Mode().IsRegular() {
		return nil, fault.Invalid("%s is neither a folder nor a plain file, and an export is read twice. Save it to a file first.", typed)
	}
	return openFile(resolved)
}

// Close closes the folder or zip.
func (e *Export) Close() error { return e.closer.Close() }

// openFolder opens the export in a folder. No link leads out of that folder.
func openFolder(folder string) (*Export, error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, unreadable(folder, err)
	}
	s := searchFolder(root.FS())
	if s.hasOnlyAZip() {
		_ = root.Close()
		return openZip(filepath.Join(folder, filepath.FromSlash(s.zips[0])))
	}
	main, err := s.main(folder)
	if err != nil {
		_ = root.Close()
		return nil, err
	}
	found := filepath.Join(folder, filepath.FromSlash(path.Dir(main)))
	return &Export{Path: found, tree: root.FS(), main: main, closer: root}, nil
}

// openFile opens a zip or a file of lines, whatever it is called.
func openFile(name string) (*Export, error) {
	start, err := readStart(name)
	if err != nil {
		return nil, unreadable(name, err)
	}
	switch {
	case strings.HasPrefix(start, zipMagic):
		return openZip(name)
	case isEncryptedFile(filepath.Base(name)):
		return nil, encrypted(name)
	case filepath.Ext(name) != ".jsonl" && !strings.Contains(start, `"backupTimeMs"`):
		return nil, fault.Invalid("%s is neither a zip nor an export's %s. If it is another kind of archive, unpack it and give the folder. %s",
			name, mainName, whatToExport)
	}
	root, err := os.OpenRoot(filepath.Dir(name))
	if err != nil {
		return nil, unreadable(name, err)
	}
	return &Export{Path: name, tree: root.FS(), main: filepath.Base(name), closer: root}, nil
}

// readStart returns enough of a file to tell its kind.
func readStart(name string) (string, error) {
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, 512))
	return string(start), err
}

var errNotPlain = errors.New("not a plain file")

// openPlain opens a file of the export, and returns its size. It refuses a pipe or a device, whose opening may never end.
func (e *Export) openPlain(name string) (fs.File, int64, error) {
	info, err := fs.Stat(e.tree, name)
	if err != nil {
		return nil, 0, err
	}
	if !info.Mode().IsRegular() {
		return nil, 0, errNotPlain
	}
	file, err := e.tree.Open(name)
	return file, info.Size(), err
}
