package hook

// Some seconds into any dialog, Claude Code sends a Notification event. For most dialogs it has called the
// hook before, and that one leaves a mark, so that the owner does not hear of the same prompt twice.
// A mark is a file, named after the session, that says when the dialog began.

import (
	"os"
	"path/filepath"
	"time"
)

// markFolder has a dot, which keeps it from being taken for a Signal account's.
func (v *invocation) markFolder() string { return filepath.Join(v.StateDir, "open.prompts") }

func (v *invocation) markFile() string { return filepath.Join(v.markFolder(), v.session.Name) }

func markOf(dialogSince time.Time) string { return dialogSince.UTC().Format(time.RFC3339Nano) }

// markDialog says that the session's present dialog is already being put to the owner. If that fails, the owner gets one notice too many.
func (v *invocation) markDialog() {
	process, _ := v.claudeProcess()
	if process.DialogSince().IsZero() {
		return
	}
	v.removeOldMarks()
	_ = os.MkdirAll(v.markFolder(), 0o700)
	_ = os.WriteFile(v.markFile(), []byte(markOf(process.DialogSince())), 0o600)
}

// repeatsPrompt reports whether the event only says again that a prompt is open.
func (v *invocation) repeatsPrompt() bool {
	if v.event.Name != notificationEvent {
		return false
	}
	process, found := v.claudeProcess()
	if !found {
		return v.event.NotificationType == "permission_prompt" // Nearly all of those follow a permission event.
	}
	mark, _ := os.ReadFile(v.markFile()) // No mark is no repeat.
	return string(mark) == markOf(process.DialogSince())
}

func (v *invocation) removeOldMarks() {
	marks, _ := os.ReadDir(v.markFolder())
	for _, mark := range marks {
		info, err := mark.Info()
		if err != nil {
			continue
		}
		if time.Since(info.ModTime()) > watchFor {
			_ = os.Remove(filepath.Join(v.markFolder(), mark.Name()))
		}
	}
}
