package signalcli

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// headLength is how much of an oversized line is kept, to tell what it was.
const headLength = 256

// readLine returns the next whole line in a new slice, without its end.
// If the line has over limit bytes, it skips the rest, and returns the head with [ErrTooLong].
func readLine(reader *bufio.Reader, limit int) ([]byte, error) {
	var line []byte
	for {
		part, err := reader.ReadSlice('\n')
		if len(line) <= limit+len("\r\n") { // Past that, the line is known to be too long.
			line = append(line, part...)
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			continue
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
			return nil, ErrClosed
		case err != nil:
			return nil, err
		}
		line = bytes.TrimSuffix(line, []byte("\n"))
		line = bytes.TrimSuffix(line, []byte("\r"))
		if len(line) > limit {
			head := line[:min(len(line), headLength)]
			return bytes.Clone(head), tooLong(limit)
		}
		return line, nil
	}
}
