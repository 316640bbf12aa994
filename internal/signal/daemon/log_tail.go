package daemon

// signal-cli tells its clients nothing of their connections, or of its own to Signal. It only logs that.

import (
	"bytes"
	"io"
	"os"
	"strconv"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// LogTail reads what the daemon adds to its log.
type LogTail struct {
	path   string
	offset int64
}

// TailLog starts reading at the end of the log.
func (d *Daemon) TailLog() *LogTail {
	tail := &LogTail{path: LogPath(d.label)}
	tail.Skip()
	return tail
}

// Skip passes over all that has been logged so far.
func (t *LogTail) Skip() {
	if info, err := os.Stat(t.path); err == nil {
		t.offset = info.Size()
	}
}

// read returns the whole lines that were added since the last call, or none if the log cannot be read.
func (t *LogTail) read() []byte {
	file, err := os.Open(t.path)
	if err != nil {
		return nil
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return nil
	}
	t.offset = min(t.offset, size) // A log that was trimmed holds only lines that have been read.
	t.offset = max(t.offset, size-maxLogBytes)
	added, _ := io.ReadAll(io.NewSectionReader(file, t.offset, size-t.offset))
	lines := added[:bytes.LastIndexByte(added, '\n')+1]
	t.offset += int64(len(lines))
	return lines
}

var reconnecting = text.LazyRegexp(`ReceiveHelper - Connection closed unexpectedly, reconnecting in (\d+) ms`)

// ReconnectPause reports whether the daemon has failed to connect to Signal's server since the last
// call, and how long it then meant to wait. The pause starts at 100 ms, and doubles with each failure in a row.
func (t *LogTail) ReconnectPause() (pause time.Duration, failed bool) {
	matches := reconnecting().FindAllSubmatch(t.read(), -1)
	if len(matches) == 0 {
		return 0, false
	}
	ms, _ := strconv.Atoi(string(matches[len(matches)-1][1]))
	return time.Duration(ms) * time.Millisecond, true
}

var accepted = text.LazyRegexp(`SocketHandler - Accepted new client connection (\d+):`)

// Accepted returns the numbers of the connections that the daemon has accepted since the last call.
func (t *LogTail) Accepted() (connections []string) {
	for _, match := range accepted().FindAllSubmatch(t.read(), -1) {
		connections = append(connections, string(match[1]))
	}
	return connections
}
