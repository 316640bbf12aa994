package daemon

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

const (
	// A log over maxLogBytes is cut down to its tail, which is bounded by both tailBytes and tailLines.
	maxLogBytes = 1 << 20
	tailBytes   = 64 << 10
	tailLines   = 60
)

// LogPath is where the latest daemon's stderr goes. It is a file, since a pipe would break when wigwag dies.
func LogPath(l label.Label) string { return filepath.Join(l.Dir, "daemon.log") }

var unlinkedSigns = regexp.MustCompile(`(?i)not registered|authorization ?failed|unregistered user|devicelimitexceeded`)

// LogSaysUnlinked reports whether the end of the daemon's log says that the device is no longer linked.
func (d *Daemon) LogSaysUnlinked() bool { return unlinkedSigns.MatchString(d.logTail()) }

// StartFailure says why a daemon that was just started has ended, or is nil if its log gives no known cause.
func (d *Daemon) StartFailure() *signalcli.StartFailure { return signalcli.DiagnoseStart(d.logTail()) }

// LastLogLine is what the daemon last said. It may hold a phone number.
func (d *Daemon) LastLogLine() string { return signalcli.LastLogLine(d.logTail()) }

// TrimLog cuts a log that has grown too long down to its last lines.
func (d *Daemon) TrimLog() error {
	path := LogPath(d.label)
	info, err := os.Stat(path)
	if err != nil {
		return nil // Somebody removed the log, which is no reason to stop receiving.
	}
	if info.Size() <= maxLogBytes {
		return nil
	}
	// The file is rewritten in place, because the daemon has it open and keeps appending.
	return os.WriteFile(path, []byte(d.logTail()), 0o600)
}

// logTail returns the log's last lines, or "" if it cannot be opened.
func (d *Daemon) logTail() string {
	file, err := os.Open(LogPath(d.label))
	if err != nil {
		return ""
	}
	defer file.Close()
	_, _ = file.Seek(-tailBytes, io.SeekEnd) // This fails on a shorter file, which is then read from its start.
	content, _ := io.ReadAll(io.LimitReader(file, tailBytes))
	lines := strings.SplitAfter(strings.TrimRight(string(content), "\n"), "\n")
	first := max(0, len(lines)-tailLines)
	return strings.Join(lines[first:], "") + "\n"
}
