// Package files moves files between the user's disk and Signal. It decides
// where they are saved. Package source decides which may be sent.
//
// What is checked is always a private copy, and that copy is what is sent or saved,
// so a file that changes meanwhile gains nothing. Package inspect judges the bytes.
package files

import "github.com/wigwag-mcp/wigwag/internal/files/source"

// Places are the settings that say where files may come from and go. All paths are absolute.
type Places struct {
	// SendDirs may be sent from, besides the working directory.
	SendDirs    []string
	DownloadDir string
	// Private are wigwag's own files and folders, which are neither sent from nor saved into.
	Private []string
	// Home is the user's home folder.
	Home string
}

// Rules returns the part of p that says which files may be sent.
func (p Places) Rules() source.Rules {
	return source.Rules{SendDirs: p.SendDirs, Private: p.Private, Home: p.Home}
}
