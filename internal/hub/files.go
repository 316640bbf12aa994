package hub

// This file decides who may read and post a file.

import (
	"context"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// One refusal for another's file and for none, so that ids cannot be probed.
var errNoFile = fault.New(fault.NotFound, "There is no file with that id in your chats. Take a file_id from a message, or upload the file again.")

// readableFile is the one check that someone may reach a file.
func readableFile(ctx context.Context, r store.Reader, reader store.Person, id string) (store.File, error) {
	file, err := r.ReadableFile(ctx, reader, strings.TrimSpace(id))
	return file, refuseNotFound(err, errNoFile)
}

// OpenFile finds a file of one of the owner's chats, or one that they have yet to post.
func (o *Owner) OpenFile(ctx context.Context, id string) (FileContent, error) {
	return o.hub.openFile(ctx, o.person(), id)
}

// OpenFile finds a file of a chat that the agent is in, or one that it has yet to post.
func (a *Agent) OpenFile(ctx context.Context, id string) (FileContent, error) {
	return a.hub.openFile(ctx, a.person(), id)
}

func (h *Hub) openFile(ctx context.Context, reader store.Person, id string) (FileContent, error) {
	file, err := readableFile(ctx, h.store.Reader, reader, id)
	if err != nil {
		return FileContent{}, err
	}
	return h.contentOf(ctx, file), nil
}

var errNoThumbnail = fault.New(fault.NotFound, "That file is no picture that can be shown, so it has no thumbnail. Download the file itself.")

// Thumbnail returns a small, upright copy of a picture, as PNG or JPEG.
func (o *Owner) Thumbnail(ctx context.Context, id string) (mediaType string, data []byte, err error) {
	file, err := readableFile(ctx, o.hub.store.Reader, o.person(), id)
	if err != nil {
		return "", nil, err
	}
	thumbnail, err := o.hub.store.Thumbnail(ctx, file.ID)
	return thumbnail.Type, thumbnail.Data, refuseNotFound(err, errNoThumbnail)
}

func (in *input) fileCount(files int) {
	if files > attachment.MaxPerMessage {
		in.refuse("The message has %d files, and the limit is %d. Send them in several messages, or as a zip.", files, attachment.MaxPerMessage)
	}
}

// messageText is the text of a message with so many files. It may be empty only beside one.
func (in *input) messageText(content string, files int) string {
	in.fileCount(files)
	if files > 0 {
		return in.optionalText("text", content, MaxText)
	}
	return in.text("text", content, MaxText)
}

// attach gives a message the files with these ids, each once. Its author may post any file that they can read.
func (d *draft) attach(ctx context.Context, r store.Reader, author store.Person, ids []string) error {
	for i, id := range ids {
		file, err := readableFile(ctx, r, author, id)
		if fault.Is(err, fault.NotFound) {
			return fault.New(fault.NotFound, "Id %d in files is of no file that you can post, so nothing was posted. "+
				"Upload the file, and give the file_id that you get; an upload is kept for a day.", i+1)
		}
		if err != nil {
			return err
		}
		if !slices.Contains(d.Files, file.File) {
			d.Files = append(d.Files, file.File)
			d.fileDigests = append(d.fileDigests, file.Digest+" "+file.Name)
		}
	}
	return nil
}

// hasFilesOf reports whether an earlier message has the same files. Their ids
// may differ, since a sender that starts over uploads its files again.
func (d *draft) hasFilesOf(ctx context.Context, r store.Reader, author store.Person, earlier store.Message) (bool, error) {
	var other draft
	err := other.attach(ctx, r, author, convert(earlier.Files, func(file attachment.File) string { return file.ID }))
	return slices.Equal(d.fileDigests, other.fileDigests), err
}
