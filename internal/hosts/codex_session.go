package hosts

// This file gives a session of Codex a message, and reads from its transcript how far it has got.

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"strings"
)

// ErrOnlyQueued says that Codex has a message, but has not started on it.
var ErrOnlyQueued = errors.New("it is queued, and runs when the session is next opened")

// QueueInCodex makes message a user's turn of a session, whether or not a terminal has that open.
// If Codex refuses, the error is what it said.
func QueueInCodex(ctx context.Context, at Place, sessionID, message string) error {
	if extension := strings.ToLower(filepath.Ext(at.Program)); extension == ".cmd" || extension == ".bat" {
		// Windows would have its shell read the message.
		return fmt.Errorf("%s is a batch file, which cannot be given a message safely; set CODEX_PATH to codex.exe", at.Program)
	}
	// A closed session runs in the daemon, which nothing has started after a reboot. If this fails, the next step says so.
	_, _, _ = at.run(ctx, "app-server", "daemon", "start")
	_, said, err := at.run(ctx, "queue", "--thread="+sessionID, "--message="+message, "--resume")
	if err != nil {
		if said == "" {
			return err
		}
		return errors.New(said)
	}
	if strings.Contains(said, "could not resume") {
		return ErrOnlyQueued
	}
	return nil
}

// CodexTurnEnds gives the last record of each turn that both starts and ends after a place in a transcript, and the place after it.
func CodexTurnEnds(transcript string, from int64) iter.Seq2[CodexRecord, int64] {
	return func(yield func(CodexRecord, int64) bool) {
		inTurn := false
		for record, end := range ReadTranscript[CodexRecord](transcript, from) {
			inTurn = inTurn || record.startsTurn()
			if !inTurn || !record.EndsTurn() {
				continue
			}
			inTurn = false
			if !yield(record, end) {
				return
			}
		}
	}
}

// CodexRecord is the little that wigwag reads of a line in Codex's transcript.
type CodexRecord struct {
	Payload struct {
		Type  string
		Error struct{ Message string }
	}
}

func (r CodexRecord) startsTurn() bool { return r.Payload.Type == "task_started" }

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
