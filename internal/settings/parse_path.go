package settings

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// parsePath returns a full path. It expands ~ itself, since no shell does so in a file or after --flag=.
func parsePath(text string) (string, error) {
	if strings.HasPrefix(text, "$") || strings.HasPrefix(text, "%") {
		return "", fmt.Errorf("%q starts with a variable that nothing filled in; write the path out, with ~/ for your home folder", text)
	}
	if startsAtHome(text) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("%w; set it, or give a full path", err)
		}
		text = filepath.Join(home, text[1:])
	}
	return filepath.Abs(text)
}

func startsAtHome(path string) bool {
	return path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/")
}

// parseFullPath refuses a relative path. It is for the settings of `wigwag mcp`, which a host may start in any folder.
func parseFullPath(text string) (string, error) {
	if !filepath.IsAbs(text) && !startsAtHome(text) {
		return "", fmt.Errorf("%q is a relative path; give one that starts with / or ~/", text)
	}
	return parsePath(text)
}

func parseStateDir(text string) (string, error) {
	if text == "" {
		return UsualStateDir("wigwag")
	}
	return parsePath(text)
}

// UsualStateDir is where a program keeps its state unless told otherwise.
func UsualStateDir(program string) (string, error) {
	if base := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(base) {
		return filepath.Join(base, program), nil
	}
	return parsePath("~/.local/state/" + program)
}

// parseDatabase returns the full path of a SQLite file, or a PostgreSQL URL with its scheme in lower case.
func parseDatabase(text string) (string, error) {
	if text == "" {
		return "", nil
	}
	scheme, rest, isURL := strings.Cut(text, "://")
	if !isURL {
		return parsePath(text)
	}
	scheme = strings.ToLower(scheme)
	if scheme != "postgres" && scheme != "postgresql" {
		return "", errors.New("give the path of a SQLite file, or a postgres:// URL")
	}
	return scheme + "://" + rest, nil
}
