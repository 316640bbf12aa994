package hosts

import (
	"context"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/request"
)

// This file writes a hook's decision, and sees to the words that the owner sent with it.
//
// Neither Claude Code nor Codex gives its model any text that comes with an
// allow. So the owner's words reach the agent only in a denial, and the owner
// is told so: in the request, and again whenever they write something.

// wordsHint goes in each request.
const wordsHint = "The agent gets your words only if you decline."

// passOnApproval allows the call, once the owner knows that the agent does not get their words.
func (h Hook) passOnApproval(ctx context.Context, asker request.Asker, words string, out io.Writer) error {
	if words == "" {
		return allow(out)
	}
	warning := notification{
		headline: "Approved, but " + h.Host.Title + " did not get your words: it takes none with an approval. To tell it, decline its next request with them.",
		detail:   words,
	}
	if err := warning.send(ctx, asker); err != nil {
		// The words may be a condition, and the owner must not believe that it holds.
		const why = "This did not run. The user approved it from their phone, with words that an approval cannot carry. Heed them, and ask again."
		return deny(out, why, words)
	}
	return allow(out)
}

// A commentWarner tells the owner that the agent cannot read the replies
// that settle nothing, such as "which table?". It warns of each one once.
type commentWarner struct {
	asker request.Asker
	host  Host
	// warned counts the comments that have been dealt with.
	warned int
}

// warn takes all of the request's comments so far.
func (w *commentWarner) warn(ctx context.Context, comments []string) error {
	if len(comments) <= w.warned {
		return nil
	}
	if words := ownersWords(comments[w.warned:], ""); words != "" {
		warning := notification{w.host.Title + " cannot read this while it waits. It gets your words only if you decline.", words}
		if err := warning.send(ctx, w.asker); err != nil {
			return err
		}
	}
	w.warned = len(comments)
	return nil
}

// ownersWords joins the owner's comments and their note. It leaves out a bare yes, which tells the agent nothing.
func ownersWords(comments []string, note string) string {
	words := append(slices.Clone(comments), note)
	words = slices.DeleteFunc(words, request.IsYes)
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

// writeDecision writes only the fields that both hosts know. Codex takes a field that
// changes the call for a denial, and ignores a decision that has an unknown field.
func writeDecision(out io.Writer, decision map[string]string) error {
	return json.NewEncoder(out).Encode(map[string]any{
		"hookSpecificOutput": map[string]any{"hookEventName": permissionEvent, "decision": decision},
	})
}
