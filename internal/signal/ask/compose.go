package ask

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

const (
	// mark starts every line in which wigwag itself speaks.
	mark = "wigwag ▸ "
	// Gutter starts an agent's further lines, so that none passes for a header, a field or an option.
	Gutter     = "│ "
	repeatMark = " (possible repeat)"
	maxOptions = 50
)

var headerForm = text.LazyRegexp(`^(?:PERMISSION|QUESTION) \[[^\[\]\n]*\](?: · (` + codePattern + `)\b)?`)

// isOurs reports whether text is a request or a line of some wigwag's.
func isOurs(text string) bool { return strings.HasPrefix(text, mark) || headerForm().MatchString(text) }

// headerCode is the code in the header that text starts with, if any.
func headerCode(text string) string {
	if part := headerForm().FindStringSubmatch(text); part != nil {
		return part[1]
	}
	return ""
}

func say(format string, args ...any) notice { return notice{line: mark + fmt.Sprintf(format, args...)} }

// name is how a line speaks of a request.
func (r record) name() string {
	if r.kind == request.Approval {
		return fmt.Sprintf("Permission %s [%s]", r.code, r.session)
	}
	return fmt.Sprintf("Question %s [%s]", r.code, r.session)
}

func cleanSession(session string) (string, error) {
	session = strings.TrimSpace(session)
	if session == "" || utf8.RuneCountInString(session) > MaxSession || strings.ContainsAny(skeleton(session), "[]") || text.RevealLine(session) != session {
		return "", fault.Invalid("session_id must be 1 to %d visible characters on one line, without square brackets. Choose another.", MaxSession)
	}
	return session, nil
}

// shown is an agent's text as a request shows it.
func shown(content string) string {
	return strings.ReplaceAll(text.Reveal(strings.Trim(content, " \n")), "\n", "\n"+Gutter)
}

// compose is a request's whole message.
func compose(d Draft, code string) string {
	var lines []string
	var how string
	if d.Kind == request.Approval {
		lines = []string{"PERMISSION [" + d.Session + "] · " + code, "Action: " + shown(d.Text)}
		if how = `To approve, tap 👍 on this message or reply to it with "yes". 👎 or "no" declines.`; !d.To.Owner {
			how = `Reply to this message to comment, or with "no" to decline. Only the agent's owner can approve.`
		}
	} else {
		// A Windows line end hides nothing in a question, whereas in a command it might.
		lines = []string{"QUESTION [" + d.Session + "] · " + code, shown(strings.ReplaceAll(d.Text, "\r\n", "\n"))}
		if how = "To answer, reply to this message."; len(d.Options) > 0 {
			how = "To answer, reply to this message with a number, or in your own words."
		}
	}
	if strings.TrimSpace(d.Context) != "" {
		lines = append(lines, "Context: "+shown(d.Context))
	}
	for i, option := range d.Options {
		lines = append(lines, fmt.Sprintf("%d) %s", i+1, text.RevealLine(option)))
	}
	return strings.Join(append(lines, "", mark+how), "\n")
}

// asRepeat marks the second copy of a message.
func asRepeat(text string) string {
	if header := headerForm().FindString(text); header != "" {
		return header + repeatMark + text[len(header):]
	}
	return text + repeatMark
}

func checkLength(text string) error {
	if n := utf8.RuneCountInString(text); n > MaxText {
		return fault.Invalid("The message would have %d characters, and the limit is %d, so nothing was sent. Make it shorter.", n, MaxText)
	}
	return nil
}

// clean fills in a draft's defaults, and refuses one that cannot be shown whole.
func (d Draft) clean() (_ Draft, err error) {
	d.Expiry, d.Origin = cmp.Or(d.Expiry, request.DefaultExpiry), cmp.Or(d.Origin, FromTool)
	switch {
	case d.Kind != request.Approval && d.Kind != request.Question, d.Kind == request.Approval && len(d.Options) > 0:
		return d, fault.Invalid("A request is a question, or a permission without options. Make it one of them.")
	case d.Expiry < 0 || d.Expiry > MaxExpiry:
		return d, fault.Invalid("A request can stay open for up to 30 days. Choose a time within that.")
	case len(d.Options) > maxOptions:
		return d, fault.Invalid("There are %d options, and the limit is %d. Offer fewer.", len(d.Options), maxOptions)
	}
	if d.Note, err = d.Note.clean(); err != nil {
		return d, err
	}
	return d, checkLength(compose(d, newCode()))
}

func (n Note) clean() (_ Note, err error) {
	if strings.TrimSpace(n.Text) == "" {
		return n, fault.Invalid("The text is blank, so nothing was sent. Say what the owner should read.")
	}
	if n.Session, err = cleanSession(n.Session); err != nil {
		return n, err
	}
	return n, checkLength(n.shown())
}

func (n Note) shown() string { return "[" + n.Session + "] " + n.Text }
