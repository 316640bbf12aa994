package daemon

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"

	"github.com/fsnotify/fsnotify"

	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// A batch of lines ends at whichever of these limits it reaches first.
const (
	batchLines = 1000
	batchBytes = 4 << 20
)

// SpoolPath is the daemon's stdout.
func SpoolPath(l label.Label) string { return filepath.Join(l.Dir, "spool.jsonl") }

// Spool is the file to which the daemon appends each message as a line of JSON.
// The receiver reads it from an offset that it keeps, and empties it now and then.
type Spool struct {
	file    *os.File
	reader  *bufio.Reader
	watcher *fsnotify.Watcher
	grown   chan struct{}
}

// OpenSpool opens or creates the label's spool.
func OpenSpool(l label.Label) (*Spool, error) {
	file, err := os.OpenFile(SpoolPath(l), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	s := &Spool{file: file, reader: bufio.NewReaderSize(nil, 64<<10), grown: make(chan struct{}, 1)}
	if err := s.watch(); err != nil {
		_ = file.Close()
		return nil, fmt.Errorf("watch %s: %w", file.Name(), err)
	}
	return s, nil
}

// watch feeds [Spool.Grown] until the spool is closed.
func (s *Spool) watch() error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	if err := watcher.Add(s.file.Name()); err != nil {
		_ = watcher.Close()
		return err
	}
	s.watcher = watcher
	go func() {
		open := true
		for open {
			select {
			case _, open = <-watcher.Events:
			case _, open = <-watcher.Errors: // An overflow may hide a write, so an error counts as one.
			}
			loop.Nudge(s.grown)
		}
	}()
	return nil
}

// Grown is ready after each write to the spool.
func (s *Spool) Grown() <-chan struct{} { return s.grown }

// Close stops watching the file and closes it. Its content stays.
func (s *Spool) Close() error { return errors.Join(s.watcher.Close(), s.file.Close()) }

// IsLineStart reports whether reading can go on from offset. It cannot if somebody replaced the spool.
func (s *Spool) IsLineStart(offset int64) bool {
	if offset == 0 {
		return true
	}
	var before [1]byte
	if _, err := s.file.ReadAt(before[:], offset-1); err != nil {
		return false
	}
	return before[0] == '\n'
}

// Read returns a batch of the whole lines from offset on, and the offset after
// them. A line past [signalcli.MaxNotification] is cut to one byte more.
//
// It syncs the file before it returns, so after a power cut a stored offset never
// points past the spool, or into other lines.
func (s *Spool) Read(offset int64) (lines [][]byte, next int64, err error) {
	s.reader.Reset(io.NewSectionReader(s.file, offset, math.MaxInt64-offset))
	next = offset
	for len(lines) < batchLines && next-offset < batchBytes {
		line, length, err := readLine(s.reader)
		if errors.Is(err, io.EOF) {
			break // An unfinished last line is left for a later call.
		}
		if err != nil {
			return nil, offset, err
		}
		lines = append(lines, splitTornLine(line)...)
		next += length
	}
	if next == offset {
		return nil, offset, nil
	}
	return lines, next, s.file.Sync()
}

// readLine returns the next line without its end, and how many bytes it takes in the file.
// Of an oversized line it keeps just enough for the parser to refuse it as too long.
func readLine(reader *bufio.Reader) (line []byte, length int64, err error) {
	const mostKept = signalcli.MaxNotification + 1
	for {
		part, err := reader.ReadSlice('\n')
		length += int64(len(part))
		part = bytes.TrimSuffix(part, []byte("\n"))
		kept := min(len(part), mostKept-len(line))
		line = append(line, part[:kept]...)
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, length, err
		}
	}
}

// messageStarts are the ways in which a message's line begins. A sender cannot forge one, because quotes in their text are escaped.
var messageStarts = [][]byte{[]byte(`{"envelope":`), []byte(`{"account":`), []byte(`{"exception":`)}

// splitTornLine separates a message from what came before it with no line end: a write that a
// full disk cut short, the JVM's own output, or the zeros of a power cut. Any other line stays whole.
func splitTornLine(line []byte) [][]byte {
	lastStart := 0
	for _, start := range messageStarts {
		lastStart = max(lastStart, bytes.LastIndex(line, start))
	}
	if lastStart == 0 || json.Valid(line) {
		return [][]byte{line}
	}
	before, message := line[:lastStart], line[lastStart:]
	return [][]byte{bytes.Trim(before, "\x00"), message}
}

// EndTornLine ends a line that a daemon left unfinished, so that it can be read. No daemon may be receiving.
func (s *Spool) EndTornLine() error {
	size, err := s.Size()
	if err != nil {
		return err
	}
	if s.IsLineStart(size) {
		return nil
	}
	_, err = s.file.WriteString("\n")
	return err
}

// Size is the spool's length in bytes.
func (s *Spool) Size() (int64, error) { return s.file.Seek(0, io.SeekEnd) }

// Empty truncates the spool, unless it has grown past the bytes that were read.
// Nobody may be subscribed, and the caller must have stored offset 0 first.
func (s *Spool) Empty(bytesRead int64) (emptied bool, err error) {
	size, err := s.Size()
	if err != nil {
		return false, err
	}
	if size != bytesRead {
		return false, nil
	}
	if err := s.file.Truncate(0); err != nil {
		return false, err
	}
	return true, s.file.Sync()
}
