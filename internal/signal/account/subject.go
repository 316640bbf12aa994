package account

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// A write's subject is the message that it quotes, edits, deletes or reacts to. This file says which messages can be one.

// Signal's apps ignore an edit or delete past these limits, and signal-cli does not check them.
const (
	changeWindow = 24 * time.Hour
	maxEdits     = 10
)

var errNoMessage = fault.New(fault.NotFound, "This chat has no such message, or it was deleted or has expired. View the chat for its ids.")

// liveMessage returns a message whose content is still there.
func (a *Account) liveMessage(ctx context.Context, chat string, id mirror.MessageID) (mirror.Message, error) {
	message, err := a.Reader().Message(ctx, chat, id)
	if fault.Is(err, fault.NotFound) {
		return mirror.Message{}, errNoMessage
	}
	if err != nil {
		return mirror.Message{}, err
	}
	if message.TimerChange || message.Deleted || message.Expired {
		return mirror.Message{}, errNoMessage
	}
	return message, nil
}

func isQuotable(content mirror.Content) bool {
	return content.Text != "" || len(attachedFiles(content.Files)) > 0
}

func checkQuotable(content mirror.Content) error {
	if !isQuotable(content) {
		return fault.Invalid("That message has no text or file to quote. Leave reply_to out.")
	}
	return nil
}

// checkOwnAndRecent is the rule that edits and deletes share. The verb is "edited" or "deleted".
func (a *Account) checkOwnAndRecent(message mirror.Message, verb string) error {
	switch {
	case !message.From.Self:
		return fault.New(fault.Forbidden, "Only the user's own messages can be %s. Choose one that is from me.", verb)
	case a.now().Sub(time.UnixMilli(message.ID.Sent)) > changeWindow:
		return fault.New(fault.Forbidden, "A message can be %s for 24 hours, and this one is older. Send a correction instead.", verb)
	}
	return nil
}

// checkEditable refuses an edit that would lose anything, since an edit replaces the whole message.
func (a *Account) checkEditable(message mirror.Message, newText string) error {
	if err := a.checkOwnAndRecent(message, "edited"); err != nil {
		return err
	}
	switch {
	case len(message.Earlier) >= maxEdits:
		return fault.New(fault.Forbidden, "A message can be edited %d times, and this one has been. Send a new one.", maxEdits)
	case message.IsTextCut():
		return fault.Invalid("Only part of this message's text has arrived here, so an edit would lose the rest. Send a new message.")
	case message.Text == "" || hasMoreThanText(message):
		return fault.Invalid("Only a message of text alone can be edited. Send a new one.")
	case newText == strings.TrimSpace(message.Shown):
		return fault.Invalid("The message already has this text, so there is nothing to edit.")
	case message.Quote != nil && !canResend(*message.Quote):
		return fault.Invalid("An edit would lose this message's quote, whose author or text is unknown. Send a new message.")
	}
	return nil
}

func hasMoreThanText(message mirror.Message) bool {
	return len(attachedFiles(message.Files)) > 0 ||
		message.Sticker ||
		message.ViewOnce ||
		message.StoryReply ||
		message.Poll != nil ||
		len(message.Cards) > 0 ||
		message.Unsupported != ""
}

func canResend(quote mirror.Quote) bool { return quote.ID.Author != "" && isQuotable(quote.Content) }

// attachedFiles leaves out the file in which Signal carries a long message's text.
func attachedFiles(all []mirror.File) []mirror.File {
	return slices.DeleteFunc(slices.Clone(all), func(file mirror.File) bool { return file.Type == signalcli.LongTextType })
}

// reactionToSend is the emoji that a [React] sets, or that an [Unreact] takes back.
func reactionToSend(message mirror.Message, write Write) (string, error) {
	current := ownReaction(message)
	if write.Action == React {
		if sameEmoji(current, write.Emoji) {
			return "", fault.Invalid("The user has already reacted with this emoji, so there is nothing to do.")
		}
		return write.Emoji, nil
	}
	if current == "" {
		return "", fault.New(fault.NotFound, "The user has no reaction on this message, so there is nothing to remove.")
	}
	if write.Emoji != "" && !sameEmoji(current, write.Emoji) {
		return "", fault.New(fault.NotFound, "The user's reaction is another emoji. Leave emoji out to remove it.")
	}
	return current, nil
}

// ownReaction is the emoji with which the user has reacted to a message, or "".
func ownReaction(message mirror.Message) string {
	for _, reaction := range message.Reactions {
		if reaction.From.Self {
			return reaction.Emoji
		}
	}
	return ""
}
