// Package shellword writes values into command lines that people copy.
package shellword

import (
	"path/filepath"
	"strings"
)

const plainCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:@"

// Quote returns text as one word for this system's shell.
func Quote(text string) string {
	text = filepath.ToSlash(text)
	if text != "" && strings.Trim(text, plainCharacters) == "" {
		return text
	}
	if filepath.Separator == '\\' {
		return `"` + text + `"`
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
