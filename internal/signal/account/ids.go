package account

import (
	"strconv"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// standInPattern is the id of a person whose UUID Signal has not yet told us.
const standInPattern = `\+[1-9][0-9]{6,14}|(?i:pni):` + signalcli.UUIDPattern

var (
	personID  = text.LazyRegexp(`^` + signalcli.UUIDPattern + `$`)
	standInID = text.LazyRegexp(`^(?:` + standInPattern + `)$`)
	groupID   = text.LazyRegexp(`^(?i:group):([A-Za-z0-9+/]+)={0,2}$`)
	messageID = text.LazyRegexp(`^(` + signalcli.UUIDPattern + `|` + standInPattern + `):([1-9][0-9]{0,15})$`)
)

// ParseChat returns a chat id in the one spelling that the mirror and the filters compare.
func ParseChat(text string) (string, error) {
	text = strings.TrimSpace(text)
	if id := strings.ToLower(text); personID().MatchString(id) {
		return id, nil
	}
	if part := groupID().FindStringSubmatch(text); part != nil && (len(part[1]) == 42 || len(part[1]) == 43) {
		return mirror.GroupPrefix + part[1] + strings.Repeat("=", 44-len(part[1])), nil
	}
	return "", fault.Invalid("chat must be an id from signal_chat_read or signal_contact_read: a UUID, or group: and the group's id. " +
		"A name or a number is not one; list the chats with it as query.")
}

// ParseMessageID reads the argument called name.
func ParseMessageID(name, text string) (mirror.MessageID, error) {
	part := messageID().FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if part == nil {
		return mirror.MessageID{}, fault.Invalid("%s must be a message's id as signal_chat_read gives it: the author's UUID, a colon and a time.", name)
	}
	sent, err := strconv.ParseInt(part[2], 10, 64)
	return mirror.MessageID{Author: strings.Replace(part[1], "pni:", "PNI:", 1), Sent: sent}, err
}
