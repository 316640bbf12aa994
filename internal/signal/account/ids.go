package account

import (
	"strconv"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// provisionalIDPattern matches the id of a person whose UUID Signal has not told us yet:
// their phone number, or their PNI, which is the id that Signal gives to a phone number.
const provisionalIDPattern = `\+[1-9][0-9]{6,14}|(?i:pni):` + signalcli.UUIDPattern

var (
	personID      = text.LazyRegexp(`^` + signalcli.UUIDPattern + `$`)
	provisionalID = text.LazyRegexp(`^(?:` + provisionalIDPattern + `)$`)
	groupID       = text.LazyRegexp(`^(?i:group):([A-Za-z0-9+/]+)={0,2}$`)
	messageID     = text.LazyRegexp(`^(` + signalcli.UUIDPattern + `|` + provisionalIDPattern + `):([1-9][0-9]{0,15})$`)
)

// groupIDLength is the length of a group's id as base64, with its one or two signs of padding.
const groupIDLength = 44

// ParseChat returns a chat id in the one spelling that the mirror and the filters compare.
func ParseChat(typed string) (string, error) {
	typed = strings.TrimSpace(typed)
	if id := strings.ToLower(typed); personID().MatchString(id) {
		return id, nil
	}
	if match := groupID().FindStringSubmatch(typed); match != nil {
		unpadded := match[1]
		padding := groupIDLength - len(unpadded)
		if padding == 1 || padding == 2 {
			return mirror.GroupPrefix + unpadded + strings.Repeat("=", padding), nil
		}
	}
	return "", fault.Invalid("chat must be an id from signal_chat_read or signal_contact_read: a UUID, or group: and the group's id. " +
		"A name or a number is not one; list the chats with it as query.")
}

// ParseMessageID reads a message's id. Its error names the tool's argument that held it.
func ParseMessageID(argument, typed string) (mirror.MessageID, error) {
	match := messageID().FindStringSubmatch(strings.ToLower(strings.TrimSpace(typed)))
	if match == nil {
		return mirror.MessageID{}, fault.Invalid("%s must be a message's id as signal_chat_read gives it: the author's UUID, a colon and a time.", argument)
	}
	author := strings.Replace(match[1], "pni:", "PNI:", 1) // The mirror spells it as signal-cli does.
	sent, err := strconv.ParseInt(match[2], 10, 64)
	return mirror.MessageID{Author: author, Sent: sent}, err
}
