package hub

// Names may hold spaces, so where one ends in a typed text can only be told by
// comparing with the names in use. Mentions and [Owner.Addressed] both do so here.

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// addressKey is [text.FoldMention] for the name of any chat. A group's may start with a #.
func addressKey(name string) string { return strings.TrimPrefix(text.FoldMention(name), "#") }

// A nameReader reads the name at the start of a text. It holds names as their keys.
type nameReader struct {
	// present are the names that can be reached.
	present []string
	// known also has the names of those who are elsewhere or gone.
	known []string
}

// read returns the present name that text starts with. The longest wins, so
// "Ann Lee" is not "Ann". If the text may mean a longer name that is not
// present, or is misspelt, read returns that as longerName instead.
func (r nameReader) read(content string) (name, longerName string) {
	folded := text.FoldName(firstLine(content))
	for _, key := range r.present {
		if len(key) > len(name) && startsWithName(folded, key) {
			name = key
		}
	}
	for _, key := range r.known {
		if len(key) <= max(len(name), len(longerName)) {
			continue
		}
		if startsWithName(folded, key) || misspellsLongerName(folded, name, key) {
			longerName = key
		}
	}
	if longerName != "" {
		return "", longerName
	}
	return name, ""
}

// firstLine returns as much of the start of text as a name can take up.
func firstLine(text string) string {
	text = text[:min(len(text), MaxLine)]
	line, _, _ := strings.Cut(text, "\n")
	return strings.ToValidUTF8(line, "")
}

// startsWithName is false where the text makes a longer word of name, as in "bot2", "bot-2" or "bot.2".
func startsWithName(folded, name string) bool {
	if name == "" {
		return false
	}
	rest, ok := strings.CutPrefix(folded, name)
	if !ok {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(name)
	next, size := utf8.DecodeRuneInString(rest)
	if strings.ContainsRune("-_.", next) {
		next, _ = utf8.DecodeRuneInString(rest[size:])
	}
	return !joinsWords(last) || !joinsWords(next)
}

// joinsWords reports whether r is part of a word in a script that puts spaces
// around names. Korean does not: a particle follows the name directly.
func joinsWords(r rune) bool {
	if text.InUnspacedScript(r) || unicode.Is(unicode.Hangul, r) {
		return false
	}
	return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
}

// misspellsLongerName reports whether a text that starts with name is one typo
// from starting with longer, as "Claude Cod" is for "Claude" and "Claude Code".
func misspellsLongerName(folded, name, longer string) bool {
	// An ending of one or two letters is one typo from too many ordinary words.
	const shortestEnding = 3
	ending, ok := strings.CutPrefix(longer, name+" ")
	if !ok || utf8.RuneCountInString(ending) < shortestEnding {
		return false
	}
	rest, ok := strings.CutPrefix(folded, name+" ")
	if !ok {
		return false
	}
	return oneTypoApart([]rune(leadingWords(rest, ending)), []rune(ending))
}

// leadingWords returns as many words of text as like has, without the punctuation that follows them.
func leadingWords(text, like string) string {
	words := strings.Fields(text)
	count := max(1, len(strings.Fields(like)))
	words = words[:min(count, len(words))]
	return strings.TrimRightFunc(strings.Join(words, " "), unicode.IsPunct)
}

// oneTypoApart reports whether a letter was at most left out, added, changed or swapped with the next.
func oneTypoApart(a, b []rune) bool {
	// What both start and end with is dropped, which leaves the part that differs.
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	if len(a) == 2 && len(b) == 2 {
		return a[0] == b[1] && a[1] == b[0]
	}
	return len(a) <= 1 && len(b) <= 1
}

// Addressed finds the chat of one kind whose name text starts with, and returns
// the text after the name. It fails with [fault.NotFound] if the text starts
// with no name that the owner has ever used, and with [fault.InvalidArgument]
// if it is unclear who is meant, or they are gone.
func (o *Owner) Addressed(ctx context.Context, kind, text string) (chatID, rest string, err error) {
	names, err := o.hub.store.ChatNames(ctx, o.id, kind)
	if err != nil {
		return "", "", err
	}
	var reader nameReader
	chatsByName := map[string][]string{}
	for _, chat := range names {
		key := addressKey(chat.Name)
		reader.known = append(reader.known, key)
		if chat.Open {
			reader.present = append(reader.present, key)
			chatsByName[key] = append(chatsByName[key], chat.ChatID)
		}
	}
	name, longerName := reader.read(text)
	asTyped := leadingWords(firstLine(text), longerName)
	switch {
	case slices.Contains(reader.present, longerName): // The text misspells it.
		return "", "", fault.Invalid("It is not clear who %q is. Check the spelling, or put a comma after the name.", asTyped)
	case longerName != "":
		return "", "", fault.Invalid("No chat is called %q any more. If you mean a shorter name, put a comma after it.", asTyped)
	case name == "":
		return "", "", fault.New(fault.NotFound, "No chat has that name.")
	case len(chatsByName[name]) > 1:
		return "", "", fault.Invalid("Several chats have that name. Quote a message from the one that you mean.")
	}
	return chatsByName[name][0], afterName(text, name), nil
}

// afterName returns what follows a name that text starts with.
func afterName(content, name string) string {
	// Folding changes lengths, so the name's end is sought in the text as typed.
	// The added space lets the loop reach the end of the line.
	for end := range firstLine(content) + " " {
		if text.FoldName(content[:end]) == name {
			return strings.TrimLeft(content[end:], " \t\r\n\u00a0\u3000:,、：")
		}
	}
	return content
}
