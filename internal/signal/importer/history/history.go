// Package history brings the chat export of one of Signal's apps into an account's mirror.
//
// It needs no receiver and keeps none waiting for long. An import that was cut short goes
// on where it stopped, and one that is repeated adds only what is missing.
//
// Three kinds of deletion cannot be followed, and leave their text in the mirror:
//   - One between the export and the link, until a fresh export is imported.
//   - "Delete for me", which leaves no trace in an export.
//   - That of an edited message, if the mirror has the original and never got the last
//     edit. An export knows a deleted message by the time of that edit alone.
package history

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/files"
	"github.com/wigwag-mcp/wigwag/internal/signal/importer/export"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// Import is an export that was read through once and may be stored. Close it when done.
type Import struct {
	// Path is where the export was found, and ProfileName the name of the account that made it, if it has one.
	Path, ProfileName string
	// Ownership is never [export.Foreign]. Unless it is [export.Own], only the user can tell whose the export is.
	Ownership export.Ownership

	label     label.Label
	account   mirror.Address
	export    *export.Export
	directory *export.Directory
	// now is the mirror's clock, or nil.
	now func() time.Time
}

// Prepare reads the export at path, and refuses one that is plainly another account's. It stores nothing.
func Prepare(ctx context.Context, l label.Label, path string) (*Import, error) {
	account, err := accountOf(ctx, l)
	if err != nil {
		return nil, err
	}
	opened, err := export.Open(path)
	if err != nil {
		return nil, err
	}
	directory, err := opened.ReadDirectory(ctx)
	if err != nil {
		_ = opened.Close()
		return nil, err
	}
	ownership := directory.OwnershipOf(account)
	if ownership == export.Foreign {
		_ = opened.Close()
		return nil, fault.New(fault.Conflict, "This export was made by another Signal account (profile name %q) than account %s, so nothing was imported. "+
			"Export the history in the app of this account, or name the other one with --account.", directory.ProfileName, l.Name)
	}
	return &Import{
		Path: opened.Path, ProfileName: directory.ProfileName, Ownership: ownership,
		label: l, account: account, export: opened, directory: directory,
	}, nil
}

// Close closes the export.
func (im *Import) Close() error { return im.export.Close() }

// accountOf returns whose history l holds. The uuid is part of the id of each message that the account sent.
func accountOf(ctx context.Context, l label.Label) (mirror.Address, error) {
	link, err := l.Link()
	if err != nil {
		return mirror.Address{}, err
	}
	if link.UUID != "" {
		return mirror.Address{UUID: strings.ToLower(link.UUID), Number: link.PhoneNumber()}, nil
	}
	self, err := selfInMirror(ctx, l)
	switch {
	case err != nil:
		return mirror.Address{}, err
	case self != "":
		return mirror.Address{UUID: self}, nil
	case link.State == label.NotLinked:
		return mirror.Address{}, fault.New(fault.NotFound, "Account %s is not linked. Run `wigwag link`, and then import again.", l.Name)
	}
	return mirror.Address{}, fault.New(fault.NotFound,
		"wigwag does not know the Signal id of account %s yet. Run `wigwag sync` until it says that it is receiving, and then import again.", l.Name)
}

// selfInMirror returns the uuid that a receiver has stored, or "".
func selfInMirror(ctx context.Context, l label.Label) (string, error) {
	m, err := mirror.OpenExisting(ctx, l.MirrorPath(), mirror.Options{})
	if fault.Is(err, fault.NotFound) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	defer m.Close()
	return m.Self(ctx)
}

// Run stores the export. It calls report at the start, and after each commit of messages.
func (im *Import) Run(ctx context.Context, report func(Progress)) (counts Counts, err error) {
	m, err := mirror.Open(ctx, im.label.MirrorPath(), mirror.Options{AttachmentsDir: im.label.AttachmentsDir(), Now: im.now})
	if err != nil {
		return Counts{}, err
	}
	defer func() { err = errors.Join(err, m.Close()) }()
	if err := m.Claim(ctx, im.account.UUID, im.account.Number); err != nil {
		return Counts{}, err
	}
	// A commit that fails leaves its files in place, now as after an earlier kill.
	if err := m.DeleteStrayFiles(ctx); err != nil {
		return Counts{}, err
	}
	defer func() { err = cmp.Or(err, m.DeleteStrayFiles(context.WithoutCancel(ctx))) }()
	staging, err := files.StoreOf(im.label).NewStaging()
	if err != nil {
		return Counts{}, err
	}
	defer staging.Close()
	start, err := readCheckpoint(ctx, m, im.directory)
	if err != nil {
		return Counts{}, err
	}

	w := writer{Import: im, mirror: m, staging: staging, report: report, saved: start, pending: newBatch(start)}
	report(start.progress(im.directory))
	if err := w.writeDirectory(ctx); err != nil {
		return Counts{}, err
	}
	add := func(item export.Item) error { return w.add(ctx, item) }
	if err := im.export.EachItem(ctx, im.directory, im.account.UUID, start.Line, add); err != nil {
		return Counts{}, err
	}
	if err := w.commit(ctx); err != nil {
		return Counts{}, err
	}
	if err := w.writeLateQuotes(ctx); err != nil {
		return Counts{}, err
	}
	// The next import starts at the top, since its export may have files that this one lacked.
	// This write also has the receiver scrub what the export showed to be deleted.
	return w.saved.Counts, m.SetMeta(ctx, checkpointKey, "")
}

// groups returns the export's groups. The account has left those that do not list it.
func (im *Import) groups() []mirror.Group {
	groups := slices.Clone(im.directory.Groups)
	for i := range groups {
		groups[i].Left = !slices.Contains(groups[i].Members, mirror.Address{UUID: im.account.UUID})
	}
	return groups
}
