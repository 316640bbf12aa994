package signal

// This file carries files in both directions. None is ever whole in memory.

import (
	"context"
	"errors"
	"io"

	"github.com/wigwag-mcp/wigwag/internal/bridge"
	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/relay"
	"github.com/wigwag-mcp/wigwag/internal/signal/files"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

func (p *Phone) CheckFile(ctx context.Context, file bridge.File) error {
	return bridge.CheckForSending(ctx, p, file)
}

func uploadOf(file bridge.File) signalcli.Upload {
	return signalcli.Upload{Name: file.SafeName(), Type: file.Type, Data: file.Data, Size: file.Size}
}

// attach adds files to a message. Call remove once it has been sent, or has failed.
func (p *Phone) attach(ctx context.Context, message *ask.HubMessage, attached []bridge.File) (remove func(), err error) {
	for _, file := range attached {
		message.Files = append(message.Files, uploadOf(file))
	}
	message.Paths, remove, err = files.WriteOut(ctx, p.account.Label, message.Files)
	return remove, err
}

// incomingFiles lists what came with a message.
func incomingFiles(queued relay.OwnerMessage) (incoming []bridge.IncomingFile) {
	for i, file := range queued.Files {
		attached := bridge.IncomingFile{ID: file.ID, Name: file.Name, Type: file.Type, Size: file.Size, Caption: file.Caption}
		incoming = append(incoming, attached.WithSafeName(i+1))
	}
	if queued.Uncarried != "" {
		incoming = append(incoming, bridge.NotAFile(queued.Uncarried))
	}
	if queued.HasUnlistedFiles {
		incoming = append(incoming, bridge.IncomingFile{Name: "your attachment", Problem: "It came before the hub took files. Send it again."})
	}
	return incoming
}

var (
	errNotDownloaded = fault.New(fault.NotFound, "signal-cli could not download it. Send it again.")
	errDaemonIsDown  = fault.New(fault.Upstream, "signal-cli cannot be reached. Check that your daemon runs, at SIGNAL_RPC_URL.")
)

func (p *Phone) Download(ctx context.Context, file bridge.IncomingFile, to io.Writer) error {
	counted := &countingWriter{to: to}
	err := p.account.CopyAttachment(ctx, file.ID, counted)
	switch {
	case errors.Is(err, files.ErrMissing):
		return errNotDownloaded
	case errors.Is(err, signalcli.ErrNotSent):
		return errDaemonIsDown
	case err != nil:
		return text.RedactPhonesInError(err)
	case counted.bytes == 0, counted.bytes < file.Size:
		return errNotDownloaded // signal-cli lists a failed download like any other.
	}
	return nil
}

type countingWriter struct {
	to    io.Writer
	bytes int64
}

func (w *countingWriter) Write(data []byte) (int, error) {
	n, err := w.to.Write(data)
	w.bytes += int64(n)
	return n, err
}
