package hook

// This file reads the patches with which Codex changes files.

import (
	"cmp"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/request"
)

// readPatch shows a patch as a diff, or else as the text that it is.
func readPatch(input toolInput) (toolCall, bool) {
	call, ok := readCommand(input)
	if !ok {
		return toolCall{}, false
	}
	if files, ok := parsePatch(call.action.Command); ok {
		call.action = request.Action{Diff: files}
	}
	return call, true
}

// parsePatch reports false for a patch with any line that a diff would not show exactly.
func parsePatch(patch string) (files []request.FileDiff, ok bool) {
	body, hasStart := strings.CutPrefix(strings.TrimSpace(patch), "*** Begin Patch\n")
	body, hasEnd := strings.CutSuffix(body, "\n*** End Patch")
	if !hasStart || !hasEnd {
		return nil, false
	}
	for _, section := range strings.Split("\n"+body, "\n*** ")[1:] {
		heading, lines, _ := strings.Cut(section, "\n")
		files, ok = addSection(files, heading, lines)
		if !ok {
			return nil, false
		}
	}
	for _, file := range files {
		if file.Path == "" || file.Lines == "" {
			return nil, false
		}
	}
	return files, strings.HasPrefix(body, "*** ")
}

// addSection adds what follows one "*** " line to files.
func addSection(files []request.FileDiff, heading, lines string) (_ []request.FileDiff, ok bool) {
	marked, ok := checkMarks(lines)
	if !ok {
		return nil, false
	}
	verb, path, _ := strings.Cut(heading, ": ")
	last := len(files) - 1
	switch {
	case verb == "Add File":
		return append(files, request.FileDiff{Path: path, Lines: marked, Whole: true}), true
	case verb == "Update File":
		return append(files, request.FileDiff{Path: path, Lines: marked}), true
	case verb == "Delete File":
		return append(files, request.FileDiff{Path: path, Lines: "\\ The file is deleted\n" + marked}), true
	case verb == "Move to" && last >= 0:
		files[last].Lines += "\\ The file is moved to " + request.QuoteName(path) + "\n" + marked
		return files, true
	case heading == "End of File" && last >= 0:
		files[last].Lines += "\\ At the end of the file\n" + marked
		return files, true
	}
	return nil, false
}

// checkMarks gives each line a line end, and reports false for one that has no mark.
func checkMarks(lines string) (marked string, ok bool) {
	if lines == "" {
		return "", true
	}
	var checked strings.Builder
	for line := range strings.SplitSeq(lines, "\n") {
		line = cmp.Or(line, " ") // Codex takes an empty line for one that is kept.
		// Codex trims a line before it looks whether that starts another file.
		mayStartFile := strings.HasPrefix(strings.TrimSpace(line), "***")
		if mayStartFile || !strings.ContainsAny(line[:1], "+- @") {
			return "", false
		}
		checked.WriteString(line + "\n")
	}
	return checked.String(), true
}
