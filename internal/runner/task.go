package runner

import (
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/text"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// staleAfter is the age past which a message that the runner had not seen may no longer be meant.
const staleAfter = time.Hour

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
	isHostCommand := hostCommand.MatchString(words)
	switch {
	case isCommand && message.InGroup:
		t.command, t.argument = name, withoutMentions(argument, agentName)
	case isCommand:
		t.command, t.argument = name, argument
	case isHostCommand && message.InGroup:
		t.forHost = words
	case isHostCommand:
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
		rest, isOwnName := cutName(strings.TrimSpace(afterSign), agentName)
		if !isOwnName {
			rest = anyMention.ReplaceAllString(words, "")
		}
		if rest == words {
			return words
		}
		words = strings.TrimSpace(strings.TrimLeft(rest, ",:"))
	}
}

// cutName returns what follows name, and whether words start with that name and no longer one.
func cutName(words, name string) (rest string, found bool) {
	start := text.Cut(words, utf8.RuneCountInString(name))
	rest = words[len(start):]
	nameEnds := rest == "" || strings.ContainsAny(rest[:1], " \t\n,:/")
	return rest, nameEnds && text.FoldName(start) == text.FoldName(name)
}

// age is how long it had waited when the hub handed it over.
func (t *task) age() time.Duration { return time.Duration(t.AgeSeconds) * time.Second }

func (t *task) isStale() bool { return t.age() > staleAfter }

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
