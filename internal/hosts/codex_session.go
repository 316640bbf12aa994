package hosts

// This file gives a session of Codex a message, and reads from its transcript how far it has got.

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
)

// QueueInCodex makes message a user's turn of a session, whether or not a terminal has that open.
// If Codex refuses, the error is what it said.
func QueueInCodex(ctx context.Context, at Place, sessionID, message string) error {
	if extension := strings.ToLower(filepath.Ext(at.Program)); extension == ".cmd" || extension == ".bat" {
		// Windows would have its shell read the message.
		return fmt.Errorf("%s is a batch file, which cannot be given a message safely; set CODEX_PATH to codex.exe", at.Program)
	}
	_, err := at.run(ctx, "queue", "--thread="+sessionID, "--message="+message, "--resume")
	if exit, refused := errors.AsType[*exec.ExitError](err); refused && len(exit.Stderr) > 0 {
		return errors.New(strings.TrimSpace(string(exit.Stderr)))
	}
	return err
}

// CodexRecord is the little that wigwag reads of a line in Codex's transcript.
type CodexRecord struct {
	Payload struct {
		Type  string
		Error struct{ Message string }
	}
}

// StartsTurn reports whether a turn has begun.
func (r CodexRecord) StartsTurn() bool { return r.Payload.Type == "task_started" }

// EndsTurn reports whether a turn is over.
func (r CodexRecord) EndsTurn() bool {
	return r.Payload.Type == "task_complete" || r.Payload.Type == "turn_aborted"
}

// Failure says why a turn has failed, if it has.
func (r CodexRecord) Failure() string { return r.Payload.Error.Message }

// Completed reports whether a turn has ended with an answer. Only then does Codex call its hook.
func (r CodexRecord) Completed() bool { return r.Payload.Type == "task_complete" && r.Failure() == "" }

// EndsCall reports whether a tool call has run, or was refused.
func (r CodexRecord) EndsCall() bool { return strings.HasSuffix(r.Payload.Type, "_call_output") }
