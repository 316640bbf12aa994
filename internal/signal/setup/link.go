// Package setup holds what only the owner may do to a Signal account: linking
// this machine to it, removing it, trusting a changed safety number and
// answering a captcha. No tool calls it.
//
// Linking makes new keys in a staging folder, and moves them into place only when
// they are good. So an attempt that fails, even by a kill, changes no account.
package setup

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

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
	// Show is given the URI for the phone to scan, and whether it takes the place of one that expired.
	Show func(uri string, renewed bool)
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

// Link makes this machine a device of the account whose phone scans the code.
// l is new, or no longer linked. In the second case its history stays, so the account must be the same as before.
func Link(ctx context.Context, l label.Label, o LinkOptions) error {
	// A folder whose path is too long for the daemon's socket could never be used.
	if _, err := l.Socket(); err != nil {
		return err
	}
	_, err := os.Stat(l.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return withNewKeys(ctx, l, o, func(staged label.Label, _ label.Link) error { return os.Rename(staged.Dir, l.Dir) })
	}
	if err != nil {
		return err
	}
	return relink(ctx, l, o)
}

// relink gives new keys to a label that has a folder already.
func relink(ctx context.Context, l label.Label, o LinkOptions) error {
	status, err := receiver.Inspect(ctx, l)
	if err != nil {
		return err
	}
	if status.Linked == label.Linked {
		return fault.New(fault.Conflict, "Account %s is linked already. For a second account, add --account with a new label. "+
			"If the phone no longer lists this device, run `wigwag sync --account %[1]s` once, which notices that.", l.Name)
	}
	// Nothing may use the old keys while they are replaced.
	held, err := receiver.Lock(l)
	if err != nil {
		return err
	}
	defer func() { _ = held.Release() }()
	if err := daemon.Stop(l); err != nil {
		return err
	}
	previous, err := previousAccount(ctx, l)
	if err != nil {
		return err
	}
	return withNewKeys(ctx, l, o, func(staged label.Label, made label.Link) error {
		if previous != "" && !strings.EqualFold(previous, made.UUID) {
			return fault.New(fault.Conflict, "Another Signal account scanned the code than the one whose history %s holds, so the new keys were deleted. "+
				"Unlink %q on that phone. To add that account, link it with --account and a new label.", l.Name, o.DeviceName)
		}
		return replaceKeys(l, staged)
	})
}

// previousAccount returns the uuid of the account that l was linked to, or "".
// It asks signal-cli's files, then our mirror, and then the history of signal-tools.
func previousAccount(ctx context.Context, l label.Label) (string, error) {
	link, err := l.Link()
	if err != nil {
		return "", err
	}
	if link.UUID != "" {
		return link.UUID, nil
	}

	var mirrored string
	err = withMirror(ctx, l, func(m *mirror.Mirror) (err error) {
		mirrored, err = m.Self(ctx)
		return err
	})
	if err != nil {
		return "", err
	}
	if mirrored != "" {
		return mirrored, nil
	}
	return importer.AccountUUID(ctx, l)
}
