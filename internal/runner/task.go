package runner

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/text"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// A task is a message that expects the agent's reply.
type task struct {
	work.Message
	// command is one of [work.OwnerCommands] or empty, and argument is what followed it.
	command, argument string
	// forHost is a slash command of the host's, without the mentions before it, or empty.
	forHost string
	// waited says that it was queued behind another, so that its answer should name it.
	waited bool
	// cannotSteer says that it has to wait for a turn of its own.
	cannotSteer bool
}

// newTask reads a message to the agent of that name.
func newTask(message work.Message, agentName string) *task {
	t := &task{Message: message}
	// An answer to a question is no command either, least of all an option that an agent wrote.
	if !message.FromOwner || message.IsOption || message.Outcome == request.Answered {
		return t
	}
	words := strings.TrimSpace(message.Text)
	if message.InGroup {
		words = withoutMentions(words, agentName)
	}
	name, argument, isCommand := work.ParseCommand(words)
	switch {
	case isCommand && message.InGroup:
		t.command, t.argument = name, withoutMentions(argument, agentName)
	case isCommand:
		t.command, t.argument = name, argument
	case !hostCommand.MatchString(words):
	case message.InGroup:
		t.forHost = words
	default:
		t.forHost = message.Text
	}
	return t
}

var (
	// hostCommand does not match a path, such as /etc/hosts.
	hostCommand = regexp.MustCompile(`^/[^\s/]+(\s|$)`)
	anyMention  = regexp.MustCompile(`^[@＠]\s?[^\s/]+`)
)

// withoutMentions drops the @names that words start with. The agent's own may have spaces in it.
func withoutMentions(words, agentName string) string {
	for {
		sign, afterSign := text.CutAddressSign(words)
		if sign != "@" {
			return words
		}
		afterSign = strings.TrimSpace(afterSign)
		start := text.Cut(afterSign, utf8.RuneCountInString(agentName))
		rest := afterSign[len(start):]
		nameEnds := rest == "" || strings.ContainsAny(rest[:1], " \t\n,:/")
		if !nameEnds || text.FoldName(start) != text.FoldName(agentName) {
			rest = anyMention.ReplaceAllString(words, "")
		}
		if rest == words {
			return words
		}
		words = strings.TrimSpace(strings.TrimLeft(rest, ",:"))
	}
}

// isNote reports whether the owner wrote it beside their decision on a request.
func (t *task) isNote() bool { return t.Outcome == request.Approved || t.Outcome == request.Declined }

// canSteer is true for the owner's plain words. After a rejection some hosts end
// the turn, so words that came with one would be lost in it.
func (t *task) canSteer() bool {
	isPlain := t.command == "" && t.forHost == ""
	return t.FromOwner && isPlain && t.Outcome != request.Declined && !t.cannotSteer
}

func idsOf(tasks []*task) []string {
	ids := make([]string, len(tasks))
	for i, t := range tasks {
		ids[i] = t.ID
	}
	return ids
}
