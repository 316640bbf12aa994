package runner

// This file holds the wording that several of the runner's messages share.

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/markdown"
	"github.com/wigwag-mcp/wigwag/internal/runner/acp"
	"github.com/wigwag-mcp/wigwag/internal/runner/transcript"
)

// listTasks gives the start of each message, as a list that follows a sentence.
func listTasks(tasks []*task) string {
	var texts []string
	for _, t := range tasks {
		if t.FromOwner {
			texts = append(texts, transcript.WithFiles(t.Text, t.Files))
		} else {
			texts = append(texts, "From "+t.From+": "+transcript.WithFiles(t.Text, t.Files))
		}
	}
	return transcript.List(texts)
}

// listFiles is [listTasks] for files.
func listFiles(files []attachment.File) string {
	var labels []string
	for _, file := range files {
		labels = append(labels, markdown.InlineCode(file.Label()))
	}
	return transcript.List(labels)
}

func describeDuration(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d < 2*time.Minute:
		return fmt.Sprintf("%d s", d/time.Second)
	case d < 2*time.Hour:
		return fmt.Sprintf("%d minutes", d/time.Minute)
	case d < 2*day:
		return fmt.Sprintf("%d hours", d/time.Hour)
	}
	return fmt.Sprintf("%d days", d/day)
}

// explain says in whole sentences why a call to the host failed, and what to do if that is known.
func (c *chat) explain(err error) string {
	host := c.run.host
	if refusal, ok := acp.AsRefusal(err); ok {
		reason := transcript.Line(refusal.Message, transcript.MaxReason)
		switch {
		case refusal.NeedsSignIn && host.ACP != nil:
			return fmt.Sprintf("%s is not signed in. At the desk, run %s. It said: %s", host.Title, markdown.InlineCode(host.ACP.SignIn), reason)
		case refusal.NeedsSignIn:
			return fmt.Sprintf("%s is not signed in. Start it at the desk, and sign in there. It said: %s", host.Title, reason)
		}
		return host.Title + " said: " + reason
	}
	if ended, ok := errors.AsType[*acp.EndedError](err); ok {
		reason := host.Title + " is gone: " + ended.Reason + "."
		if ended.LastWords != "" {
			reason += " Its last words: " + markdown.InlineCode(transcript.Line(ended.LastWords, transcript.MaxReason))
		}
		return reason
	}
	if failure, ok := fault.As(err); ok {
		return failure.Message
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return host.Title + " did not answer in time. Check that it starts at the desk."
	}
	return "It failed: " + transcript.Line(err.Error(), transcript.MaxReason) + ". Run `wigwag doctor` at the desk."
}
