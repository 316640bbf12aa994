package text

import (
	"fmt"
	"io"
	"sync"
	"unicode"
	"unicode/utf8"
)

// TerminalWriter escapes the characters that a terminal obeys or that reorder a line:
// controls other than line feed and tab, line separators and direction marks.
//
// It writes each as \uXXXX, so compact JSON stays valid and decodes to the same
// text. A byte that is not UTF-8 becomes \ufffd. It is safe for concurrent use.
type TerminalWriter struct {
	out io.Writer

	mu sync.Mutex
	// unfinished is the start of a character that the next write completes.
	unfinished []byte
}

// NewTerminalWriter returns a [TerminalWriter] to out. Close it after the last write.
func NewTerminalWriter(out io.Writer) *TerminalWriter { return &TerminalWriter{out: out} }

func (w *TerminalWriter) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()

	rest := data
	if len(w.unfinished) > 0 {
		rest = append(w.unfinished, data...)
	}
	escaped := make([]byte, 0, len(rest))
	for {
		plain := printableASCII(rest)
		escaped, rest = append(escaped, rest[:plain]...), rest[plain:]
		if !utf8.FullRune(rest) {
			break
		}
		r, size := utf8.DecodeRune(rest)
		invalid := r == utf8.RuneError && size == 1
		if invalid || controlsTerminal(r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, r)
		} else {
			escaped = append(escaped, rest[:size]...)
		}
		rest = rest[size:]
	}
	w.unfinished = append([]byte(nil), rest...)

	if _, err := w.out.Write(escaped); err != nil {
		return 0, err
	}
	return len(data), nil
}

// Close marks a character that was cut short. It leaves the underlying writer open.
func (w *TerminalWriter) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.unfinished) == 0 {
		return nil
	}
	w.unfinished = nil
	_, err := io.WriteString(w.out, `\ufffd`)
	return err
}

// printableASCII counts the bytes at the start of data that need no closer look, as most of a tool's result does not.
func printableASCII(data []byte) int {
	for i, b := range data {
		if b < ' ' || b > '~' {
			return i
		}
	}
	return len(data)
}

func controlsTerminal(r rune) bool {
	if r == '\n' || r == '\t' {
		return false
	}
	if r <= unicode.MaxLatin1 {
		return unicode.IsControl(r)
	}
	return unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}
