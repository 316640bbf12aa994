package hosts

// This file gives a session of Codex a message, and reads from its transcript how far it has got.

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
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

// TranscriptEnd is the place in a transcript from which a reader gets only what is written later.
func TranscriptEnd(file string) int64 {
	info, err := os.Stat(file)
	if err != nil {
		return 0
	}
	return info.Size()
}

// CodexRecord is the little that wigwag reads of a line in Codex's transcript.
type CodexRecord struct {
	Type  string
	Error struct{ Message string }
	// End is the place after it.
	End int64 `json:"-"`
}

// StartsTurn reports whether a turn has begun.
func (r CodexRecord) StartsTurn() bool { return r.Type == "task_started" }

// EndsTurn reports whether a turn is over. If it failed, Error says why.
func (r CodexRecord) EndsTurn() bool { return r.Type == "task_complete" || r.Type == "turn_aborted" }

// Completed reports whether a turn has ended with an answer. Only then does Codex call its hook.
func (r CodexRecord) Completed() bool { return r.Type == "task_complete" && r.Error.Message == "" }

// EndsCall reports whether a tool call has run, or was refused.
func (r CodexRecord) EndsCall() bool { return strings.HasSuffix(r.Type, "_call_output") }

// ReadCodexTranscript returns the whole records after a place. What cannot be read is left for later.
func ReadCodexTranscript(file string, from int64) (records []CodexRecord) {
	transcript, err := os.Open(file)
	if err != nil {
		return nil
	}
	defer transcript.Close()
	if _, err := transcript.Seek(from, io.SeekStart); err != nil {
		return nil
	}
	lines := bufio.NewReader(transcript)
	for end := from; ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return records
		}
		end += int64(len(line))
		var record struct{ Payload CodexRecord }
		_ = json.Unmarshal(line, &record) // A record of another shape is of no interest.
		record.Payload.End = end
		records = append(records, record.Payload)
	}
}
