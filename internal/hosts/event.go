package hosts

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/wigwag-mcp/wigwag/internal/credential"
)

// maxEvent is far above a tool call that writes a whole source file.
const maxEvent = 16 << 20

// An event is what a host writes to its hook.
type event struct {
	Name    string `json:"hook_event_name"`
	Session string `json:"session_id"`
	Folder  string `json:"cwd"`

	Tool string `json:"tool_name"`
	// Input stays raw: a struct would drop unknown keys and merge those that differ in case.
	Input json.RawMessage `json:"tool_input"`

	Message          string `json:"message"`
	NotificationType string `json:"notification_type"`
	LastMessage      string `json:"last_assistant_message"`
	Response         string `json:"prompt_response"`
}

func readEvent(in io.Reader) (event, error) {
	var e event
	limited := &io.LimitedReader{R: in, N: maxEvent}
	switch err := json.NewDecoder(limited).Decode(&e); {
	case err != nil && limited.N == 0:
		return event{}, errors.New("the host's event is over 16 MiB")
	case err != nil:
		// The library's message may quote the event.
		return event{}, errors.New("standard input is not a hook's JSON event; this command is for the host to run")
	}
	e.Folder, e.Tool = credential.Mask(e.Folder), credential.Mask(e.Tool)
	return e, nil
}

// sessionID is the same for every hook of one of the host's sessions, and tells it from the others.
func (e event) sessionID(host Host) string {
	sum := sha256.Sum256([]byte(e.Session))
	return fmt.Sprintf("%s-%s-%x", host.Name, ProjectName(e.Folder), sum[:2])
}

// ProjectName is a folder's name as a session id can hold it.
func ProjectName(folder string) string {
	const longest = 24
	words := strings.FieldsFunc(filepath.Base(folder), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) })
	return fmt.Sprintf("%.*s", longest, cmp.Or(strings.Join(words, "-"), "agent"))
}
