package match

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// NoticePrefix starts every line in which wigwag itself speaks, as opposed to an agent.
const NoticePrefix = "wigwag ▸ "

// Notice is an automatic message to the owner: either a text, or a reaction to a message of theirs. The zero value is none.
type Notice struct {
	Text  string
	Emoji string
	// Target is the timestamp of the message that gets the Emoji.
	Target int64
}

// Delivered is the reaction which says that a hub or a runner has the owner's message with that timestamp.
func Delivered(sent int64) Notice { return Notice{Emoji: "📨", Target: sent} }

// Noticef formats a notice in wigwag's own voice.
func Noticef(format string, args ...any) Notice {
	return Notice{Text: NoticePrefix + fmt.Sprintf(format, args...)}
}

// IsZero reports whether there is nothing to tell.
func (n Notice) IsZero() bool { return n == Notice{} }

// CutNotice tells the owner that a text of theirs came cut.
func CutNotice(in Input) Notice {
	const advice = "Send it again as shorter messages, of up to 500 characters each."
	if strings.TrimSpace(in.Text) == "" {
		return Noticef("A long text of yours could not be downloaded, so no agent has any of it. %s", advice)
	}
	return Noticef("Only the first %d characters of your long text arrived. What is passed on is marked as cut. %s", utf8.RuneCountInString(in.Text), advice)
}
