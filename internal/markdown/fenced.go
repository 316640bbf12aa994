package markdown

import "strings"

// Fenced sets content as code, with a fence that it does not hold.
func Fenced(content string) string {
	longest, run := 2, 0
	for _, r := range content {
		run++
		if r != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	return fence + "\n" + strings.TrimSuffix(content, "\n") + "\n" + fence
}
