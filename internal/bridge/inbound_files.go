package bridge

// This file takes the files of the owner's message into the hub, and names those that cannot go there.

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// maxDownloads is how often a file is asked for, while its channel is up, before it is given up.
const maxDownloads = 3

// An intake is what has become of one message's files. It outlasts a
// failed try at that message, so that the next does not store them again.
type intake struct {
	messageID string
	// stored has the hub's ids. A file that has been dealt with is either there or in leftOut.
	stored  []string
	leftOut []leftOutFile
	// failedDownloads counts those of the next file.
	failedDownloads int
}

// deskTakesNoFiles is the problem of files in reply to a desk session's pending request.
const deskTakesNoFiles = "A desk session takes no files until its request is answered. Send them then."

// withholdFromDesk marks the files of a reply that the hub would refuse whole because of them. Its words then still arrive.
func (b *Bridge) withholdFromDesk(ctx context.Context, reply OwnerMessage, to Origin) ([]IncomingFile, error) {
	if reply.RequestID == "" {
		return reply.Files, nil
	}
	page, err := b.hub.Messages(ctx, to.ChatID, hub.Window{Around: to.MessageID}, 1)
	if err != nil {
		return nil, err
	}
	isDeskRequest := slices.ContainsFunc(page.Messages, func(asking hub.ChatMessage) bool { return asking.Session != "" })
	if !isDeskRequest {
		return reply.Files, nil
	}
	if reply.Text == "" {
		// Its words may have been a no. Once the hub has that, the files can follow.
		if err := b.settleAll(ctx); err != nil {
			return nil, err
		}
	}
	asked, err := b.hub.Request(ctx, reply.RequestID)
	if err != nil {
		return nil, err
	}
	if asked.Status != request.Pending {
		return reply.Files, nil
	}
	withheld := slices.Clone(reply.Files)
	for i := range withheld {
		withheld[i].Problem = deskTakesNoFiles
	}
	return withheld, nil
}

// takeFiles stores a message's files in the hub. After an error, the next call goes on where this one stopped.
func (b *Bridge) takeFiles(ctx context.Context, message OwnerMessage) (intake, error) {
	if b.intake.messageID != message.ID {
		b.intake = intake{messageID: message.ID}
	}
	taken := &b.intake
	for _, file := range message.Files[len(taken.stored)+len(taken.leftOut):] {
		id, err := b.takeFile(ctx, file, taken)
		if refusal, ok := asRefusal(err); ok {
			taken.leftOut = append(taken.leftOut, leftOutFile{name: file.Name, reason: refusal.Message})
		} else if err != nil {
			return intake{}, err
		} else {
			taken.stored = append(taken.stored, id)
		}
		taken.failedDownloads = 0
	}
	return *taken, nil
}

// takeFile streams one file from the phone into the hub. A refusal says why it is left out.
func (b *Bridge) takeFile(ctx context.Context, file IncomingFile, taken *intake) (id string, err error) {
	if file.Problem != "" {
		return "", fault.Invalid("%s", file.Problem)
	}
	if len(taken.stored) == attachment.MaxPerMessage {
		return "", fault.Invalid("A message takes %d files. Send the rest in another.", attachment.MaxPerMessage)
	}
	reader, writer := io.Pipe()
	downloaded := make(chan error, 1)
	go func() {
		err := b.phone.Download(ctx, file, writer)
		writer.CloseWithError(err)
		downloaded <- err
	}()
	body := bufio.NewReader(reader)
	name := file.nameByContent(body, len(taken.stored)+len(taken.leftOut)+1)
	stored, uploadErr := b.hub.Upload(ctx, attachment.Upload{Name: name, Size: cmp.Or(file.Size, attachment.UnknownSize), Body: body})
	_ = reader.Close() // This ends a download that the hub has stopped reading.
	downloadErr := <-downloaded

	if fault.OfStorage(uploadErr) == fault.DiskFull {
		// The hub keeps the last of its disk for messages. They must not wait behind a file that cannot fit.
		return "", fault.Invalid("%s", fault.DiskFull.Message)
	}
	tooLarge := false
	if refusal, ok := fault.As(uploadErr); ok {
		tooLarge = refusal.IsTooLarge() // Then sending it again would not help, whatever became of the download.
	}
	if downloadErr == nil || errors.Is(downloadErr, io.ErrClosedPipe) || tooLarge {
		return stored.ID, uploadErr
	}
	return "", b.judgeDownload(downloadErr, taken)
}

// judgeDownload turns a failure that keeps coming into a refusal, so that one file cannot hold up what follows it.
func (b *Bridge) judgeDownload(err error, taken *intake) error {
	if _, isRefusal := asRefusal(err); isRefusal || fault.Is(err, fault.Upstream) {
		return err
	}
	taken.failedDownloads++
	if taken.failedDownloads < maxDownloads {
		return err
	}
	return fault.Invalid("%s did not hand it over. Send it again, or use the web app.", b.channel.Gateway)
}

// textBeside is the text that is posted with a message's files. It adds their own captions, and tells the agent if any is missing.
// It names no file: the name of a forwarded one is a stranger's words, and here it would pass for the owner's.
func textBeside(body string, files []IncomingFile, leftOut int) string {
	if len(files) == 0 || isOwnerCommand(body) {
		return body // More text would become a command's argument.
	}
	paragraphs := []string{body}
	for i, file := range files {
		if file.Caption != "" && !strings.Contains(body, file.Caption) {
			paragraphs = append(paragraphs, fmt.Sprintf("Caption of file %d: %s", i+1, file.Caption))
		}
	}
	if leftOut > 0 {
		paragraphs = append(paragraphs, fmt.Sprintf("[wigwag: %s of this message could not be delivered.]", text.Count(leftOut, "attachment")))
	}
	return strings.TrimSpace(strings.Join(paragraphs, "\n\n"))
}

// describeLeftOut returns the line for the owner, which is empty if no file was left out.
func (b *Bridge) describeLeftOut(ctx context.Context, leftOut []leftOutFile) string {
	var sentences []string
	for _, group := range groupByReason(leftOut) {
		sentences = append(sentences, fmt.Sprintf("Not delivered: %s. %s", b.listFiles(ctx, group.names), group.reason))
	}
	return strings.Join(sentences, " ")
}

func namesOf(files []IncomingFile) (names []string) {
	for _, file := range files {
		names = append(names, file.Name)
	}
	return names
}
