package runner

// This file moves one file's bytes to or from the hub.

import (
	"context"
	"io"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/runner/chattools"
	"github.com/wigwag-mcp/wigwag/internal/runner/hubcall"
	"github.com/wigwag-mcp/wigwag/internal/runner/received"
)

// maxTransferFailures is how often a transfer may fail while the hub answers other calls.
const maxTransferFailures = 7

// transfer repeats an attempt, and waits for a hub that is down. Unlike [run.repeat], it gives up
// on one that is up, since a proxy that passes no files would otherwise hold up a chat for ever.
func (r *run) transfer(ctx context.Context, attempt func() error) error {
	failures := 0
	for repeats := 0; ; repeats++ {
		err := r.endIfRefused(attempt())
		if err == nil {
			return nil
		}
		if hubcall.IsFinal(err) {
			return err
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		willPass := r.hubIsDown.Load() || fault.Is(err, fault.RateLimited)
		if !willPass {
			failures++
		}
		if failures == maxTransferFailures {
			return hubcall.GiveUpTransfer(err)
		}
		if !loop.Sleep(ctx, hubBackoff.Wait(repeats)) {
			return context.Cause(ctx)
		}
	}
}

// download copies a file into the agent's folder.
func (r *run) download(ctx context.Context, file attachment.File) (saved received.Copy, err error) {
	err = r.transfer(ctx, func() (err error) {
		saved, err = received.Save(ctx, r.hub, r.setup().Folder, file)
		return err
	})
	return saved, err
}

// upload stores a file in the hub, and returns its id.
func (r *run) upload(ctx context.Context, file chattools.Outgoing) (fileID string, err error) {
	err = r.transfer(ctx, func() error {
		ctx, moved, stop := hubcall.UntilStalled(ctx)
		defer stop()
		upload := file.Upload()
		upload.Body = watchedReader{upload.Body, moved}
		stored, err := r.hub.Upload(ctx, upload)
		fileID = stored.ID
		return err
	})
	return fileID, err
}

// A watchedReader calls moved whenever it is read.
type watchedReader struct {
	io.Reader
	moved func()
}

func (r watchedReader) Read(into []byte) (int, error) {
	r.moved()
	return r.Reader.Read(into)
}
