package fault

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Wording is text in two forms. Most advice is read by an agent, which must
// leave the step to a person: "The user can run `wigwag trust`." The web app
// shows some of the same advice to that person: "You can run `wigwag trust`."
//
// It prints as the agent's form. As an argument of [New] or [Wordf], it gives the result both forms.
type Wording struct{ ForAgent, ForOwner string }

func (w Wording) String() string { return w.ForAgent }

// TheUser starts a sentence about the person, and TheUserLower stands within one.
var (
	TheUser      = Wording{ForAgent: "The user", ForOwner: "You"}
	TheUserLower = Wording{ForAgent: "the user", ForOwner: "you"}
)

// Wordf formats as [fmt.Sprintf] does, once for each reader.
func Wordf(format string, args ...any) Wording {
	ownerArgs := slices.Clone(args)
	for i, arg := range args {
		if wording, ok := arg.(Wording); ok {
			ownerArgs[i] = wording.ForOwner
		}
	}
	return Wording{ForAgent: fmt.Sprintf(format, args...), ForOwner: fmt.Sprintf(format, ownerArgs...)}
}

// OwnerMessage is the message, worded for the person who can act on it.
func (e *Error) OwnerMessage() string { return cmp.Or(e.ownerMessage, e.Message) }

// ForOwner is the text of any error, with each fault that it wraps or joins worded for the owner.
func ForOwner(err error) string { return reword(err.Error(), err) }

func reword(text string, err error) string {
	switch err := err.(type) { //nolint:errorlint // This walks the whole tree, where errors.As stops at the first fault.
	case *Error:
		return strings.ReplaceAll(text, err.Message, err.OwnerMessage())
	case interface{ Unwrap() error }:
		return reword(text, err.Unwrap())
	case interface{ Unwrap() []error }:
		for _, joined := range err.Unwrap() {
			text = reword(text, joined)
		}
	}
	return text
}

// Wording is the message in both forms.
func (e *Error) Wording() Wording { return Wording{ForAgent: e.Message, ForOwner: e.OwnerMessage()} }
