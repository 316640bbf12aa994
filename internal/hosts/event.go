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
	"github.com/wigwag-mcp/wigwag/internal/text"
)

const (
	// maxEventBytes is far above a tool call that writes a whole source file.
	maxEventBytes = 16 << 20
	// maxProjectName is in characters.
	maxProjectName = 24

	// permissionEvent comes when a host is about to show its permission prompt.
	permissionEvent = "PermissionRequest"
	// questionTool raises a prompt that wants answers. Allowing it would give empty ones.
	questionTool = "AskUserQuestion"
)

// An event is what a host writes to its hook.
type event struct {
	Name    string `json:"hook_event_name"`
	Session string `json:"session_id"`
	Folder  string `json:"cwd"`

	// Tool and Input come with a permission prompt.
	Tool string `json:"tool_name"`
	// Input stays raw: a struct would drop unknown keys and merge those that differ in case.
	Input json.RawMessage `json:"tool_input"`

	// Message and NotificationType come with a Notification event.
	Message          string `json:"message"`
	NotificationType string `json:"notification_type"`

	// LastMessage is the agent's last answer in a turn that has ended. Gemini CLI sends it as Response.
	LastMessage string `json:"last_assistant_message"`
	Response    string `json:"prompt_response"`
}

// readEvent decodes one event, and masks any secret in the names of its folder and tool.
func readEvent(in io.Reader) (event, error) {
	var e event
	limited := &io.LimitedReader{R: in, N: maxEventBytes}
	if err := json.NewDecoder(limited).Decode(&e); err != nil {
		if limited.N == 0 {
			return event{}, fmt.Errorf("the host's event is over %d MiB", maxEventBytes>>20)
		}
		// The library's own message is left out, since it may quote the event.
		return event{}, errors.New("standard input is not a hook's JSON event; this command is for the host to run")
	}
	e.Folder = credential.Mask(e.Folder)
	e.Tool = credential.Mask(e.Tool)
	return e, nil
}

// sessionID names the host's session to the owner, as in "codex-shop-3fa9". Every event of one session gives the same.
func (e event) sessionID(host Host) string {
	sum := sha256.Sum256([]byte(e.Session))
	return fmt.Sprintf("%s-%s-%x", host.Name, ProjectName(e.Folder), sum[:2])
}

// ProjectName is a folder's name as a session id can hold it: its words, joined by hyphens.
func ProjectName(folder string) string {
	separates := func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) }
	name := strings.Join(strings.FieldsFunc(filepath.Base(folder), separates), "-")
	return text.Cut(cmp.Or(name, "agent"), maxProjectName)
}
