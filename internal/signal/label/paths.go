package label

import (
	"path/filepath"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

// ConfigDir is signal-cli's own folder, which holds the keys.
func (l Label) ConfigDir() string { return filepath.Join(l.Dir, "signal-cli") }

// AttachmentsDir is where signal-cli puts what it downloads. wigwag keeps the files that it sent there too.
func (l Label) AttachmentsDir() string { return filepath.Join(l.ConfigDir(), "attachments") }

// OutboxDir holds checked copies of files while they are sent.
func (l Label) OutboxDir() string { return filepath.Join(l.Dir, "outbox") }

// MirrorPath is our database.
func (l Label) MirrorPath() string { return filepath.Join(l.Dir, "wigwag.db") }

// SignalToolsMirrorPath is the database of signal-tools, which we read once and never change.
func (l Label) SignalToolsMirrorPath() string { return filepath.Join(l.Dir, "mirror.sqlite") }

// maxSocketPath is the most bytes in a socket's path on macOS, which has the lowest limit.
const maxSocketPath = 103

// Socket is where our own daemon listens.
func (l Label) Socket() (string, error) {
	path := filepath.Join(l.Dir, "daemon.sock")
	if len(path) > maxSocketPath {
		return "", fault.Invalid("%s has %d bytes, and a socket's path can have %d. Choose a shorter --state-dir or label.",
			path, len(path), maxSocketPath)
	}
	return path, nil
}
