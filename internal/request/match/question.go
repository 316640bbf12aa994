package match

import (
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/request"
)

// decideQuestion applies a message, an edit or a reaction to a question.
func (d *decision) decideQuestion() {
	option, ambiguous := request.Choose(d.Request.Options, d.text)
	if d.in.IsCut {
		option, ambiguous = 0, false // A long text is no option, whatever it starts with.
	}
	switch {
	case !d.canSettle:
		d.Notice = d.tooLate()
	case d.in.Extra != "":
		// An answer is words alone, whereas a comment also shows what came with them.
		d.leavePending("To answer, reply to it in words alone.")
	case d.in.HasFiles && d.Request.Origin == FromHub:
		// A hub's answer is words alone, and a caption may mean something else without its files.
		d.leavePending("To answer, reply to it in words, without a file.")
	case ambiguous:
		d.leavePending(`That is one option's number and another's text. Reply with just the number and a bracket, as in "2)".`)
	case option > 0:
		d.settle(request.Answered, "✅")
		d.Request.Option = option
	case d.in.Kind == Reaction, strings.TrimSpace(d.text) == "":
		d.leavePending("To answer, reply to it in words.")
	case d.isUntrustedForHub():
		d.leavePending("Answer it on your phone.")
	default:
		d.settle(request.Answered, "✅")
		d.Answer = d.text
	}
}

// namesOption reports whether text is the number or the text of one of a question's options, even ambiguously.
func namesOption(question Request, text string) bool {
	option, ambiguous := request.Choose(question.Options, text)
	return option > 0 || ambiguous
}
