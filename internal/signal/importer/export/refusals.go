package export

import (
	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/nofollow"
)

const (
	// Menu is where Signal's apps make an export.
	Menu         = "Settings > Chats > Export chat history"
	whatToExport = "In Signal, choose " + Menu + ", and import the folder that it makes. Signal's encrypted backups cannot be imported."
)

func encrypted(path string) error {
	return fault.Invalid("%s is an encrypted backup, or Signal's own encrypted data, which wigwag cannot read. "+
		"In Signal, choose %s instead, and import the folder that it makes.", path, Menu)
}

func notAnExport(path string) error {
	return fault.Invalid("%s holds no chat export of Signal's. %s", path, whatToExport)
}

func unreadable(path string, err error) error {
	return fault.Invalid("%s cannot be read (%v). Check that you may read it and that it was copied whole, or export the history again.", path, nofollow.WithoutPath(err))
}
