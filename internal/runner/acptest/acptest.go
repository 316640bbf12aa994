// Package acptest has a scripted ACP agent, whose messages have the shapes that Claude Code's adapter sends.
//
// The agent does what the last block of its prompt says, one line after another.
// A line that is none of these is answered with "You said: " and that line:
//
//	SAY text          adds to the answer, where \n is a line feed
//	SHOW name         adds that PNG of its folder to the answer
//	RUN command       asks to run it, and says "ran", "ran always" or "refused"
//	EDIT path         asks to change a file
//	PLAN              asks to follow a plan
//	PERMIT json       asks with these params of session/request_permission, and says the option's id
//	FORM json         asks with these params of elicitation/create, and says the reply
//	TOOL name json    calls a tool of its MCP server, and says the result
//	UPDATE json       sends this session/update
//	STREAM n size ms  says n chunks of size bytes, that far apart. Each starts with its time in nanoseconds.
//	SLEEP ms          waits
//	GATE name         waits until its folder has a file of that name
//	HANG              waits until the turn is cancelled
//	DEAF              never ends the turn
//	LATER text        says this after the turn has ended
//	HISTORY           says the last block of each earlier prompt of its session
//	ENV               says its environment
//	QUIET             does nothing
//	END reason        ends the turn with that stop reason
//	FAIL message      fails the turn
//	CRASH             exits
//	GARBAGE n         writes n lines that are not JSON
//	ENDLESS           writes a line that never ends
//
// Its flags are in agent/main.go. It keeps its sessions and its log in its folder.
package acptest

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// Package is the agent's, from the module's root.
const Package = "internal/runner/acptest/agent"

// LogName is the file in its folder to which the agent appends each [Event].
const LogName = "acp-events.jsonl"

// Event is something that the agent was told.
type Event struct {
	// Kind is "start", "new", "resume", "fork", "prompt", "steer", "permission", "mode", "model", "cancel" or "exit".
	Kind    string
	PID     int
	AtNanos int64
	Session string `json:",omitempty"`
	// Texts are the blocks of a prompt, or the title of a call that it asked about.
	Texts    []string  `json:",omitempty"`
	Pictures []Picture `json:",omitempty"`
	// Value is the mode, the model, or the option that it was given, which is "cancelled" if there was none.
	Value string `json:",omitempty"`
}

// Picture is an image block of a prompt.
type Picture struct {
	MIMEType string
	Data     []byte
}

// Last is the last of the event's texts.
func (e Event) Last() string { return e.Texts[len(e.Texts)-1] }

// Program builds the agent, and returns its path. The test's package needs [testenv.Main].
func Program(t testing.TB) string { return testenv.Build(t, Package) }

// Events reads those of one kind, or of all if that is empty, from the log in a folder.
func Events(t testing.TB, folder, kind string) []Event {
	t.Helper()
	log, err := os.ReadFile(filepath.Join(folder, LogName))
	if os.IsNotExist(err) {
		return nil
	}
	testenv.Check(t, err)
	var events []Event
	for line := range bytes.Lines(log) {
		if !bytes.HasSuffix(line, []byte("\n")) {
			break // It is being written.
		}
		var event Event
		testenv.Check(t, json.Unmarshal(line, &event))
		if kind == "" || event.Kind == kind {
			events = append(events, event)
		}
	}
	return events
}
