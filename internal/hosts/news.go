package hosts

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/credential"
)

// maxDetail is how much of an agent's words a notification carries, in characters.
const maxDetail = 400

// news is a notification: our own headline, and the words of the host or its model.
type news struct{ headline, detail string }

// questionTool is a prompt that wants answers. Allowing it would give empty ones.
const questionTool = "AskUserQuestion"

// news is what the owner is told of an event, if anything.
func (e event) news(host Host) (news, bool) {
	switch e.Name {
	case "Stop", "AfterAgent":
		return news{host.Title + " finished" + e.place() + ".", cmp.Or(e.LastMessage, e.Response)}, true
	case "Notification":
		switch e.NotificationType {
		case "", "permission_prompt", "idle_prompt", "elicitation_dialog", "ToolPermission":
			return e.needsInput(host, e.Message), true
		}
	case permissionRequest:
		var input struct{ Questions []struct{ Question string } }
		if e.Tool == questionTool && json.Unmarshal(e.Input, &input) == nil && len(input.Questions) > 0 {
			return e.needsInput(host, input.Questions[0].Question), true
		}
		return e.needsInput(host, ""), true
	}
	return news{}, false
}

func (e event) needsInput(host Host, detail string) news {
	return news{host.Title + " needs you at the computer" + e.place() + ".", detail}
}

// text masks before it cuts, since the start of a token is not recognized as one.
func (n news) text() string {
	detail := strings.TrimSpace(credential.Mask(n.detail))
	return strings.TrimSpace(n.headline + "\n\n" + shorten(detail, maxDetail))
}

func shorten(text string, limit int) string {
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	return fmt.Sprintf("%.*s…", limit, text)
}
