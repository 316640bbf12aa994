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
	word, rest := withoutBackticks(strings.TrimSpace(message)), ""
	endsWord := func(r rune) bool { return unicode.IsSpace(r) || r == '@' || r == '＠' }
	if end := strings.IndexFunc(word, endsWord); end >= 0 {
		word, rest = word[:end], word[end:]
	}
	name, hasSlash := strings.CutPrefix(text.FoldName(word), "/")
	if !hasSlash {
		return "", "", false
	}
	// People punctuate, and phones end a sentence by themselves.
	name = strings.TrimRight(name, ".!?,:;。、")
	if !slices.ContainsFunc(OwnerCommands, func(command Command) bool { return command.Name == name }) {
		return "", "", false
	}
	return name, strings.TrimSpace(rest), true
}

// withoutBackticks unwraps a message that is all one piece of code, as the help shows commands.
func withoutBackticks(message string) string {
	if strings.HasPrefix(message, "`") && strings.HasSuffix(message, "`") {
		return strings.Trim(message, "`")
	}
	return message
}

// slashWord is how a command starts, once folded.
var slashWord = text.LazyRegexp(`^/[\pL$][\pL\pN_:-]*[.!。]?(?: |$)`)

// IsSlashCommand reports whether a message starts with any /word. A path such as /srv/shop or /notes.txt is none.
func IsSlashCommand(message string) bool {
	const longestStart = 200 // Folding all of a long message would be wasted.
	return slashWord().MatchString(text.FoldName(text.Cut(strings.TrimSpace(message), longestStart)))
}
