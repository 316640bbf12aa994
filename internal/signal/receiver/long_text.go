package receiver

import (
	"context"
	"errors"
	"io"

	"github.com/wigwag-mcp/wigwag/internal/signal/files"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// JoiningLongTexts returns options with which the receiver also makes long texts whole that signal-cli hands over cut.
func JoiningLongTexts(l label.Label, options Options) Options {
	earlierStep := options.Prepare
	options.Prepare = func(ctx context.Context, m *mirror.Mirror, logf func(string, ...any)) error {
		if earlierStep != nil {
			if err := earlierStep(ctx, m, logf); err != nil {
				return err
			}
		}
		if err := m.JoinLongTexts(ctx, attachmentsOf(l)); err != nil {
			logf("long texts that came cut stay so until the next start: %v", err)
		}
		return nil
	}
	return options
}

// attachmentsOf reads downloads from our own signal-cli's folder, or else asks the existing daemon, whose disk may be another.
func attachmentsOf(l label.Label) mirror.Attachments {
	existing, isExisting := l.ExistingDaemon()
	if !isExisting {
		return func(_ context.Context, id string, w io.Writer) error {
			if err := files.StoreOf(l).Copy(id, w); !errors.Is(err, files.ErrMissing) {
				return err
			}
			return nil
		}
	}
	client := signalcli.OverHTTP(existing.RPCURL, existing.Number)
	return func(ctx context.Context, id string, w io.Writer) error {
		ctx, cancel := context.WithTimeout(ctx, shortCallTimeout)
		defer cancel()
		if err := client.GetAttachment(ctx, id, w); !signalcli.HasCode(err, signalcli.CodeUser) {
			return err
		}
		return nil // The daemon has no such file.
	}
}
