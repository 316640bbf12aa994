package work

import (
	"slices"
	"strings"
	"unicode"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// Command is something that the owner can type after a slash.
type Command struct {
	Name        string `json:"name" jsonschema:"Without the slash."`
	Description string `json:"description,omitempty"`
}

// The names of the owner's commands. A runner obeys them, and passes any other on to the host.
const (
	Stop   = "stop"
	New    = "new"
	Resume = "resume"
	Mode   = "mode"
	Model  = "model"
	Status = "status"
	Help   = "help"
)

// OwnerCommands lists them, in the order of the help.
var OwnerCommands = []Command{
	{Stop, "Stop the turn, and set queued messages aside"},
	{New, "Start a new session"},
	{Resume, "List this folder's sessions, or go on with one"},
	{Mode, "Show or change what the agent may do unasked"},
	{Model, "Show or change the model"},
	{Status, "Show what the agent is doing"},
	{Help, "List the commands"},
}

// ParseCommand reads a message that starts with one of [OwnerCommands], in any
// letter case or width. argument is the rest of it.
func ParseCommand(message string) (name, argument string, ok bool) {
	word, rest := strings.TrimSpace(message), ""
	if end := strings.IndexFunc(word, unicode.IsSpace); end >= 0 {
		word, rest = word[:end], word[end:]
	}
	name, hasSlash := strings.CutPrefix(text.FoldName(word), "/")
	if !hasSlash {
		return "", "", false
	}
	// Phones end a sentence by themselves.
	name = strings.TrimRight(name, ".!。")
	if !slices.ContainsFunc(OwnerCommands, func(command Command) bool { return command.Name == name }) {
		return "", "", false
	}
	return name, strings.TrimSpace(rest), true
}
