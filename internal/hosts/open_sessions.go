package hosts

import (
	"context"
	"os"
	"path/filepath"
)

// OpenAnywhere reports whether a live process of the host has this session open.
//
// Claude Code would resume such a session, and its history would then fork silently. Other
// hosts are not asked. A session that an ACP adapter has open counts too, so ask before starting one.
func (h Host) OpenAnywhere(ctx context.Context, at Place, sessionID string) (bool, error) {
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

// adapterEntrypoint is that of a Claude Code which the ACP adapter has started.
const adapterEntrypoint = "sdk-ts"

// OpenOutsideAdapter reports whether a session of Claude Code is open in anything but an adapter such as the runner's.
// It is for choosing what to offer. [Host.OpenAnywhere] has the last word before a session is resumed.
func OpenOutsideAdapter(profile, sessionID string) bool {
	folder := filepath.Dir(ClaudeProcessFile(profile, ""))
	files, _ := os.ReadDir(folder) // No folder means no process.
	for _, file := range files {
		if filepath.Ext(file.Name()) != ".json" {
			continue
		}
		process, err := ReadClaudeProcess(filepath.Join(folder, file.Name()))
		if err != nil {
			continue
		}
		if process.SessionID == sessionID && process.Entrypoint != adapterEntrypoint {
			return true
		}
	}
	return false
}
