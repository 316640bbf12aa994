package text

import "strings"

// OneLine trims text, and turns each run of spaces and line ends in it into one space.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
