package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/wigwag-mcp/wigwag/internal/text"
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

// outputArgument is [call.textArgument] for text that may be another program's output, and returns its words alone.
// It is not for a request, of which the owner must see every character.
func (c *call) outputArgument(ctx context.Context, placeholder string) (string, error) {
	output, err := c.textArgument(ctx, placeholder)
	if err != nil {
		return "", err
	}
	words := strings.TrimRight(text.FromTerminal(output), "\n")
	if strings.TrimSpace(words) == "" {
		return "", usageError{fmt.Errorf("%s holds only a terminal's escape sequences; give some words", placeholder)}
	}
	return words, nil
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

// askForSecret reads hidden lines from the terminal, and returns the first that holds the secret, or "" after Ctrl-C.
// If it stopped at the first line, the rest of a pasted message would go to the shell, secret and all.
func (c *call) askForSecret(ctx context.Context, name string, holdsSecret func(line string) bool) (pasted string, err error) {
	// In raw mode Ctrl-C ends the read, and so the terminal is restored.
	input := int(os.Stdin.Fd())
	before, err := term.MakeRaw(input)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, term.Restore(input, before)) }()
	// The prompt goes straight to standard error, since raw mode needs its control characters unescaped.
	terminal := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{c.stdin(ctx), os.Stderr}, "")
	for prompt := name + " (not shown): "; ; prompt = "Not found so far. Paste all of it, or press Ctrl-C: " {
		line, err := terminal.ReadPassword(prompt)
		if errors.Is(err, io.EOF) {
			return "", nil
		}
		if err != nil {
			return "", err
		}
		if holdsSecret(line) {
			return line, nil
		}
	}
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
