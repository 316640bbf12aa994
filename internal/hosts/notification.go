package hosts

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/credential"
	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

const (
	// maxDetail is how much of an agent's words a notification carries, in characters.
	maxDetail = 400
	// notifyTimeout stays under the minute that Gemini CLI gives a hook.
	notifyTimeout = 30 * time.Second
)

// A notification tells the owner of an event, and needs no answer.
type notification struct {
	// headline is in our own words, and detail in those of the host, its model or the owner.
	headline, detail string
}

// notification is what the owner is told of an event. It reports false for an event that does not concern them.
func (e event) notification(host Host) (notification, bool) {
	needsYou := host.Title + " needs you at the computer" + e.inFolder() + "."
	switch e.Name {
	case "Stop", "AfterAgent":
		finished := host.Title + " finished" + e.inFolder() + "."
		return notification{finished, cmp.Or(e.LastMessage, e.Response)}, true
	case "Notification":
		if e.waitsForUser() {
			return notification{needsYou, e.Message}, true
		}
	case permissionEvent:
		return notification{needsYou, e.firstQuestion()}, true
	}
	return notification{}, false
}

// waitsForUser tells a Notification event that blocks the agent from one that only informs, such as a sign-in.
func (e event) waitsForUser() bool {
	switch e.NotificationType {
	case "", "permission_prompt", "idle_prompt", "elicitation_dialog", "ToolPermission":
		return true
	}
	return false
}

// firstQuestion is what a call of [questionTool] asks first. It is empty for any other event.
func (e event) firstQuestion() string {
	if e.Tool != questionTool {
		return ""
	}
	var input struct{ Questions []struct{ Question string } }
	if err := json.Unmarshal(e.Input, &input); err != nil {
		return "" // The headline alone still calls the owner to the computer.
	}
	if len(input.Questions) == 0 {
		return ""
	}
	return input.Questions[0].Question
}

// inFolder ends a sentence with the event's folder, if it has one.
func (e event) inFolder() string {
	if e.Folder == "" {
		return ""
	}
	return " in " + request.QuoteName(e.Folder)
}

// send notifies the owner. If the channel refuses the detail, it sends the headline alone.
func (n notification) send(ctx context.Context, asker request.Asker) error {
	ctx, stop := context.WithTimeout(ctx, notifyTimeout)
	defer stop()
	err := asker.Notify(ctx, n.text())
	if !fault.Is(err, fault.InvalidArgument) {
		return err
	}
	if n.detail == "" {
		return err
	}
	return asker.Notify(ctx, n.headline)
}

// text masks before it cuts, since the start of a token is not recognized as one.
func (n notification) text() string {
	detail := strings.TrimSpace(credential.Mask(n.detail))
	return strings.TrimSpace(n.headline + "\n\n" + text.Shorten(detail, maxDetail))
}
