package export

// People zip a folder with or without its parent, and point at the folder that they exported to.

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

const (
	// maxDepth is how many folders may lie around an export's own.
	maxDepth = 3
	// maxFolders ends the search in a large folder that has no export near its top, such as a home.
	maxFolders = 2000
)

// search is what a look for the main.jsonl nearest to the top of a folder or zip has found.
type search struct {
	tree  fs.FS
	inZip bool
	// mains and zips are paths in tree.
	mains, zips  []string
	sawEncrypted bool
}

func searchFolder(tree fs.FS) *search {
	s := &search{tree: tree}
	folders, room := []string{"."}, maxFolders
	for depth := 0; depth <= maxDepth && len(s.mains) == 0; depth++ {
		folders = folders[:min(len(folders), room)]
		room -= len(folders)
		folders = s.lookIn(folders)
	}
	return s
}

// searchZip goes to any depth, since a zip may have been made with the export's whole path, and its list is in memory.
func searchZip(tree fs.FS) *search {
	s := &search{tree: tree, inZip: true}
	for folders := []string{"."}; len(folders) > 0 && len(s.mains) == 0; {
		folders = s.lookIn(folders)
	}
	return s
}

// lookIn looks in folders, and returns their subfolders.
func (s *search) lookIn(folders []string) (subfolders []string) {
	for _, folder := range folders {
		entries, _ := fs.ReadDir(s.tree, folder) // A folder that cannot be read is passed over.
		var fileNames []string
		for _, entry := range entries {
			switch name := entry.Name(); {
			case s.passesOver(name):
			case entry.IsDir():
				subfolders = append(subfolders, path.Join(folder, name))
			case entry.Type().IsRegular() && strings.EqualFold(path.Ext(name), ".zip"):
				s.zips = append(s.zips, path.Join(folder, name))
			default:
				fileNames = append(fileNames, name)
			}
		}
		if slices.Contains(fileNames, mainName) {
			s.mains = append(s.mains, path.Join(folder, mainName))
		}
		s.sawEncrypted = s.sawEncrypted || isEncryptedFolder(fileNames)
	}
	return subfolders
}

// passesOver reports whether a name is not looked at. macOS puts a shadow of every folder in its zips,
// and a hidden folder, such as a trash, may hold an older export. In a zip, one may be part of the export's path.
func (s *search) passesOver(name string) bool {
	if name == "__MACOSX" || strings.HasPrefix(name, ".Trash") {
		return true
	}
	return strings.HasPrefix(name, ".") && !s.inZip
}

// hasOnlyAZip reports whether one zip is all that may be the export.
func (s *search) hasOnlyAZip() bool { return len(s.mains) == 0 && len(s.zips) == 1 && !s.sawEncrypted }

// main returns the path of the one main.jsonl, or says why there is none. shown is the user's name for what was searched.
func (s *search) main(shown string) (string, error) {
	switch {
	case len(s.mains) == 1:
		return s.mains[0], nil
	case len(s.mains) > 1:
		return "", fault.Invalid("%s holds %d exports, such as %s and %s. Give the folder of one at a time.",
			shown, len(s.mains), path.Dir(s.mains[0]), path.Dir(s.mains[1]))
	case s.sawEncrypted && len(s.zips) == 0:
		return "", encrypted(shown)
	case len(s.zips) > 0 && s.inZip:
		return "", fault.Invalid("%s holds no export itself, but another zip, %q. %s", shown, s.zips[0], unpackInstead)
	case len(s.zips) > 0:
		return "", fault.Invalid("%s holds no unpacked export, but has zips, such as %q. If one is the export, give its path. %s", shown, s.zips[0], whatToExport)
	}
	if _, err := fs.ReadDir(s.tree, "."); err != nil {
		return "", unreadable(shown, err)
	}
	return "", notAnExport(shown)
}

// The files in which Signal keeps messages encrypted.
const (
	androidBackupSuffix = ".backup"
	localBackupMain     = "main"
	localBackupMetadata = "metadata"
	desktopDatabase     = "db.sqlite"
)

// isEncryptedFile reports whether a file that the user pointed at is, by its name, one of Signal's encrypted ones.
func isEncryptedFile(name string) bool {
	return strings.HasSuffix(strings.ToLower(name), androidBackupSuffix) || name == localBackupMain || name == desktopDatabase
}

// isEncryptedFolder is stricter than [isEncryptedFile], since any folder may have a file called main or x.backup.
func isEncryptedFolder(fileNames []string) bool {
	isAndroidBackup := func(name string) bool {
		return strings.HasPrefix(name, "signal-") && strings.HasSuffix(name, androidBackupSuffix)
	}
	isLocalBackup := slices.Contains(fileNames, localBackupMain) && slices.Contains(fileNames, localBackupMetadata)
	return isLocalBackup || slices.Contains(fileNames, desktopDatabase) || slices.ContainsFunc(fileNames, isAndroidBackup)
}
