package hook

// No host tells a hook that its dialog was answered. This file finds that out from what the host keeps on the disk.
// The hosts do not document those files. Where they are missing, a prompt that was already open is not
// sent, and a request that is answered at the desk stays on the phone until its time is up.

import (
	"context"
	"errors"
	"io/fs"
	"sync"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/request"
)

const (
	// lookEvery is how soon a waiting hook notices an answer at the desk, or `wigwag away`.
	lookEvery = 250 * time.Millisecond
	// dialogPatience is how long Claude Code gets to draw a dialog that it is sure to draw.
	dialogPatience = 5 * time.Second
	// shortPatience is for one that it may draw only after the hook, or never.
	shortPatience = 500 * time.Millisecond
)

var errHostEnded = errors.New("the host has ended")

// A dialog is a prompt on the host's screen. It is safe for concurrent use.
type dialog struct {
	mu sync.Mutex
	// look is [dialog.ending], and may remember how far it has read.
	look func() error
}

// ending is nil while the host still waits, and then [request.ErrAnsweredAtDesk] or [errHostEnded].
func (d *dialog) ending() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.look()
}

// isOver is false for a nil dialog, which stands for one that the host has yet to show.
func (d *dialog) isOver() bool { return d != nil && d.ending() != nil }

// findDialogBesideHook returns the dialog that Claude Code shows while this hook runs. It is nil if the host waits for the hook
// instead. Codex always does, and so does Claude Code under `claude -p` and for a subagent in the background.
func (v *invocation) findDialogBesideHook(ctx context.Context) *dialog {
	process, found := v.claudeProcess()
	if !found || !process.InTerminal() {
		return nil
	}
	if v.event.Subagent == "" {
		return v.awaitClaudeDialog(ctx, dialogPatience, time.Time{})
	}
	// A dialog from long before is another agent's, and says nothing of this one's.
	return v.awaitClaudeDialog(ctx, shortPatience, v.began.Add(-shortPatience))
}

// findDialogAfterHook returns the dialog that the host shows once its hook has ended, or nil if that cannot be followed.
func (v *invocation) findDialogAfterHook(ctx context.Context, transcriptEnd int64) *dialog {
	switch v.Host.Name {
	case hosts.ClaudeCode.Name:
		return v.awaitClaudeDialog(ctx, dialogPatience, time.Time{})
	case hosts.Codex.Name:
		return codexDialog(v.session.Transcript, transcriptEnd)
	}
	return &dialog{look: func() error {
		if hosts.TranscriptEnd(v.session.Transcript) != transcriptEnd {
			return request.ErrAnsweredAtDesk
		}
		return nil
	}}
}

// canFollowDialog reports whether a watcher could tell when the prompt is over.
func (v *invocation) canFollowDialog() bool {
	if v.Host.Name != hosts.ClaudeCode.Name {
		return hosts.TranscriptEnd(v.session.Transcript) > 0
	}
	process, found := v.claudeProcess()
	return found && process.InTerminal()
}

func (v *invocation) claudeProcessFile() string {
	return hosts.ClaudeProcessFile(v.session.Profile, v.Getenv("CLAUDE_PID"))
}

// claudeProcess reports false for any other host, and for a Claude Code that keeps no such file.
func (v *invocation) claudeProcess() (process hosts.ClaudeProcess, found bool) {
	if v.Host.Name != hosts.ClaudeCode.Name {
		return hosts.ClaudeProcess{}, false
	}
	process, err := hosts.ReadClaudeProcess(v.claudeProcessFile())
	if err != nil {
		return hosts.ClaudeProcess{}, false
	}
	return process, process.SessionID == v.session.ID
}

// awaitClaudeDialog returns nil unless a dialog that began after notBefore shows in time.
func (v *invocation) awaitClaudeDialog(ctx context.Context, patience time.Duration, notBefore time.Time) *dialog {
	ctx, stop := context.WithTimeout(ctx, patience)
	defer stop()
	for {
		process, _ := v.claudeProcess()
		if since := process.DialogSince(); since.After(notBefore) {
			v.markDialog()
			return claudeDialog(v.claudeProcessFile(), since, v.followCall())
		}
		if !loop.Sleep(ctx, 20*time.Millisecond) {
			return nil
		}
	}
}

// claudeDialog goes by the time at which the wait began, since the next dialog may follow between two looks.
// That time stays the same while the dialogs of parallel calls follow each other, so hasResult is asked too.
func claudeDialog(processFile string, since time.Time, hasResult func() bool) *dialog {
	return &dialog{look: func() error {
		process, err := hosts.ReadClaudeProcess(processFile)
		if errors.Is(err, fs.ErrNotExist) {
			return errHostEnded
		}
		if err != nil {
			return nil // The next look may be able to read it.
		}
		if !process.DialogSince().Equal(since) || hasResult() {
			return request.ErrAnsweredAtDesk
		}
		return nil
	}}
}

func codexDialog(transcript string, from int64) *dialog {
	return &dialog{look: func() error {
		for record, end := range hosts.ReadTranscript[hosts.CodexRecord](transcript, from) {
			if record.EndsCall() || record.EndsTurn() {
				return request.ErrAnsweredAtDesk
			}
			from = end
		}
		return nil
	}}
}
