package account

import (
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// Filters are the settings that keep agents out of chats. Each holds chat ids, and an empty one limits nothing.
type Filters struct {
	// Exclude are hidden.
	Exclude []string
	// Only, if any, are all that can be seen.
	Only []string
	// Send, if any, are all that can be written to.
	Send []string
}

// parsed returns the filters with each id in the spelling of [ParseChat].
func (f Filters) parsed() (Filters, error) {
	exclude, err := parseChats("exclude_chats", f.Exclude)
	if err != nil {
		return Filters{}, err
	}
	only, err := parseChats("only_chats", f.Only)
	if err != nil {
		return Filters{}, err
	}
	send, err := parseChats("send_chats", f.Send)
	if err != nil {
		return Filters{}, err
	}
	return Filters{Exclude: exclude, Only: only, Send: send}, nil
}

// parseChats refuses a malformed entry, since skipping it could leave a chat open that the user meant to close.
func parseChats(setting string, entries []string) ([]string, error) {
	var ids []string
	for i, entry := range entries {
		id, err := ParseChat(entry)
		if err != nil {
			// The error leaves the entry out, since it may name somebody whom the user hides.
			return nil, fault.Invalid("Entry %d of the setting %s is not a chat id, so no chat can be used. "+
				"The user must make it a UUID, or group: and the group's id.", i+1, setting)
		}
		ids = append(ids, id)
	}
	return ids, nil
}

func (f Filters) limitNothing() bool {
	return len(f.Exclude) == 0 && len(f.Only) == 0 && len(f.Send) == 0
}

// Check refuses filters that have a malformed entry.
func (f Filters) Check() error {
	_, err := f.parsed()
	return err
}

func (f Filters) visible() mirror.Filter { return mirror.Filter{Exclude: f.Exclude, Only: f.Only} }

var (
	// errNoChat is the same for a hidden chat and an unknown one.
	errNoChat     = fault.New(fault.NotFound, "There is no such chat. Find its id with signal_chat_read or signal_contact_read.")
	errUnwritable = fault.New(fault.Forbidden, "The setting send_chats does not let agents write to this chat. Only the user can change that.")
)

// CheckRead returns an error if the filters keep agents from reading a chat. It does not check that the chat exists.
func (f Filters) CheckRead(chat string) error {
	f.Send = nil
	return f.CheckWrite(chat)
}

// CheckWrite returns an error if the filters keep agents from writing to a chat. It does not check that the chat exists.
func (f Filters) CheckWrite(chat string) error {
	f, err := f.parsed()
	if err != nil {
		return err
	}
	switch {
	case len(f.Send) > 0 && !slices.Contains(f.Send, chat):
		// This comes first so that the answer does not tell a hidden chat from an unknown one.
		return errUnwritable
	case f.visible().Hides(chat):
		return errNoChat
	}
	return nil
}
