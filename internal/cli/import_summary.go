package cli

import (
	"fmt"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/signal/importer/history"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// describeImport says what an import brought, and then each thing that it could not.
func describeImport(counts history.Counts) string {
	lines := []string{fmt.Sprintf("Imported %s and %s, from an export with %s and %s.",
		text.Count(counts.Messages, "message"), text.Count(counts.Files, "file"), text.Count(counts.Contacts, "contact"), text.Count(counts.Groups, "group"))}
	for _, row := range []struct {
		heading     string
		count       int
		noun, after string
	}{
		{"Already there", counts.Known, "message", "."},
		{"Left out", counts.Clashes, "message", " with the same chat, sender and millisecond as another."},
		{"Not in the export", counts.MissingFiles, "file", ". A later import, of an export with media, adds any that the app has."},
		{"Only the start was imported", counts.CutTexts, "long text", ", now marked as cut."},
		{"Left out", counts.DamagedFiles, "damaged file", ". Copy or export the history again, and import that."},
		{"Could not be read", counts.UnreadableFiles, "file", fmt.Sprintf(" (the first is %s). Make it readable, with no link that leads out of the export, and import again.", counts.FirstUnreadable)},
		{"Left out", counts.Notices, "notice", " (calls, changes to groups, failed sends and the like)."},
		{"Left out", counts.Disappearing, "disappearing message", "."},
		{"Left out", counts.UnknownLines, "line", " of an unknown kind. A newer wigwag may read more."},
		{"Left out", counts.DamagedLines, "damaged line", fmt.Sprintf(" (the first is line %d). Copy or export the history again, and import that.", counts.FirstDamagedLine)},
	} {
		if row.count > 0 {
			lines = append(lines, row.heading+": "+text.Count(row.count, row.noun)+row.after)
		}
	}
	return strings.Join(lines, "\n")
}
