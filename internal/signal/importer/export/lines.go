package export

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

const (
	// maxLineBytes is above a message with ten edits and the receipts of a thousand members for each.
	maxLineBytes = 4 << 20
	// maxMainBytes is room for over 20 million messages.
	maxMainBytes = 16 << 30
)

// line is a line of main.jsonl that is not blank. Its text is good until the next line is read.
type line struct {
	number int
	// text is nil if the line is too long.
	text []byte
}

// eachLine visits the lines of main.jsonl, and returns the first error of visit.
func (e *Export) eachLine(ctx context.Context, visit func(line) error) error {
	file, size, err := e.openPlain(e.main)
	if err != nil {
		return e.mainUnreadable(err)
	}
	defer file.Close()
	if size > maxMainBytes {
		return fault.Invalid("The %s of %s is over %d GiB, which is more than any history. Export it again.", mainName, e.Path, maxMainBytes>>30)
	}
	reader := bufio.NewReaderSize(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxLineBytes+len("\r\n"))
	for number := 1; ctx.Err() == nil; number++ {
		text, tooLong, readErr := readLine(reader)
		if readErr != nil && !errors.Is(readErr, io.EOF) {
			return e.mainUnreadable(readErr)
		}
		if tooLong || len(text) > 0 {
			if err := visit(line{number, text}); err != nil {
				return err
			}
		}
		if readErr != nil {
			return nil
		}
	}
	return ctx.Err()
}

// readLine returns the next line, trimmed. One that does not fit the reader's buffer is passed over.
func readLine(reader *bufio.Reader) (text []byte, tooLong bool, err error) {
	text, err = reader.ReadSlice('\n')
	for errors.Is(err, bufio.ErrBufferFull) {
		text, tooLong = nil, true
		_, err = reader.ReadSlice('\n')
	}
	return bytes.TrimSpace(text), tooLong, err
}

func (e *Export) mainUnreadable(err error) error {
	if filepath.Base(e.Path) == e.main {
		return unreadable(e.Path, err)
	}
	return unreadable("The "+mainName+" of "+e.Path, err)
}
