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
	return filepath.Join(claudeFolder(profile, home), "sessions", pid+".json")
}

// claudeFolder holds Claude Code's settings and sessions. profile is the value of its ProfileVariable.
func claudeFolder(profile, home string) string {
	return cmp.Or(profile, filepath.Join(home, ".claude"))
}

// ReadClaudeProcess fails with [fs.ErrNotExist] if the process has ended.
func ReadClaudeProcess(file string) (process ClaudeProcess, err error) {
	// The host rewrites the file in place, so a read may find half of it.
	const tries = 5
	for range tries {
		var content []byte
		content, err = os.ReadFile(file)
		if err != nil {
			return ClaudeProcess{}, err
		}
		if err = json.Unmarshal(content, &process); err == nil {
			break
		}
		time.Sleep(10 * time.Millisecond)
	}
	if err != nil {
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
