package hook

// Six seconds into any dialog, Claude Code sends a Notification event. For most dialogs it has called the hook
// before, and that one leaves a mark, so that the owner does not hear of the same prompt twice.

import (
	"os"
	"path/filepath"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hosts"
)

// markLasts covers those six seconds.
const markLasts = 10 * time.Second

// markFolder has a dot, which keeps it from being taken for a Signal account's.
func (v *visit) markFolder() string { return filepath.Join(v.StateDir, "open.prompts") }

func (v *visit) markFile() string { return filepath.Join(v.markFolder(), v.session.Name) }

// markPrompt says that the session's present prompt is being seen to. If that fails, the owner gets one notice too many.
func (v *visit) markPrompt() {
	if v.Host.Name != hosts.ClaudeCode.Name {
		return
	}
	now := time.Now()
	if os.Chtimes(v.markFile(), now, now) == nil {
		return
	}
	v.removeOldMarks()
	_ = os.MkdirAll(v.markFolder(), 0o700)
	_ = os.WriteFile(v.markFile(), nil, 0o600)
	_ = os.Chtimes(v.markFile(), now, now)
}

// unmarkPrompt is for a prompt that is over, since the next dialog may be one that no hook is called for.
func (v *visit) unmarkPrompt() { _ = os.Remove(v.markFile()) }

// repeatsPrompt reports whether the event only says again that a prompt is open.
func (v *visit) repeatsPrompt() bool {
	return v.event.Name == notificationEvent && isFreshMark(v.markFile())
}

func isFreshMark(file string) bool {
	info, err := os.Stat(file)
	if err != nil {
		return false
	}
	return time.Since(info.ModTime()).Abs() < markLasts
}

func (v *visit) removeOldMarks() {
	marks, _ := os.ReadDir(v.markFolder())
	for _, mark := range marks {
		if file := filepath.Join(v.markFolder(), mark.Name()); !isFreshMark(file) {
			_ = os.Remove(file)
		}
	}
}
