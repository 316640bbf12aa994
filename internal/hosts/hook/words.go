package hook

// This file handles the words that the owner sends with a decision.
//
// Neither Claude Code nor Codex gives its model any text that comes with an
// allow. So the owner's words reach the agent only in a denial, and the owner
// is told so: in the request, and again whenever they write something.

import (
	"context"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/request"
)

// wordsHint goes in each request.
const wordsHint = "The agent gets your words only if you decline."

// passOnApproval returns allowed, once the owner knows that the agent does not get their words.
func (v *invocation) passOnApproval(ctx context.Context, allowed *decision, words string) *decision {
	if words == "" {
		return allowed
	}
	warning := notification{
		headline: "Approved, but " + v.Host.Title + " did not get your words: it takes none with an approval. To tell it, decline its next request with them.",
		detail:   words,
	}
	if err := warning.send(ctx, v.line); err != nil {
		// The words may be a condition, and the owner must not believe that it holds.
		return deny("This did not run. The user approved it from their phone, with words that an approval cannot carry. Heed them, and ask again.", words)
	}
	return allowed
}

// A commentWarner tells the owner that the agent cannot read the replies
// that settle nothing, such as "which table?". It warns of each one once.
type commentWarner struct {
	asker   request.Asker
	warning string
	// warned counts the comments that have been dealt with.
	warned int
}

func newCommentWarner(asker request.Asker, host hosts.Host, kind request.Kind) *commentWarner {
	advice := "It gets your words only if you decline."
	if kind == request.Question {
		advice = "It gets only what you give as the answer to its question."
	}
	return &commentWarner{asker: asker, warning: host.Title + " cannot read this while it waits. " + advice}
}

// warn takes all of the request's comments so far.
func (w *commentWarner) warn(ctx context.Context, comments []string) error {
	if len(comments) <= w.warned {
		return nil
	}
	if words := ownersWords(comments[w.warned:], ""); words != "" {
		warning := notification{w.warning, words}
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
