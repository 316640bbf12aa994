package ask

// This file draws a request as the text of a Signal message. Package match reads its header back.

import (
	"crypto/rand"
	"fmt"
	"math/big"
	"strings"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/match"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

const (
	// gutter starts the further lines of an agent's text, so that none passes for a header, a field or an option.
	gutter     = "│ "
	repeatMark = " (possible repeat)"
)

// compose returns a request's whole message.
func compose(draft Draft, code string) string {
	var lines []string
	if draft.Kind == request.Approval {
		lines = append(lines, "PERMISSION ["+draft.Session+"] · "+code, "Action: "+showAgentText(draft.Text()))
	} else {
		// A Windows line end hides nothing in a question, whereas in a command it might.
		question := strings.ReplaceAll(draft.Text(), "\r\n", "\n")
		lines = append(lines, "QUESTION ["+draft.Session+"] · "+code, showAgentText(question))
	}
	if strings.TrimSpace(draft.Context) != "" {
		lines = append(lines, "Context: "+showAgentText(draft.Context))
	}
	for i, option := range draft.Options {
		lines = append(lines, fmt.Sprintf("%d) %s", i+1, text.RevealLine(option)))
	}
	if len(draft.Choices) > 0 {
		lines = append(lines, "")
	}
	for i, choice := range draft.Choices {
		lines = append(lines, fmt.Sprintf("Choice %d: %s", i+1, showChoice(choice)))
	}
	lines = append(lines, "", match.NoticePrefix+howToAnswer(draft))
	return strings.Join(lines, "\n")
}

func howToAnswer(draft Draft) string {
	switch {
	case draft.MustChoose:
		return `To approve, reply to this message with a choice's number. A yes is not enough here. 👎 or "no" declines.`
	case len(draft.Choices) > 0:
		return `To approve this once, tap 👍 on this message or reply to it with "yes". ` +
			`To allow what a choice says, reply with its number. 👎 or "no" declines.`
	case draft.Kind == request.Approval && draft.To.Owner:
		return `To approve, tap 👍 on this message or reply to it with "yes". 👎 or "no" declines.`
	case draft.Kind == request.Approval:
		return `Reply to this message to comment, or with "no" to decline. Only the agent's owner can approve.`
	case len(draft.Options) > 0:
		return "To answer, reply to this message with a number, or in your own words."
	}
	return "To answer, reply to this message."
}

// showAgentText spells out invisible characters, and puts a gutter before every line but the first.
func showAgentText(written string) string {
	revealed := text.Reveal(strings.Trim(written, " \n"))
	return strings.ReplaceAll(revealed, "\n", "\n"+gutter)
}

// showChoice puts a choice on one line, and leaves it no run of spaces that could push its end onto the next.
func showChoice(choice string) string {
	return text.RevealLine(text.OneLine(choice))
}

// ChoiceLine repeats a choice's words at the end of a notice. It is empty for a request that was not approved with one.
func ChoiceLine(approved match.Request) string {
	const longest = 200
	if approved.Option < 1 || approved.Option > len(approved.Choices) {
		return ""
	}
	return "\n" + gutter + text.Shorten(showChoice(approved.Choices[approved.Option-1]), longest)
}

// asRepeat marks the second copy of a message: after its header if it has one, and otherwise at its end.
func asRepeat(message string) string {
	header, _ := match.Header(message)
	if header == "" {
		return message + repeatMark
	}
	return header + repeatMark + message[len(header):]
}

// checkLength refuses a message that is too long. A message is never cut, since the owner must see all that they approve.
func checkLength(message string) error {
	length := utf8.RuneCountInString(message)
	if length > request.MaxSignalMessage {
		return fault.Invalid("The message would have %d characters, and the limit is %d, so nothing was sent. Make it shorter.",
			length, request.MaxSignalMessage)
	}
	return nil
}

// newCode returns a random code that fits [match.CodePattern].
func newCode() string {
	alphabets := []string{match.CodeFirstLetters, match.CodeDigits, match.CodeLetters, match.CodeDigits, match.CodeLetters, match.CodeDigits}
	var code []byte
	for _, alphabet := range alphabets {
		index, _ := rand.Int(rand.Reader, big.NewInt(int64(len(alphabet)))) // The system's source does not fail.
		code = append(code, alphabet[index.Int64()])
	}
	return string(code)
}
