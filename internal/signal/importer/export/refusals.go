package export

import (
	"errors"
	"io/fs"

	"github.com/wigwag-mcp/wigwag/internal/fault"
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

// causeOf leaves out the path that an error names, for a message that names it already.
func causeOf(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

func unreadable(path string, err error) error {
	return fault.Invalid("%s cannot be read (%v). Check that you may read it and that it was copied whole, or export the history again.", path, causeOf(err))
}
