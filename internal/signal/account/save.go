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

// Download is the files of a message that may be saved.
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

// FolderNames lead from the download folder to that of a message.
func FolderNames(label string, id mirror.MessageID) []string {
	return []string{label, inspect.SafeName(fmt.Sprintf("%d-%s", id.Sent, id.Author), "", 0)}
}

// PlanDownload checks that a message's files may be saved, and changes nothing.
func (a *Account) PlanDownload(ctx context.Context, chat, message string, unpack bool) (*Download, error) {
	id, err := ParseMessageID("id", message)
	if err != nil {
		return nil, err
	}
	d := &Download{Label: a.Label.Name, Unpack: unpack}
	if d.Chat, err = a.Chat(ctx, chat); err != nil {
		return nil, err
	}
	if d.Message, err = a.liveMessage(ctx, d.Chat.ID, id); err != nil {
		return nil, err
	}
	if d.Message.ViewOnce {
		return nil, fault.New(fault.Forbidden, "The sender meant this to be viewed once, so it cannot be saved. The user can open it on their phone.")
	}
	if d.Files = realFiles(d.Message.Files); len(d.Files) == 0 {
		return nil, fault.New(fault.NotFound, "That message has no files. View the chat for one that has.")
	}
	d.Folder = a.places.Folder(FolderNames(d.Label, d.Message.ID))
	return d, nil
}

// Save carries out a download.
func (a *Account) Save(ctx context.Context, d *Download) (files.Report, error) {
	incoming := make([]files.Incoming, len(d.Files))
	for i, f := range d.Files {
		incoming[i] = files.Incoming{Name: f.Name, Type: f.Type, Size: f.Size, Fetch: func(w io.Writer) error { return a.fetch(ctx, f.ID, w) }}
	}
	return a.places.Save(ctx, files.StoreOf(a.Label), FolderNames(d.Label, d.Message.ID), incoming, d.Unpack)
}

func (a *Account) fetch(ctx context.Context, id string, w io.Writer) error {
	if a.Label.Has(label.DaemonFiles) || id == "" || files.IsKept(id) {
		return files.StoreOf(a.Label).Copy(id, w)
	}
	client, err := a.client()
	if err != nil {
		return err
	}
	switch err := client.GetAttachment(ctx, id, w); {
	case signalcli.HasCode(err, signalcli.CodeUser):
		return files.ErrMissing
	case signalcli.IsCallFailure(err):
		return fault.New(fault.Upstream, "signal-cli did not hand over the file (%.300s). The user should check that their daemon runs, at SIGNAL_RPC_URL.", err)
	default:
		return err
	}
}
