package tools

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

// This file checks the arguments that several tools share.

const maxQuery = 1000 // characters

// normalize makes a name or keyword comparable, however it was typed.
func normalize(typed string) string { return strings.ToLower(strings.TrimSpace(typed)) }

// methods lists, for each method of a tool, the arguments that it takes.
type methods map[string][]string

func (m methods) names() []string { return slices.Sorted(maps.Keys(m)) }

// check refuses an unknown method, and an argument that belongs to another
// method. given says, for each argument, whether the caller gave it.
func (m methods) check(method string, given map[string]bool) error {
	takes, known := m[method]
	if !known {
		return fault.Invalid("method must be one of: %s.", strings.Join(m.names(), ", "))
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if given[name] && !slices.Contains(takes, name) {
			return fault.Invalid("%s does not go with method %s, which takes: %s.", name, method, strings.Join(takes, ", "))
		}
	}
	return nil
}

// bounds are the range of a count, and the usual value for a caller who gives none.
type bounds struct{ least, usual, most int }

var (
	listLimit   = bounds{least: 1, usual: 30, most: 200}
	viewLimit   = bounds{least: 1, usual: 50, most: 300}
	aroundCount = bounds{least: 0, usual: 5, most: 50}
)

// apply returns the count to use for the argument called name. It lowers one that
// is too high, and refuses one that is too low.
func (b bounds) apply(name string, given *int) (int, error) {
	switch {
	case given == nil:
		return b.usual, nil
	case *given < b.least:
		return 0, fault.Invalid("%s must be at least %d. Leave it out for %d.", name, b.least, b.usual)
	}
	return min(*given, b.most), nil
}

func checkQuery(query string) error {
	if utf8.RuneCountInString(query) > maxQuery {
		return fault.Invalid("query can have %d characters. Shorten it to a few words.", maxQuery)
	}
	return nil
}

func isNonZero(given *int) bool { return given != nil && *given != 0 }

func isTrue(given *bool) bool { return given != nil && *given }
