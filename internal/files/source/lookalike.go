package source

// This file finds a file whose name cannot be typed as it is. A macOS screenshot's has a narrow
// no-break space, for which a person or a model types an ordinary one.

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/nofollow"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// maxLookalikes bounds the paths that are followed at once, which links could multiply.
const maxLookalikes = 64

// Meant returns typed, unless nothing has that path and one file's looks the same. It fails if several do.
// It is for a path that the user gave, which may lead anywhere.
func Meant(typed string) (string, error) {
	return meant(typed, func(string) bool { return true })
}

// Meant is the function [Meant] for a path that an agent in workDir gave. The result is absolute.
// Only files in the allowed folders count, so that it tells nothing of any other.
func (r Rules) Meant(workDir, typed string) (string, error) {
	return meant(Absolute(workDir, typed), func(path string) bool {
		resolved := nofollow.RealPath(path)
		return r.allowedRoot(workDir, resolved) != "" && !r.IsPrivate(resolved)
	})
}

func meant(typed string, counts func(path string) bool) (string, error) {
	if _, err := os.Lstat(typed); !errors.Is(err, fs.ErrNotExist) {
		return typed, nil
	}
	var paths []string
	var files []fs.FileInfo
	for _, path := range lookalikes(typed) {
		info, err := os.Stat(path)
		if err != nil {
			continue
		}
		// A disk may take two spellings for one name.
		isKnown := slices.ContainsFunc(files, func(earlier fs.FileInfo) bool { return os.SameFile(earlier, info) })
		if !isKnown && counts(path) {
			paths, files = append(paths, path), append(files, info)
		}
	}
	switch len(paths) {
	case 0:
		return typed, nil
	case 1:
		return paths[0], nil
	}
	return "", fault.Invalid("There is no file %q, and several look like it but for a space or an accent: %+q. Give one of them exactly, or rename it.", typed, paths)
}

// lookalikes returns the paths that read as typed does. They need not exist.
// None is cleaned, since "link/../a" is another file than "a".
func lookalikes(typed string) []string {
	paths := []string{""}
	for component := range strings.SplitAfterSeq(filepath.ToSlash(typed), "/") {
		name := strings.TrimSuffix(component, "/")
		separator := component[len(name):]
		var longer []string
		for _, dir := range paths {
			for _, spelling := range spellingsIn(dir, name) {
				longer = append(longer, dir+spelling+separator)
			}
		}
		paths = longer[:min(len(longer), maxLookalikes)]
	}
	return paths
}

// spellingsIn returns name, and the other names in dir that read the same. dir is empty, or ends in a slash.
func spellingsIn(dir, name string) []string {
	spellings := []string{name}
	if !strings.ContainsFunc(name, func(r rune) bool { return r == ' ' || r > unicode.MaxASCII }) {
		return spellings
	}
	typeable := text.Typeable(name)
	entries, _ := os.ReadDir(dir + ".") // A folder that cannot be listed has no others to offer.
	for _, entry := range entries {
		if entry.Name() != name && text.Typeable(entry.Name()) == typeable {
			spellings = append(spellings, entry.Name())
		}
	}
	return spellings
}
