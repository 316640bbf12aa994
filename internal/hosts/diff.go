package hosts

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/wigwag-mcp/wigwag/internal/credential"
)

// This file writes the lines of a request's diff. A hook leaves no line out, so the
// owner sees all of the text that the tool was given.

var lineMarks = map[udiff.OpKind]string{udiff.Delete: "-", udiff.Insert: "+", udiff.Equal: " "}

// DiffOfEdit compares a passage of a file with its replacement. It reports false
// if there is no diff to show, and the call is then shown as JSON. Secrets are already masked.
func DiffOfEdit(before, after string) (string, bool) {
	// A passage may stop in the middle of a line, so both get a line end. A passage that
	// had one of its own then shows an empty last line, which keeps the two cases apart.
	before += "\n"
	after += "\n"
	if strings.Contains(before, credential.Masked) {
		// Two different secrets look the same once masked, so no line may be called unchanged.
		// A secret that only the new text has is on an added line anyway.
		return markLines("-", before) + markLines("+", after), true
	}

	// This much context around a change takes in the whole passage.
	lines := DiffLines(before, after, strings.Count(before, "\n"))
	return lines, lines != ""
}

// DiffLines compares two texts that end in line feeds, and keeps that many unchanged lines
// around each change. A line "@@" stands for those left out in between. It is empty if nothing changed.
func DiffLines(before, after string, contextLines int) string {
	diff, err := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, after), contextLines)
	if err != nil {
		return markLines("-", before) + markLines("+", after)
	}
	var lines strings.Builder
	for i, hunk := range diff.Hunks {
		if i > 0 {
			lines.WriteString("@@\n")
		}
		for _, line := range hunk.Lines {
			lines.WriteString(lineMarks[line.Kind] + line.Content)
		}
	}
	return lines.String()
}

// DiffOfWholeFile shows all of a file's new content as added.
func DiffOfWholeFile(content string) string {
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
