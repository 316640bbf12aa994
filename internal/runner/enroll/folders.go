package enroll

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"
)

// MaxSubfolders bounds the folders that are offered for a new agent.
const MaxSubfolders = 2000

// Subfolders lists the real paths of the folders that lie directly in parents.
// It leaves out hidden ones, and links, which could lead anywhere.
func Subfolders(parents []string) ([]string, error) {
	var found []string
	for _, parent := range parents {
		realParent, err := filepath.EvalSymlinks(parent)
		if err != nil {
			return nil, fmt.Errorf("--folders: %w; name a folder that holds your projects", err)
		}
		entries, err := os.ReadDir(realParent)
		if err != nil {
			return nil, fmt.Errorf("--folders: %w; name a folder that holds your projects", err)
		}
		for _, entry := range entries {
			if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && utf8.ValidString(entry.Name()) {
				found = append(found, filepath.Join(realParent, entry.Name()))
			}
		}
	}
	if len(found) > MaxSubfolders {
		return nil, fmt.Errorf("--folders offers %d folders, and the limit is %d; name one that holds fewer", len(found), MaxSubfolders)
	}
	return found, nil
}
