package mail

// This file decides which of a message's files go with its mail. No file may keep the words from arriving.

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

const (
	// MaxAttachedBytes bounds the files of one mail. In base64 they stay under the
	// 10,240,000 bytes that Postfix takes by default, with room for the text.
	MaxAttachedBytes = 7 << 20
	// timeoutWithFiles is how long the relay has to take a mail with attachments. The largest needs 1 Mbit/s.
	timeoutWithFiles = 90 * time.Second
	// A mail that fails while it is handed over goes without its attachments from its fourth try, or once its
	// message is ten minutes old. Tries alone would not do, since a new message starts their count again.
	triesWithFiles    = 4
	patienceWithFiles = 10 * time.Minute
)

// LeftOut is a file that its message's mail does not carry.
type LeftOut struct {
	attachment.File
	// Why says what to do, too.
	Why string
}

// send mails a letter with the files that fit and, if the relay will not have those,
// without them. failures counts the tries before this one.
func (c *Channel) send(ctx context.Context, agent store.Agent, letter Letter, failures int) Outcome {
	if err := c.attachFiles(ctx, agent, &letter); err != nil {
		return Outcome{Detail: "The message's files could not be read from the database. It is tried again."}
	}
	if letter.followsBounce {
		letter = withoutAttachments(letter)
	}
	if len(letter.Attachments) == 0 {
		return c.sendWithin(ctx, agent, timeout, letter)
	}
	outcome := c.sendWithin(ctx, agent, timeoutWithFiles, letter)
	// Some relays hang up on a mail that they do not like, and a slow line never gets it through.
	isOverdue := failures+1 >= triesWithFiles || c.access.Now().Sub(letter.Message.SentAt) >= patienceWithFiles
	keepsFailing := outcome.AtContent && isOverdue
	if !outcome.Final && !keepsFailing {
		return outcome
	}
	return c.sendWithin(ctx, agent, timeout, withoutAttachments(letter))
}

// sendWithin also tells the owner of the files that a mail went without.
func (c *Channel) sendWithin(ctx context.Context, agent store.Agent, limit time.Duration, letter Letter) Outcome {
	// A reply may come before the relay has answered.
	if err := c.rememberMail(ctx, agent, letter); err != nil {
		return Outcome{Detail: "The mail could not be recorded in the database. It is tried again."}
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	outcome := c.config.Mailer.Send(ctx, letter)
	if outcome.OK && len(letter.LeftOut) > 0 {
		outcome.Detail += fmt.Sprintf(" It only names %d of the message's files, which were too large or were refused.", len(letter.LeftOut))
	}
	return outcome
}

// attachFiles attaches each of the message's files that still fits, in order.
func (c *Channel) attachFiles(ctx context.Context, agent store.Agent, letter *Letter) error {
	room := int64(MaxAttachedBytes)
	for _, file := range letter.Message.Files {
		if file.Size > room {
			why := fmt.Sprintf("An email takes %s of files.", attachment.SizeInWords(MaxAttachedBytes))
			letter.LeftOut = append(letter.LeftOut, LeftOut{file, why + howToGet(file)})
			continue
		}
		content, err := c.access.OpenFile(ctx, agent, file.ID)
		if fault.Is(err, fault.NotFound) {
			letter.LeftOut = append(letter.LeftOut, LeftOut{file, "It has been removed. Ask for it again."})
			continue
		}
		if err != nil {
			return err
		}
		letter.Attachments = append(letter.Attachments, content)
		room -= file.Size
	}
	return nil
}

func withoutAttachments(letter Letter) Letter {
	var refused []LeftOut
	for _, content := range letter.Attachments {
		refused = append(refused, LeftOut{content.File, "A mail server did not take the email with its files." + howToGet(content.File)})
	}
	letter.Attachments, letter.LeftOut = nil, slices.Concat(refused, letter.LeftOut)
	return letter
}

func howToGet(file attachment.File) string {
	return fmt.Sprintf(" With your key, call read_file or GET the hub's /files/%s. Or reply, and ask for it in another form.", file.ID)
}

// describeFiles has a line for each file of a letter. A name is quoted, so that none can pass for the hub's words.
func describeFiles(letter Letter) string {
	var lines strings.Builder
	for _, file := range letter.Attachments {
		fmt.Fprintf(&lines, "Attached: %q (%s).\n", file.Name, attachment.SizeInWords(file.Size))
	}
	for _, file := range letter.LeftOut {
		fmt.Fprintf(&lines, "Not attached: %q (%s). %s\n", file.Name, attachment.SizeInWords(file.Size), file.Why)
	}
	return lines.String()
}
