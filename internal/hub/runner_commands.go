package hub

// In a group the owner addresses a slash command with mentions, as in "@Ann Lee /stop" or
// "/stop@Ada". Only the hub knows where each name ends, so it takes them out for a runner.

import (
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/text"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// mayBeAddressedCommand is a quick look, which spares most messages a query for their chat's members.
func mayBeAddressedCommand(message string) bool {
	return strings.ContainsAny(message, atSigns) && strings.ContainsAny(message, "/／")
}

// bareCommand returns a slash command without the mentions that address it. For any other message it is empty.
func bareCommand(message string, members []store.Member) string {
	reader := nameReader{present: slices.Concat(everyoneNames, convert(members, func(m store.Member) string { return text.FoldMention(m.Name) }))}
	rest := reader.skipMentions(message)
	if name, argument, isOwners := work.ParseCommand(rest); isOwners {
		return strings.TrimSpace("/" + name + " " + reader.skipMentions(argument))
	}
	if work.IsSlashCommand(rest) {
		return rest
	}
	return ""
}

// skipMentions drops the present @names that a message starts with.
func (r nameReader) skipMentions(message string) string {
	for {
		message = strings.TrimSpace(message)
		sign, afterSign := text.CutAddressSign(message)
		if sign != "@" {
			return message
		}
		name, _ := r.read(afterSign)
		if name == "" {
			return message
		}
		message = afterName(afterSign, name)
	}
}

// withMentionSetOff makes "/stop@Ada" a mention of Ada. Anywhere else, an @ that follows a word is part of an address.
func withMentionSetOff(message string) string {
	if name, argument, isOwners := work.ParseCommand(message); isOwners {
		return "/" + name + " " + argument
	}
	return message
}
