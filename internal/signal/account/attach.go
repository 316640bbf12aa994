package account

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/files"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// SentFile is a file of an [Outcome]. Its path and name are not journalled, as they would outlive the message.
type SentFile struct {
	Path   string `json:"-"`
	Name   string `json:"-"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
}

// prepare is [Account.plan] with the checked copies of the files. Discard the plan afterwards.
func (a *Account) prepare(ctx context.Context, w Write, subject mirror.MessageID) (*Plan, error) {
	p, err := a.plan(ctx, w, subject)
	if err != nil {
		return nil, err
	}
	if w.Attach != nil {
		if p.copies, err = a.places.Stage(ctx, files.StoreOf(a.Label), *w.Attach); err != nil {
			return nil, err
		}
		p.Files = p.copies.Files
	}
	if err := a.guard(ctx, p); err != nil {
		p.discard()
		return nil, err
	}
	return p, nil
}

func (p *Plan) discard() {
	if p != nil && p.copies != nil {
		p.copies.Close()
	}
}

// attach adds the plan's copies to m. Somebody else's daemon may not see our disk.
func (a *Account) attach(m signalcli.Message, p *Plan) signalcli.Message {
	for i, f := range p.Files {
		if copied := p.copies.Copies[i]; a.Label.Has(label.DaemonFiles) {
			m.Attachments = append(m.Attachments, copied.Name())
		} else {
			m.Uploads = append(m.Uploads, signalcli.Upload{Name: f.Name, Type: f.Type, Data: copied, Size: f.Size})
		}
	}
	return m
}

// finish records a write that reached somebody, and keeps its files for as long as the mirror has their message.
func (a *Account) finish(ctx context.Context, p *Plan, entry int64, outcome []byte, event mirror.Event) error {
	if p.copies == nil {
		return a.mirror.Finish(ctx, entry, outcome, event)
	}
	for i, id := range p.copies.Keep() {
		f := p.Files[i]
		event.Content.Files = append(event.Content.Files, mirror.File{ID: id, Name: f.Name, Type: f.Type, Size: f.Size})
	}
	err := a.mirror.Finish(ctx, entry, outcome, event)
	if err != nil {
		p.copies.Forget()
	}
	return err
}

// paths are those of the files to send, as they were named.
func (w Write) paths() (paths []string) {
	if w.Attach != nil {
		for _, f := range w.Attach.Files {
			paths = append(paths, filepath.Clean(f.Path))
		}
	}
	return paths
}

var errOtherFiles = fault.Invalid("That idempotency_key was used when these files had other content, so nothing was sent. Use a new key for each new write.")

// nameFiles completes a journalled outcome from the repeat w, whose plan is nil if its files are gone.
func (o Outcome) nameFiles(w Write, p *Plan) error {
	if w.Attach == nil {
		return nil
	}
	if p != nil && !slices.EqualFunc(o.Files, p.Files, func(sent SentFile, now files.Checked) bool { return sent.SHA256 == now.SHA256 }) {
		return errOtherFiles
	}
	for i, path := range w.Attach.RealPaths()[:len(o.Files)] {
		if pinned := w.Attach.Files[i].SHA256; pinned != "" && pinned != o.Files[i].SHA256 {
			return errOtherFiles
		}
		o.Files[i].Path, o.Files[i].Name = path, filepath.Base(path)
	}
	return nil
}
