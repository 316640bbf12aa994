package hub

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/search"
	"github.com/wigwag-mcp/wigwag/internal/secret"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// Limits on input, in characters where it is text.
const (
	MaxText    = 20_000
	MaxName    = 64
	MaxLine    = 500 // a description, label or key
	MaxMembers = 5_000
	MaxSetups  = 1_000

	DefaultWait = 25 * time.Second
	MaxWait     = 300 * time.Second

	DefaultAgentPage = 20
	MaxAgentPage     = 100
	DefaultOwnerPage = 50
	MaxOwnerPage     = 200
)

// CheckStorable refuses a value that is over limit characters, or that a database cannot hold. field names it in the refusal.
func CheckStorable(field, value string, limit int) error {
	var in input
	in.storable(field, value, limit)
	return in.err
}

// CleanText returns a message's text as it is stored, or refuses it. field names it in the refusal.
func CleanText(field, value string) (string, error) {
	var in input
	cleaned := in.text(field, value, MaxText)
	return cleaned, in.err
}

// An input cleans a call's arguments, one method call for each. It keeps the first
// refusal in err, so that the caller checks once, after the last argument.
type input struct{ err error }

func (in *input) refuse(format string, args ...any) {
	if in.err == nil {
		in.err = fault.Invalid(format, args...)
	}
}

// storable accepts any text that both databases can hold.
func (in *input) storable(field, value string, limit int) string {
	switch length := utf8.RuneCountInString(value); {
	case length > limit:
		in.refuse("%s has %d characters, and the limit is %d. Shorten it.", field, length, limit)
	case !utf8.ValidString(value):
		in.refuse("%s is not valid UTF-8. Send it as UTF-8.", field)
	case strings.ContainsRune(value, 0):
		in.refuse("%s holds a NUL character. Remove it.", field)
	default:
		return value
	}
	return ""
}

// optionalText is for what others will read, so it may hold no key.
func (in *input) optionalText(field, value string, limit int) string {
	value = in.storable(field, strings.ReplaceAll(value, "\r\n", "\n"), limit)
	if secret.In(value) {
		in.refuse("%s holds a wigwag key or token, so nothing was saved. Take it out: a key belongs in secret storage.", field)
	}
	if strings.TrimSpace(value) == "" {
		return ""
	}
	return value
}

// text is optionalText that must not be empty.
func (in *input) text(field, value string, limit int) string {
	value = in.optionalText(field, value, limit)
	if value == "" {
		in.refuse("%s is empty. Give 1 to %d characters.", field, limit)
	}
	return value
}

// line is optional text on one line, with nothing that could disguise it.
func (in *input) line(field, value string, limit int) string {
	value = in.optionalText(field, text.OneLine(value), limit)
	if strings.ContainsFunc(value, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
		in.refuse("%s holds a control or direction-changing character. Type it again without.", field)
	}
	return norm.NFC.String(value)
}

// names checks a list that names members of a chat.
func (in *input) names(field string, names []string) {
	if len(names) > MaxMembers {
		in.refuse("%s has %d names, and the limit is %d. Name each member once.", field, len(names), MaxMembers)
	}
	for _, name := range names {
		in.storable("A name in "+field, name, MaxLine)
	}
}

// name cleans the name of a chat, an agent or an owner.
func (in *input) name(content string) string {
	name := in.line("name", content, MaxName)
	switch text.FoldName(name) {
	case "":
		in.refuse("name is empty. Give 1 to %d characters.", MaxName)
	case Name:
		in.refuse("The name %s marks the hub's own notices. Choose another.", Name)
	}
	return name
}

// mentionableName is the name of an agent or owner. People type the @ of a mention, but it
// is no part of the name: with it, one name would pass for another in [text.FoldMention].
func (in *input) mentionableName(content string) string {
	isAtOrSpace := func(r rune) bool { return strings.ContainsRune(atSigns, r) || unicode.IsSpace(r) }
	name := in.name(strings.TrimLeftFunc(content, isAtOrSpace))
	if strings.HasPrefix(text.FoldName(name), "@") {
		in.refuse("name starts with an @ in another form, or after an invisible character. Type it again without.")
	}
	return name
}

// limit lowers a page size to the most that a page holds; 0 is the usual size.
func (in *input) limit(asked, usual, most int) int {
	if asked < 0 {
		in.refuse("limit is %d. Give 1 to %d, or leave it out for %d.", asked, most, usual)
	}
	if asked <= 0 {
		return usual
	}
	return min(asked, most)
}

// wait lowers a wait to the longest allowed, since the caller can always wait again.
func (in *input) wait(field string, seconds int) time.Duration {
	const most = int(MaxWait / time.Second)
	if seconds < 0 {
		in.refuse("%s is %d. Give 0 to %d.", field, seconds, most)
	}
	return time.Duration(min(seconds, most)) * time.Second
}

// query parses what somebody searches for.
func (in *input) query(typed string) search.Query {
	query, err := search.Parse(typed)
	if in.err == nil {
		in.err = err
	}
	return query
}

// choice takes one of a few words, in any letter case.
func choice[T ~string](in *input, field, value string, allowed ...T) T {
	value = text.FoldName(in.storable(field, value, MaxName))
	for _, word := range allowed {
		if value == string(word) {
			return word
		}
	}
	words := convert(allowed, func(word T) string { return string(word) })
	in.refuse("%s must be one of: %s.", field, strings.Join(words, ", "))
	return ""
}
