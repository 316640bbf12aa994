package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/credential"
	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/markdown"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/text"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

const (
	// maxDetail is how much of an agent's words a notification carries, in characters.
	maxDetail = 140_000
	// maxExcerpt is how much of a prompt is shown to an owner who has to answer it at the desk.
	maxExcerpt = 2000
	// maxFolder keeps a headline within its room.
	maxFolder = 200
	// notifyTimeout stays under the minute that hosts give such a hook.
	notifyTimeout = 50 * time.Second
)

// A notification tells the owner of an event, and needs no answer.
type notification struct {
	// headline is in our own words, and detail in those of the host, its model or the owner.
	headline, detail string
}

// ending is the notification for an event that [event.endsWork].
func (e event) ending(host hosts.Host) notification {
	if e.Name == failureEvent {
		reason := strings.TrimSpace(e.LastMessage)
		if e.Error != "" {
			reason += " (" + e.Error + ")"
		}
		return notification{host.Title + " stopped with an error" + e.inFolder() + ".", reason}
	}
	headline := host.Title + " finished" + e.inFolder() + "."
	if slices.ContainsFunc(e.Background, backgroundTask.isRunning) {
		headline += " Something that it started still runs in the background."
	}
	return notification{headline, cmp.Or(e.LastMessage, e.Response)}
}

// needsYou is the notification for a prompt that only the desk can answer. remark may be empty.
func (e event) needsYou(host hosts.Host, remark string) notification {
	headline := strings.TrimSpace(host.Title + " needs you at the computer" + e.inFolder() + ". " + remark)
	subject := e.subject(host)
	if subject == "" {
		return notification{headline, e.Message}
	}
	// It masks before it cuts, since the start of a token is not recognized as one.
	excerpt := markdown.Fenced(text.Shorten(credential.Mask(subject), maxExcerpt))
	return notification{headline, strings.TrimSpace(e.Message + "\n\n" + excerpt)}
}

// subject is what a prompt is about, as far as its event says.
func (e event) subject(host hosts.Host) string {
	if e.Name == notificationEvent {
		// These are the details of Gemini CLI's prompts: for a command, an edit, a fetch and a tool of a server.
		var details struct{ Command, FileDiff, Prompt, ServerName, ToolName string }
		_ = json.Unmarshal(e.Details, &details) // Without them, the message is all that is known.
		return cmp.Or(details.Command, details.FileDiff, details.Prompt, strings.TrimSpace(details.ServerName+" "+details.ToolName))
	}
	if e.Tool == questionTool {
		questions, _ := e.questions() // The headline alone still calls the owner to the computer.
		var asked []string
		for _, next := range questions {
			asked = append(asked, next.Question)
		}
		return strings.Join(asked, "\n")
	}
	call, err := e.toolCall(host)
	if err != nil {
		return ""
	}
	return call.action.Text()
}

// inFolder ends a sentence with the event's folder, if it has one.
func (e event) inFolder() string {
	if e.Folder == "" {
		return ""
	}
	return " in " + text.Shorten(request.QuoteName(e.shownFolder()), maxFolder)
}

// send notifies the owner, in several messages if the detail is long. One that the channel refuses is replaced by a line that says so.
func (n notification) send(ctx context.Context, asker request.Asker) error {
	ctx, stop := context.WithTimeout(ctx, notifyTimeout)
	defer stop()
	for _, message := range n.messages() {
		if err := work.Tell(ctx, asker, message.headline, message.detail); err != nil {
			return err
		}
	}
	return nil
}

// messages masks the detail, and cuts it into pieces that each fit a message.
func (n notification) messages() []notification {
	detail := strings.TrimSpace(credential.Mask(n.detail))
	shown := text.Cut(detail, maxDetail)
	parts := markdown.Parts(shown, work.MaxDeskPart)
	if len(parts) <= 1 {
		return []notification{{n.headline, shown}}
	}
	var messages []notification
	for i, part := range parts {
		messages = append(messages, notification{fmt.Sprintf("%s (%d of %d)", n.headline, i+1, len(parts)), part})
	}
	if len(shown) < len(detail) {
		messages = append(messages, notification{headline: fmt.Sprintf("That was the first %d characters. The rest is at the desk.", maxDetail)})
	}
	return messages
}
