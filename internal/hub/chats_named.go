package hub

import (
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fold"
)

// ChatsNamed finds the chats of one kind whose name text starts with, as mentions are read. The longest name wins.
// rest is what follows the name.
func ChatsNamed(chats []ChatInfo, kind, text string) (found []ChatInfo, rest string) {
	folded, longest := fold.Name(text), ""
	for _, chat := range chats {
		name := strings.TrimPrefix(mentionKey(chat.Name), "#")
		if chat.Type != kind || chat.Closed || !startsWithName(folded, name) || len(name) < len(longest) {
			continue
		}
		if len(name) > len(longest) {
			found, longest = nil, name
		}
		found = append(found, chat)
	}
	// Folding changes lengths, so the name's end is sought in the text as typed.
	for end := range text + " " {
		if len(found) == 0 || end > MaxLine {
			break
		} else if fold.Name(text[:end]) == longest {
			return found, strings.TrimLeft(text[end:], " \t\r\n\u00a0\u3000:,、：")
		}
	}
	return found, text
}
