package hub

import (
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// An exportLine is one message of an export.
type exportLine struct {
	Chat     string `json:"chat"`
	ChatType string `json:"chat_type"`
	ChatMessage
	// FilePaths say where its files were saved, in the same order.
	FilePaths []string `json:"file_paths,omitempty"`
}

// A FileSaver keeps a file of an export, and returns where.
type FileSaver func(FileContent) (path string, err error)

// Export writes every message of every chat as JSON Lines, chat by chat, oldest first.
// Control characters are escaped, since people read the file in a terminal.
func (o *Owner) Export(ctx context.Context, w io.Writer) error { return o.ExportWithFiles(ctx, w, nil) }

// ExportWithFiles is [Owner.Export], and hands each message's files to save, unless that is nil.
func (o *Owner) ExportWithFiles(ctx context.Context, w io.Writer, save FileSaver) error {
	chats, err := o.hub.store.Chats(ctx, o.id)
	if err != nil {
		return err
	}
	out := json.NewEncoder(text.NewTerminalWriter(w)) // Each line is whole, so there is nothing to close.
	out.SetEscapeHTML(false)
	for _, chat := range chats {
		if err := o.exportChat(ctx, out, chat, save); err != nil {
			return err
		}
	}
	return nil
}

// exportChat reads a page at a time, so that a long chat needs little memory.
func (o *Owner) exportChat(ctx context.Context, out *json.Encoder, chat store.Chat, save FileSaver) error {
	var afterSeq int64
	for {
		found, err := o.hub.store.MessagesAfter(ctx, chat.ID, afterSeq, MaxOwnerPage)
		if err != nil {
			return err
		}
		for _, stored := range found {
			afterSeq = stored.Seq
			message, err := o.plainMessage(ctx, stored)
			if err != nil {
				return err
			}
			line := exportLine{Chat: chat.Name, ChatType: chat.Kind, ChatMessage: message}
			line.FilePaths, err = o.saveFiles(ctx, message, save)
			if err != nil {
				return err
			}
			if err := out.Encode(line); err != nil {
				return err
			}
		}
		if len(found) < MaxOwnerPage {
			return nil
		}
	}
}

// saveFiles returns no paths for a message that was deleted just now.
func (o *Owner) saveFiles(ctx context.Context, message ChatMessage, save FileSaver) (paths []string, err error) {
	if save == nil {
		return nil, nil
	}
	paths, err = tryConvert(ctx, message.Files, func(ctx context.Context, file attachment.File) (string, error) {
		content, err := o.OpenFile(ctx, file.ID)
		if err != nil {
			return "", err
		}
		return save(content)
	})
	if !fault.Is(err, fault.NotFound) {
		return paths, err
	}
	if _, err := o.hub.store.Message(ctx, o.id, message.ID); err != nil {
		return nil, store.IgnoreNotFound(err)
	}
	return nil, fmt.Errorf("the database lacks part of a file of message %s; restore a backup, or export without the files", message.ID)
}
