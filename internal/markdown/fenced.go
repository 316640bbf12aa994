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

// InlineCode sets a name or a command on one line as code. A backtick in it becomes an apostrophe.
func InlineCode(name string) string {
	return "`" + strings.ReplaceAll(name, "`", "'") + "`"
}
