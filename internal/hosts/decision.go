package hosts

import (
	"context"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/request"
)

// Neither Claude Code nor Codex gives its model any text that comes with an
// allow. So the owner's words reach the agent only in a denial, and the owner
// is told so: in the request, and again whenever they write something.

// wordsHint goes in each request.
const wordsHint = "The agent gets your words only if you decline."

// conclude writes the decision that outcome stands for, if any.
// told counts the comments that the owner has already been warned of.
func (h Hook) conclude(ctx context.Context, asker request.Asker, outcome request.Outcome, told int, out io.Writer) error {
	words := ownersWords(outcome.Comments, outcome.Answer)
	switch outcome.Status {
	case request.Declined:
		return deny(out, "The user declined this from their phone.", words)
	case request.Approved:
		if words == "" {
			return allow(out)
		}
		headline := "Approved, but " + h.Host.Title + " did not get your words: it takes none with an approval. To tell it, decline its next request with them."
		if err := notify(ctx, asker, news{headline, words}); err != nil {
			// The words may be a condition, and the owner must not believe that it holds.
			const why = "This did not run. The user approved it from their phone, with words that an approval cannot carry. Heed them, and ask again."
			return deny(out, why, words)
		}
		return allow(out)
	}
	return h.warnOfComments(ctx, asker, outcome.Comments[min(told, len(outcome.Comments)):])
}

// warnOfComments answers replies that settled nothing, such as "which table?".
func (h Hook) warnOfComments(ctx context.Context, asker request.Asker, comments []string) error {
	words := ownersWords(comments, "")
	if words == "" {
		return nil
	}
	return notify(ctx, asker, news{h.Host.Title + " cannot read this while it waits. It gets your words only if you decline.", words})
}

// ownersWords leaves out a bare yes, which tells the agent nothing.
func ownersWords(comments []string, note string) string {
	words := slices.DeleteFunc(append(slices.Clone(comments), note), request.IsYes)
	return strings.TrimSpace(strings.Join(words, "\n"))
}

func allow(out io.Writer) error {
	return writeDecision(out, map[string]string{"behavior": "allow"})
}

func deny(out io.Writer, message, words string) error {
	if words != "" {
		message += " They wrote:\n" + words
	}
	return writeDecision(out, map[string]string{"behavior": "deny", "message": message})
}

// writeDecision holds no other fields: Codex takes those that change the call
// for a denial, and ignores the whole decision beside one that it does not know.
func writeDecision(out io.Writer, decision map[string]string) error {
	return json.NewEncoder(out).Encode(map[string]any{
		"hookSpecificOutput": map[string]any{"hookEventName": permissionRequest, "decision": decision},
	})
}
