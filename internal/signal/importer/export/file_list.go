package export

// A line gives a file's name without its extension, so the folder of files is listed once.

import (
	"crypto/sha256"
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/files/nofollow"
)

const (
	// nameLength is that of a file's name without its extension. Its first subfolderLength digits name its subfolder.
	nameLength      = 2 * sha256.Size
	subfolderLength = 2
	// zoneSuffix ends the name of the note that Windows keeps on a download, which other systems show as a file.
	zoneSuffix = "Zone.Identifier"
)

// fileList is what an export's folder of files holds.
type fileList struct {
	// paths has, for each name, the paths of the files that start with it. Copying may have added more than the real one.
	paths map[string][]string
	// unlisted says why a subfolder could not be listed, by its name, or under "" why the whole folder could not.
	unlisted map[string]error
}

func listFiles(tree fs.FS, folder string) *fileList {
	list := &fileList{paths: map[string][]string{}, unlisted: map[string]error{}}
	subfolders, err := fs.ReadDir(tree, folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		list.unlisted[""] = UnreadableError{folder, nofollow.WithoutPath(err)}
	}
	for _, subfolder := range subfolders {
		if subfolder.IsDir() || subfolder.Type() == fs.ModeSymlink {
			list.addSubfolder(tree, path.Join(folder, subfolder.Name()))
		}
	}
	return list
}

func (l *fileList) addSubfolder(tree fs.FS, subfolder string) {
	entries, err := fs.ReadDir(tree, subfolder)
	if err != nil {
		l.unlisted[path.Base(subfolder)] = UnreadableError{subfolder, nofollow.WithoutPath(err)}
	}
	for _, entry := range entries {
		if len(entry.Name()) < nameLength || strings.HasSuffix(entry.Name(), zoneSuffix) {
			continue
		}
		name := entry.Name()[:nameLength]
		l.paths[name] = append(l.paths[name], path.Join(subfolder, entry.Name()))
	}
}

// find returns the paths at which the file with this name may be. It fails if there is none.
func (l *fileList) find(name string) ([]string, error) {
	if name == "" {
		return nil, ErrFileMissing
	}
	if paths := l.paths[name]; len(paths) > 0 {
		return paths, nil
	}
	for _, folder := range []string{"", name[:subfolderLength]} {
		if err := l.unlisted[folder]; err != nil {
			return nil, err
		}
	}
	return nil, ErrFileMissing
}
