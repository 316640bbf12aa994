package bridge

// This file takes the files of the hub's messages to the phone, and names those that cannot go there.

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/bridge/styled"
	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// maxAlbumBytes bounds the pictures that go together. A large one goes alone, so that its failure costs no other.
const maxAlbumBytes = 10 << 20

// addFiles gives a message's files to its parts. The first go with the end of its text, and the others under their names.
// blank is a batch of that message with nothing but the header.
func (g gatherer) addFiles(parts []*batch, blank batch) ([]*batch, error) {
	var carried []attachment.File
	var leftOut []leftOutFile
	for _, file := range blank.first.Files {
		reason, err := g.whyNotCarried(file)
		if err != nil {
			return nil, err
		}
		if reason == "" {
			carried = append(carried, file)
		} else {
			leftOut = append(leftOut, leftOutFile{name: file.Name, reason: reason})
		}
	}

	for i, album := range albums(carried) {
		if i == 0 && len(parts) > 0 && !parts[len(parts)-1].cannotShow {
			parts[len(parts)-1].files = album
			continue
		}
		part := blank
		part.files, part.onlyFiles = album, true
		part.text = slices.Concat(blank.text, labelsOf(album))
		canShow, err := g.canShow(part.text.String())
		if err != nil {
			return nil, err
		}
		if !canShow {
			part.text = blank.text
		}
		parts = append(parts, &part)
	}
	if len(leftOut) > 0 {
		line := blank
		line.leftOut = leftOut
		parts = append(parts, &line)
	}
	return parts, nil
}

// albums cuts files, in order, into what one message can hold. Messaging
// apps show several pictures together, but of other files only the first.
// For Signal, see https://github.com/bbernhard/signal-cli-rest-api/issues/386.
func albums(files []attachment.File) (cut [][]attachment.File) {
	var room int64
	for _, file := range files {
		if file.IsPicture() && file.Size <= room {
			cut[len(cut)-1] = append(cut[len(cut)-1], file)
			room -= file.Size
			continue
		}
		cut, room = append(cut, []attachment.File{file}), 0
		if file.IsPicture() {
			room = maxAlbumBytes - file.Size
		}
	}
	return cut
}

// labelsOf names files on one line. A name is never read as Markdown.
func labelsOf(files []attachment.File) styled.Text {
	var labels []string
	for _, file := range files {
		labels = append(labels, text.RevealLine(text.Shorten(file.Name, maxLabel)))
	}
	return styled.Text{}.Add(strings.Join(labels, ", "), styled.Italic)
}

// maxLabel keeps the names of a whole album within one part, in characters.
const maxLabel = 80

// whyNotCarried returns "" for a file that the phone takes.
func (o *outbound) whyNotCarried(ctx context.Context, file attachment.File) (reason string, err error) {
	opened, err := o.openFiles(ctx, []attachment.File{file})
	if fault.Is(err, fault.NotFound) {
		return "It has been deleted.", nil
	}
	if err != nil {
		return "", err
	}
	err = o.phone.CheckFile(ctx, opened[0])
	switch {
	case err == nil, ctx.Err() != nil:
		return "", ctx.Err()
	case errors.Is(err, ErrCannotShow):
		return "Its name cannot be shown here.", nil
	case fault.Is(err, fault.Forbidden):
		return err.Error(), nil
	}
	// A damaged file would fail in the same way for ever.
	o.log.Warn("the bridge passed over a file that it could not check", "file", file.ID, "error", err)
	return "It could not be checked.", nil
}

// openFiles is called for each try, since a try that was given up may still be reading.
func (o *outbound) openFiles(ctx context.Context, files []attachment.File) (opened []File, err error) {
	for _, file := range files {
		content, err := o.hub.OpenFile(ctx, file.ID)
		if err != nil {
			return nil, err
		}
		opened = append(opened, File{File: content.File, Data: content.Bytes})
	}
	return opened, nil
}

// announceLeftOut sends the line that stands for the files which the phone does not take.
func (o *outbound) announceLeftOut(ctx context.Context, line *batch) error {
	var sentences []string
	for _, group := range groupByReason(line.leftOut) {
		sentences = append(sentences, fmt.Sprintf("Not sent here: %s from %s. %s", o.listFiles(ctx, group.names), o.nameInNotice(ctx, line.author), group.reason))
	}
	return o.phone.Announce(ctx, line.origin, strings.Join(sentences, " ")+" Open the chat in the web app.")
}

// describeFiles starts the placeholder of a batch that has files.
func (o *outbound) describeFiles(ctx context.Context, files []attachment.File) string {
	var names []string
	for _, file := range files {
		names = append(names, file.Name)
	}
	if len(names) > 1 {
		return "The album " + o.listFiles(ctx, names)
	}
	return "The file " + o.listFiles(ctx, names)
}
