package reader

import (
	"errors"
	"fmt"
)

// The kinds of [Flaw], for [errors.Is].
var (
	ErrTooLarge  = errors.New("the mail is too large")
	ErrMalformed = errors.New("the mail cannot be read")
)

// Flaw is the error that [Read] refuses a mail with. It holds nothing from the mail.
type Flaw struct {
	kind error
	// detail gives the cause, and says what the sender should do.
	detail string
}

func (f *Flaw) Error() string { return f.kind.Error() + ": " + f.detail }

// Unwrap returns [ErrTooLarge] or [ErrMalformed].
func (f *Flaw) Unwrap() error { return f.kind }

// Sentence tells the mail's sender what is wrong, and what to do.
func (f *Flaw) Sentence() string {
	if errors.Is(f.kind, ErrTooLarge) {
		return "The mail is too large: " + f.detail + "."
	}
	return "The mail cannot be read: " + f.detail + "."
}

func tooLarge(format string, args ...any) error {
	return &Flaw{kind: ErrTooLarge, detail: fmt.Sprintf(format, args...)}
}

func malformed(cause string) error {
	return &Flaw{kind: ErrMalformed, detail: cause + "; send it again as plain text in UTF-8"}
}
