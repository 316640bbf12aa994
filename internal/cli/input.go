package cli

import (
	"context"
	"fmt"
	"io"
	"strings"
)

// maxPipedTextBytes is above the longest text that any channel takes.
const maxPipedTextBytes = 128 << 10

// textArgument returns the text that a command sends to the owner: its arguments, or standard
// input for "-". placeholder is what the command's help calls it, such as QUESTION.
func (c *call) textArgument(ctx context.Context, placeholder string) (string, error) {
	// Words that were typed without quotes are joined, so that the owner sees all of them.
	text := strings.Join(c.args, " ")
	if text == "-" {
		var err error
		text, err = c.readPipedText(ctx)
		if err != nil {
			return "", err
		}
	}
	if strings.TrimSpace(text) == "" {
		return "", usageError{fmt.Errorf("%s is empty; give it, or - to read standard input", placeholder)}
	}
	return text, nil
}

// readPipedText returns standard input without a byte order mark or final line ends.
func (c *call) readPipedText(ctx context.Context) (string, error) {
	piped, err := io.ReadAll(io.LimitReader(c.stdin(ctx), maxPipedTextBytes+1))
	if err != nil {
		return "", fmt.Errorf("read standard input: %w", err)
	}
	if len(piped) > maxPipedTextBytes {
		return "", usageError{fmt.Errorf("standard input is over %d KiB; send less, for example with `tail`", maxPipedTextBytes>>10)}
	}
	return strings.TrimRight(strings.TrimPrefix(string(piped), "\uFEFF"), "\r\n"), nil
}

// stdin returns standard input as a reader that fails once ctx ends. A read of
// the real one cannot be interrupted, so Ctrl-C would otherwise leave the command waiting.
func (c *call) stdin(ctx context.Context) io.Reader {
	reader, writer := io.Pipe()
	context.AfterFunc(ctx, func() { writer.CloseWithError(context.Cause(ctx)) })
	go func() {
		_, err := io.Copy(writer, c.cmd.InOrStdin())
		writer.CloseWithError(err)
	}()
	return reader
}
