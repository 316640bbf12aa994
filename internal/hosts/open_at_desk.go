package hosts

import "context"

// OpenAtDesk reports whether a live process of the host has this session open.
//
// Claude Code would resume such a session, and its history would then fork silently. Other
// hosts are not asked. A session that an ACP adapter has open counts too, so ask before starting one.
func (h Host) OpenAtDesk(ctx context.Context, at Place, sessionID string) (bool, error) {
	if h.Name != ClaudeCode.Name {
		return false, nil
	}
	var open []struct {
		SessionID string `json:"sessionId"`
	}
	if err := at.query(ctx, &open, "agents", "--json"); err != nil {
		return false, err
	}
	for _, session := range open {
		if session.SessionID == sessionID {
			return true, nil
		}
	}
	return false, nil
}
