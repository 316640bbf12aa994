package config

import (
	"fmt"
	"strings"
)

// linesFormat is a file such as .gitignore. Its lines are the items of one list, at the empty path.
type linesFormat struct{}

func (linesFormat) decode(text string) (any, error) {
	list := []any{}
	for line := range strings.Lines(text) {
		list = append(list, strings.TrimRight(line, "\r\n"))
	}
	return list, nil
}

// insert and remove change nothing, since such a file has no keys.
func (linesFormat) insert(text string, _ []string, _ int, _ any) string { return text }
func (linesFormat) remove(text string, _ []string) string               { return text }

func (linesFormat) appendItem(text string, _ []string, value any) string {
	return addLines(text, len(text), fmt.Sprintln(value))
}

func (linesFormat) removeItem(text string, _ []string, index int) string {
	start := 0
	for range index {
		start = nextLine(text, start)
	}
	return cutLines(text, span{start, nextLine(text, start)})
}
