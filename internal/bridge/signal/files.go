package signal

// This file carries files in both directions. None is ever whole in memory.

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/bridge"
	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/inspect"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/relay"
	"github.com/wigwag-mcp/wigwag/internal/signal/files"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// The refusal of package inspect is not passed on, since it repeats names that an agent chose.
var errFailsChecks = fault.New(fault.Forbidden, "wigwag sends no program on Signal, no archive that it cannot check, and nothing that may hold a secret.")

func (p *Phone) CheckFile(ctx context.Context, file bridge.File) error {
	upload := uploadOf(file)
	// The phone shows the name by itself, at the start of a line.
	if err := p.CheckText(ctx, upload.Name); err != nil {
		return err
	}
	// The name as it was given counts here, since making it safe would hide a file such as .env.
	_, err := inspect.ForSending(ctx, inspect.File{Name: file.Name, Type: file.Type, Data: file.Data, Size: file.Size})
	if fault.Is(err, fault.Forbidden) {
		return errFailsChecks
	}
	return err
}

func uploadOf(file bridge.File) signalcli.Upload {
	name := inspect.SafeName(text.RevealLine(file.Name), file.Type, 1)
	return signalcli.Upload{Name: name, Type: file.Type, Data: file.Data, Size: file.Size}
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
		incoming = append(incoming, bridge.IncomingFile{ID: file.ID, Name: nameOf(file, i+1), Size: file.Size, Caption: file.Caption})
	}
	if queued.Uncarried != "" {
		incoming = append(incoming, bridge.IncomingFile{Name: queued.Uncarried, Problem: "The hub takes text and ordinary files."})
	}
	if queued.HasUnlistedFiles {
		incoming = append(incoming, bridge.IncomingFile{Name: "your attachment", Problem: "It came before the hub took files. Send it again."})
	}
	return incoming
}

// namelessKinds are what Signal's apps send without a name, by the first half of the media type.
var namelessKinds = map[string]string{"image": "photo", "video": "video", "audio": "voice-note"}

// nameOf calls the nameless file at that position in its message "photo-1.jpg", or the like.
func nameOf(file mirror.File, position int) string {
	name := inspect.SafeName(file.Name, file.Type, position)
	family, _, _ := strings.Cut(file.Type, "/")
	if kind := namelessKinds[family]; kind != "" && file.Name == "" {
		return kind + strings.TrimPrefix(name, "file")
	}
	return name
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
