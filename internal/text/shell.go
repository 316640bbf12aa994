package text

import (
	"path/filepath"
	"strings"
)

const plainCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:@"

// ShellQuote returns text as one word for this system's shell.
func ShellQuote(text string) string {
	text = filepath.ToSlash(text)
	if text != "" && strings.Trim(text, plainCharacters) == "" {
		return text
	}
	if filepath.Separator == '\\' {
		return `"` + text + `"`
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
