package hosts

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/wigwag-mcp/wigwag/internal/credential"
)

// This file writes the lines of a request's diff. No line is ever left out, so the
// texts that a tool was given can be read back from them.

var lineMarks = map[udiff.OpKind]string{udiff.Delete: "-", udiff.Insert: "+", udiff.Equal: " "}

// diffOfEdit compares a passage of a file with its replacement. It reports false if they show no change.
func diffOfEdit(before, after string) (string, bool) {
	// A passage may stop in the middle of a line. With a line end added to
	// both, one that ended in a line end already shows an empty last line.
	before += "\n"
	after += "\n"
	if strings.Contains(before, credential.Masked) {
		// Two different secrets look the same once masked, so no line may be called unchanged.
		return markLines("-", before) + markLines("+", after), true
	}

	everyLine := strings.Count(before, "\n")
	diff, err := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, after), everyLine)
	if err != nil {
		return "", false
	}
	var lines strings.Builder
	for _, hunk := range diff.Hunks {
		for _, line := range hunk.Lines {
			lines.WriteString(lineMarks[line.Kind] + line.Content)
		}
	}
	return lines.String(), len(diff.Hunks) > 0
}

// diffOfWholeFile shows all of a file's new content as added.
func diffOfWholeFile(content string) string {
	if content == "" || strings.HasSuffix(content, "\n") {
		return markLines("+", content)
	}
	return markLines("+", content) + "\n\\ No newline at end of file\n"
}

func markLines(mark, content string) string {
	var marked strings.Builder
	for line := range strings.Lines(content) {
		marked.WriteString(mark + line)
	}
	return marked.String()
}
