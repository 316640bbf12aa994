package export

import (
	"errors"
	"io/fs"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

const (
	exportMenu   = "Settings > Chats > Export chat history"
	whatToExport = "In Signal, choose " + exportMenu + ", and import the folder that it makes. Signal's encrypted backups cannot be imported."
)

func encrypted(path string) error {
	return fault.Invalid("%s is an encrypted backup, or Signal's own encrypted data, which wigwag cannot read. "+
		"In Signal, choose %s instead, and import the folder that it makes.", path, exportMenu)
}

func notAnExport(path string) error {
	return fault.Invalid("%s holds no chat export of Signal's. %s", path, whatToExport)
}

func unreadable(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // The message names the path once.
	}
	return fault.Invalid("%s cannot be read (%v). Check that you may read it and that it was copied whole, or export the history again.", path, err)
}
