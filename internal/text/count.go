package text

import "fmt"

// Count words a count with its noun, whose plural ends in s: "1 file", "2 files".
func Count(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
