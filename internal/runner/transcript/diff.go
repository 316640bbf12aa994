package transcript

import (
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/credential"
	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/runner/acp"
)

// contextLines is how many unchanged lines stand around a change, since some hosts send the whole file.
const contextLines = 3

// FileDiff draws a host's change. It has every changed line, with known tokens masked.
func FileDiff(diff acp.Diff) request.FileDiff {
	file := request.FileDiff{Path: Exact(diff.Path), Whole: diff.OldText == nil}
	if file.Whole {
		file.Lines = hosts.DiffOfWholeFile(Exact(diff.NewText))
	} else {
		file.Lines = diffOfChange(*diff.OldText, diff.NewText)
	}
	if file.Lines == "" {
		file.Lines = "\\ No lines\n"
	}
	return file
}

func diffOfChange(before, after string) string {
	// A passage may stop in the middle of a line. Then both get a line end, so that one of their own still shows.
	if endsInMidLine(before) || endsInMidLine(after) {
		before, after = withLineEnd(before), withLineEnd(after)
	}
	// The texts are compared as they are, since two secrets would look the same once masked.
	var lines strings.Builder
	for line := range strings.Lines(hosts.DiffLines(before, after, contextLines)) {
		lines.WriteString(line[:1] + Exact(line[1:]))
	}
	return lines.String()
}

func endsInMidLine(passage string) bool { return passage != "" && !strings.HasSuffix(passage, "\n") }

func withLineEnd(passage string) string {
	if passage == "" {
		return ""
	}
	return passage + "\n"
}

// Exact is [Clean] for text that the owner judges. It masks known tokens, and spells out
// the carriage return, which a channel might drop, as channels spell out all that is invisible.
func Exact(hostText string) string {
	return strings.ReplaceAll(Clean(credential.Mask(hostText)), "\r", "<U+000D>")
}
