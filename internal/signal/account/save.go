package account

import (
	"context"
	"fmt"
	"io"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/inspect"
	"github.com/wigwag-mcp/wigwag/internal/signal/files"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// Download is a checked plan to save a message's files, with all that a person needs to judge it.
type Download struct {
	Label   string
	Chat    mirror.Chat
	Message mirror.Message
	Files   []mirror.File
	Folder  string
	Unpack  bool
}

// Pin is a hash of the download, which changes when a person might judge it differently.
func (d *Download) Pin() string {
	return digest("save", d.Label, d.Chat.ID, d.Chat.Name, d.Message.ID, d.Message.From.Name, d.Files, d.Folder, d.Unpack)
}

// FolderNames is the path from the download folder to a message's own folder, one name at a time.
func FolderNames(label string, id mirror.MessageID) []string {
	return []string{label, inspect.SafeName(fmt.Sprintf("%d-%s", id.Sent, id.Author), "", 0)}
}

// PlanDownload checks that a message's files may be saved, and changes nothing.
func (a *Account) PlanDownload(ctx context.Context, typedChat, typedMessage string, unpack bool) (*Download, error) {
	id, err := ParseMessageID("id", typedMessage)
	if err != nil {
		return nil, err
	}
	chat, err := a.Chat(ctx, typedChat)
	if err != nil {
		return nil, err
	}
	message, err := a.liveMessage(ctx, chat.ID, id)
	if err != nil {
		return nil, err
	}
	if message.ViewOnce {
		return nil, fault.New(fault.Forbidden, "The sender meant this to be viewed once, so it cannot be saved. The user can open it on their phone.")
	}
	attached := attachedFiles(message.Files)
	if len(attached) == 0 {
		return nil, fault.New(fault.NotFound, "That message has no files. View the chat for one that has.")
	}
	return &Download{
		Label:   a.Label.Name,
		Chat:    chat,
		Message: message,
		Files:   attached,
		Folder:  a.places.Folder(FolderNames(a.Label.Name, message.ID)),
		Unpack:  unpack,
	}, nil
}

// Save carries out a download.
func (a *Account) Save(ctx context.Context, download *Download) (files.Report, error) {
	incoming := make([]files.Incoming, len(download.Files))
	for i, file := range download.Files {
		fetch := func(w io.Writer) error { return a.fetchFile(ctx, file.ID, w) }
		incoming[i] = files.Incoming{Name: file.Name, Type: file.Type, Size: file.Size, Fetch: fetch}
	}
	folder := FolderNames(download.Label, download.Message.ID)
	return a.places.Save(ctx, files.StoreOf(a.Label), folder, incoming, download.Unpack)
}

// fetchFile writes the content of a message's file to w.
func (a *Account) fetchFile(ctx context.Context, id string, w io.Writer) error {
	err := a.CopyAttachment(ctx, id, w)
	if signalcli.IsCallFailure(err) {
		return fault.New(fault.Upstream, "signal-cli did not hand over the file (%.300s). The user should check that their daemon runs, at SIGNAL_RPC_URL.", err)
	}
	return err
}

// CopyAttachment writes the file with this id to w, or fails with [files.ErrMissing]. No chat filter applies to it.
func (a *Account) CopyAttachment(ctx context.Context, id string, w io.Writer) error {
	// Only a received file on another disk has to come from the daemon. The store has our
	// copies of sent files, and says what is wrong with a file that has no id.
	if a.Label.Has(label.DaemonFiles) || id == "" || files.IsKept(id) {
		return files.StoreOf(a.Label).Copy(id, w)
	}
	client, err := a.client()
	if err != nil {
		return err
	}
	err = client.GetAttachment(ctx, id, w)
	if signalcli.HasCode(err, signalcli.CodeUser) {
		return files.ErrMissing
	}
	return err
}
