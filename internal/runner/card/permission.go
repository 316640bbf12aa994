// Package card turns what a host asks into requests for the owner, and the
// owner's outcome back into the host's terms. It does no I/O.
package card

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/runner/acp"
	"github.com/wigwag-mcp/wigwag/internal/runner/transcript"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// maxChoiceName leaves room for a choice that quotes a long command.
const maxChoiceName = work.MaxText / request.MaxChoices

// Options are a host's options for one prompt, sorted by their kind. Neither an id nor a position means anything.
type Options struct {
	// once is what a plain yes gives. It is empty unless the host has exactly one allow_once.
	once string
	// choices are the other ways to allow, which the owner must pick by number.
	choices []acp.Option
	reject  string
}

// ReadOptions sorts the options of a prompt.
func ReadOptions(offered []acp.Option) Options {
	ofKind := func(kind string) []acp.Option {
		return slices.DeleteFunc(slices.Clone(offered), func(option acp.Option) bool {
			return option.Kind != kind || !hasOwnID(option, offered)
		})
	}
	var options Options
	if once := ofKind(acp.AllowOnce); len(once) == 1 {
		options.once = once[0].ID
	} else {
		options.choices = once // A yes could mean any of them.
	}
	options.choices = append(options.choices, ofKind(acp.AllowAlways)...)
	options.choices = options.choices[:min(len(options.choices), request.MaxChoices)]
	// A lasting rejection is never chosen, since that too is more than the owner said.
	if reject := ofKind(acp.RejectOnce); len(reject) > 0 {
		options.reject = reject[0].ID
	}
	return options
}

// hasOwnID is false for an option that the host could take for another.
func hasOwnID(option acp.Option, offered []acp.Option) bool {
	namesakes := 0
	for _, other := range offered {
		if other.ID == option.ID {
			namesakes++
		}
	}
	return option.ID != "" && namesakes == 1
}

// CanAllow reports whether there is anything to ask the owner.
func (o Options) CanAllow() bool { return o.once != "" || len(o.choices) > 0 }

// Rejection is the id of the option that says no, or "" if the host's request has to be cancelled instead.
func (o Options) Rejection() string { return o.reject }

// For returns the id of the option that an outcome stands for, and whether that allows the call.
func (o Options) For(outcome work.Outcome) (optionID string, allows bool) {
	if outcome.Status != request.Approved {
		return o.reject, false
	}
	if outcome.Choice == 0 && o.once != "" {
		return o.once, true
	}
	if outcome.Choice >= 1 && outcome.Choice <= len(o.choices) {
		return o.choices[outcome.Choice-1].ID, true
	}
	return o.reject, false
}

func (o Options) choiceNames() []string {
	var names []string
	for _, choice := range o.choices {
		fallback := fmt.Sprintf("The host's option %q (%s)", choice.ID, choice.Kind)
		names = append(names, cmp.Or(transcript.Line(choice.Name, maxChoiceName), transcript.Line(fallback, maxChoiceName)))
	}
	return names
}
