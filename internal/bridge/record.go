package bridge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/text"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// A summary names at most maxNamedFiles files, by at most maxFileName characters each.
const maxNamedFiles, maxFileName = 5, 40

// summarize puts what a turn did in one line, such as "3 steps, 2 files changed: cart.py, tax.py".
// It is empty for a turn that only wrote. The web app has the steps and the diffs.
func summarize(record *work.Record) string {
	if record == nil {
		return ""
	}
	parts := []string{summarizeSteps(record), summarizeFiles(record)}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}

func summarizeSteps(record *work.Record) string {
	byStatus := map[work.StepStatus]int{}
	for _, step := range record.Steps {
		byStatus[step.Status]++
	}
	total := len(record.Steps) - byStatus[work.StepRemark] + record.MoreSteps
	if total <= 0 {
		return ""
	}
	var setbacks []string
	for _, status := range []work.StepStatus{work.StepFailed, work.StepDeclined, work.StepUnfinished} {
		if byStatus[status] > 0 {
			setbacks = append(setbacks, fmt.Sprintf("%d %s", byStatus[status], status))
		}
	}
	if len(setbacks) == 0 {
		return text.Count(total, "step")
	}
	return text.Count(total, "step") + " (" + strings.Join(setbacks, ", ") + ")"
}

func summarizeFiles(record *work.Record) string {
	seen := map[string]bool{}
	var names []string
	for _, file := range record.Files {
		if !seen[file.Path] {
			seen[file.Path] = true
			names = append(names, fileName(file.Path))
		}
	}
	if len(names) == 0 {
		return ""
	}
	count := text.Count(len(names), "file")
	if record.MoreFiles > 0 {
		count = "at least " + count // The changes that are left out may be to the same files.
	}
	if len(names) > maxNamedFiles {
		names = append(names[:maxNamedFiles], "…")
	}
	return count + " changed: " + strings.Join(names, ", ")
}

// fileName is the last part of a path, which may be from another system than this one.
func fileName(path string) string {
	name := path[strings.LastIndexAny(path, `/\`)+1:]
	return text.RevealLine(text.Shorten(name, maxFileName))
}
