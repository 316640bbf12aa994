package hosts

// Each process of Claude Code keeps its state in a file, which `claude agents` lists. The file is not
// documented, but it is cheap enough to read several times a second, and only it says when the state changed.

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// ClaudeProcess is the state of a running Claude Code.
type ClaudeProcess struct {
	PID       int    `json:"pid"`
	SessionID string `json:"sessionId"`
	// Entrypoint says what runs it.
	Entrypoint string `json:"entrypoint"`
	Status     string `json:"status"`
	// StatusAt is when Status last changed, in Unix milliseconds.
	StatusAt int64 `json:"statusUpdatedAt"`
}

// InTerminal reports whether it draws Claude Code's own interface, which `claude -p` does not.
func (p ClaudeProcess) InTerminal() bool { return p.Entrypoint == "cli" }

// DialogSince returns when it began to show a dialog. That is the zero time while it shows none.
func (p ClaudeProcess) DialogSince() time.Time {
	if p.Status != "waiting" {
		return time.Time{}
	}
	return time.UnixMilli(p.StatusAt)
}

// ClaudeProcessFile names the file of a process, given the session's [Session.Profile].
func ClaudeProcessFile(profile, pid string) string {
	home, _ := os.UserHomeDir() // Without one, the file is not found.
	return filepath.Join(cmp.Or(profile, filepath.Join(home, ".claude")), "sessions", pid+".json")
}

// ReadClaudeProcess fails with [fs.ErrNotExist] if the process has ended. Any other error may be a file that is half written.
func ReadClaudeProcess(file string) (ClaudeProcess, error) {
	content, err := os.ReadFile(file)
	if err != nil {
		return ClaudeProcess{}, err
	}
	var process ClaudeProcess
	if err := json.Unmarshal(content, &process); err != nil {
		return ClaudeProcess{}, err
	}
	if !isRunning(process.PID) {
		return ClaudeProcess{}, fs.ErrNotExist // It was killed, and left its file.
	}
	return process, nil
}

func isRunning(pid int) bool {
	process, err := os.FindProcess(pid)
	if err != nil {
		return false
	}
	defer func() { _ = process.Release() }()
	return !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}

// adapterEntrypoint is that of a Claude Code which the ACP adapter has started.
const adapterEntrypoint = "sdk-ts"

// HeldAtDesk reports whether a session of Claude Code is open in anything but an adapter such as the runner's.
// It is for choosing what to offer. [Host.OpenAtDesk] has the last word before a session is resumed.
func HeldAtDesk(profile, sessionID string) bool {
	folder := filepath.Dir(ClaudeProcessFile(profile, ""))
	files, _ := os.ReadDir(folder) // No folder means no process.
	for _, file := range files {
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
