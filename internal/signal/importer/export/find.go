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

// findMain returns the path of the main.jsonl that is nearest to the top of tree. shown is the user's name for tree.
func findMain(tree fs.FS, shown string) (string, error) {
	search := search{tree: tree}
	folders := []string{"."}
	for depth := 0; depth <= maxDepth && len(search.found) == 0; depth++ {
		folders = search.lookIn(folders)
	}
	switch {
	case len(search.found) == 1:
		return search.found[0], nil
	case len(search.found) > 1:
		return "", fault.Invalid("%s holds %d exports, such as %s and %s. Give the folder of one at a time.",
			shown, len(search.found), path.Dir(search.found[0]), path.Dir(search.found[1]))
	case search.sawEncrypted:
		return "", encrypted(shown)
	}
	if _, err := fs.ReadDir(tree, "."); err != nil {
		return "", unreadable(shown, err)
	}
	return "", notAnExport(shown)
}

// search is the state of one [findMain].
type search struct {
	tree         fs.FS
	visited      int
	found        []string
	sawEncrypted bool
}

// lookIn looks in folders, and returns their subfolders.
func (s *search) lookIn(folders []string) (subfolders []string) {
	for _, folder := range folders {
		if s.visited++; s.visited > maxFolders {
			return nil
		}
		entries, _ := fs.ReadDir(s.tree, folder) // A folder that cannot be read is passed over.
		var fileNames []string
		for _, entry := range entries {
			switch name := entry.Name(); {
			case name == "__MACOSX", strings.HasPrefix(name, "."):
				// macOS puts a shadow of every folder in its zips, and a trash folder may hold an older export.
			case entry.IsDir():
				subfolders = append(subfolders, path.Join(folder, name))
			default:
				fileNames = append(fileNames, name)
			}
		}
		if slices.Contains(fileNames, mainName) {
			s.found = append(s.found, path.Join(folder, mainName))
		}
		s.sawEncrypted = s.sawEncrypted || isEncryptedFolder(fileNames)
	}
	return subfolders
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
