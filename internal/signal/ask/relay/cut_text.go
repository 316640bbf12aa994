package relay

import (
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/request/match"
)

// tellOfCutText tells the owner that their text came cut, unless it is a note of their own.
func (r routing) tellOfCutText(result match.Result, queued bool) error {
	if !r.Input.IsCut || !r.Chat.IsOwners {
		return nil
	}
	mayBeForAgent, err := r.mayBeForAgent(result, queued)
	if err != nil {
		return err
	}
	if !mayBeForAgent {
		return nil
	}
	return r.tx.QueueNotice(r.Arrival.Chat, match.CutNotice(r.Input))
}

func (r routing) mayBeForAgent(result match.Result, queued bool) (bool, error) {
	switch {
	case queued, result.Visible, result.Request.Exists(), !r.Chat.Shared:
		return true, nil
	case strings.TrimSpace(r.Input.Text) == "":
		// Its address or code is lost with the rest.
		return r.hubListens || len(r.Chat.Open) > 0, nil
	case r.hubListens && r.Input.Kind == match.Edit:
		return r.continuesHubConversation()
	}
	return false, nil
}
