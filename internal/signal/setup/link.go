// Package setup holds what only the owner may do to a Signal account: linking
// this machine to it, removing it, trusting a changed safety number and
// answering a captcha. No tool calls it.
//
// New keys are made in a folder that is no label, and moved into place only
// when they are good. So a link that fails, even by a kill, changes no label.
package setup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/gofrs/flock"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/daemon"
	"github.com/wigwag-mcp/wigwag/internal/signal/importer"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/receiver"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

const maxDeviceName = 50

// LinkOptions say how to link.
type LinkOptions struct {
	Program signalcli.Program
	// DeviceName is what the phone lists; see [ParseDeviceName].
	DeviceName string
	// Show is given the URI for the phone to scan.
	Show func(uri string)
	// Log, unless nil, gets signal-cli's own log.
	Log io.Writer
}

// ParseDeviceName trims and checks a device's name.
func ParseDeviceName(name string) (string, error) {
	name = strings.TrimSpace(name)
	if name == "" || utf8.RuneCountInString(name) > maxDeviceName || strings.ContainsFunc(name, unicode.IsControl) {
		return "", fault.Invalid("give the device a name of 1 to %d characters on one line", maxDeviceName)
	}
	return name, nil
}

// Link links l, which is new or no longer linked. Its history stays, so only the same account may scan.
func Link(ctx context.Context, l label.Label, o LinkOptions) error {
	if _, err := l.Socket(); err != nil {
		return err
	}
	_, err := os.Stat(l.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return withNewKeys(ctx, l, o, func(staged label.Label, _ label.Link) error { return os.Rename(staged.Dir, l.Dir) })
	} else if err != nil {
		return err
	}
	return relink(ctx, l, o)
}

func relink(ctx context.Context, l label.Label, o LinkOptions) error {
	status, err := receiver.Inspect(ctx, l)
	if err != nil {
		return err
	}
	if status.Linked == label.Linked {
		return fault.New(fault.Conflict, "Account %s is linked already. For a second account, add --account with a new label. "+
			"If the phone no longer lists this device, run `wigwag sync --account %[1]s` once, which notices that.", l.Name)
	}
	held, err := receiver.Lock(l)
	if err != nil {
		return err
	}
	defer func() { _ = held.Release() }()
	if err := daemon.Stop(l); err != nil {
		return err
	}
	owner, err := ownerOf(ctx, l)
	if err != nil {
		return err
	}
	return withNewKeys(ctx, l, o, func(staged label.Label, made label.Link) error {
		if owner != "" && !strings.EqualFold(owner, made.UUID) {
			return fault.New(fault.Conflict, "Another Signal account scanned the code than the one whose history %s holds, so the new keys were deleted. "+
				"Unlink %q on that phone. To add that account, link it with --account and a new label.", l.Name, o.DeviceName)
		}
		return replaceKeys(l, staged)
	})
}

// ownerOf is the uuid of the account that l was linked to, or "".
func ownerOf(ctx context.Context, l label.Label) (string, error) {
	if old, err := l.Link(); err != nil || old.UUID != "" {
		return old.UUID, err
	}
	m, err := mirror.OpenExisting(ctx, l.MirrorPath(), mirror.Options{})
	if err == nil {
		defer m.Close()
		if self, err := m.Self(ctx); err != nil || self != "" {
			return self, err
		}
	} else if !fault.Is(err, fault.NotFound) {
		return "", err
	}
	return importer.AccountUUID(ctx, l)
}

// withNewKeys links in a folder beside l's, and deletes whatever keep leaves of it.
func withNewKeys(ctx context.Context, l label.Label, o LinkOptions, keep func(staged label.Label, made label.Link) error) error {
	staging := filepath.Join(filepath.Dir(l.Dir), ".linking-"+l.Name)
	if err := os.MkdirAll(staging, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(staging, "lock"))
	if won, err := lock.TryLock(); err != nil {
		return err
	} else if !won {
		return fault.New(fault.Conflict, "Another `wigwag link` is waiting for a scan for %s. Finish or end that one first.", l.Name)
	}
	defer lock.Close()
	defer os.RemoveAll(staging)

	// A fresh name, since the signal-cli of a killed run may still be writing under the last.
	dir, err := os.MkdirTemp(staging, "")
	if err != nil {
		return err
	}
	staged := label.Label{Name: l.Name, Dir: dir}
	if err := os.Mkdir(staged.ConfigDir(), 0o700); err != nil {
		return err
	}
	made, err := provision(ctx, staged, o)
	if err != nil {
		return err
	}
	return keep(staged, made)
}

// replaceKeys sets the old keys aside. The received files stay with the history.
func replaceKeys(l, staged label.Label) error {
	aside := l.ConfigDir() + ".unlinked-" + time.Now().Format("20060102150405")
	if err := os.RemoveAll(staged.AttachmentsDir()); err != nil {
		return err
	}
	for _, move := range [][2]string{
		{l.ConfigDir(), aside},
		{staged.ConfigDir(), l.ConfigDir()},
		{filepath.Join(aside, filepath.Base(l.AttachmentsDir())), l.AttachmentsDir()},
	} {
		if err := os.Rename(move[0], move[1]); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("put the new keys in place: %w; correct that and link again", err)
		}
	}
	return nil
}
