package page_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/page"
)

func TestFit(t *testing.T) {
	// {"items":[]} is 12 bytes, and each item adds its quotes and a comma.
	build := func(items []string) map[string][]string { return map[string][]string{"items": items} }
	repeated := func(text string, letters, items int) []string {
		return slices.Repeat([]string{strings.Repeat(text, letters)}, items)
	}
	for _, tt := range []struct {
		name  string
		items []string
		want  int
	}{
		{"nothing", nil, 0},
		{"all fit", repeated("a", 10, 5), 5},
		{"exactly full", []string{strings.Repeat("a", 19_982), "b"}, 2},
		{"one byte over", []string{strings.Repeat("a", 19_983), "b"}, 1},
		{"Russian counts double", repeated("я", 3_000, 6), 3},
		{"escapes count", repeated("\n", 3_000, 6), 3},
		{"too long even alone", repeated("a", 30_000, 2), 1},
	} {
		if got := page.Fit(tt.items, build); got != tt.want {
			t.Errorf("%s: %d items fit, want %d", tt.name, got, tt.want)
		}
	}
}
