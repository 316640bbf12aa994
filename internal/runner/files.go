package runner

// This file moves files between the hub and a chat's host.

import (
	"bytes"
	"context"
	"crypto/rand"
	"io"

	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/runner/hubcall"
	"github.com/wigwag-mcp/wigwag/internal/runner/received"
	"github.com/wigwag-mcp/wigwag/internal/runner/transcript"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// download copies a file into the agent's folder. It waits for a hub that is down.
func (r *run) download(ctx context.Context, file attachment.File) (saved received.Copy, err error) {
	err = r.repeat(ctx, func() (err error) {
		saved, err = received.Save(ctx, r.hub, r.setup().Folder, file)
		return r.endIfRefused(err)
	})
	return saved, err
}

// upload stores a file in the hub, and returns its id. It waits for a hub that is down, and calls open for each attempt.
func (r *run) upload(ctx context.Context, open func() attachment.Upload) (fileID string, err error) {
	err = r.repeat(ctx, func() error {
		ctx, moved, stop := hubcall.UntilStalled(ctx)
		defer stop()
		upload := open()
		upload.Body = watchedReader{upload.Body, moved}
		file, err := r.hub.Upload(ctx, upload)
		fileID = file.ID
		return r.endIfRefused(err)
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

// fetchFiles copies those of a task's files that it still lacks. starting is told of each beforehand.
func (c *chat) fetchFiles(ctx context.Context, t *task, starting func(attachment.File)) error {
	for _, file := range t.Files[len(t.copies):] {
		starting(file)
		saved, err := c.run.download(ctx, file)
		if err != nil {
			return err
		}
		t.copies = append(t.copies, saved)
	}
	return nil
}

// fetchForTurn copies the files of a turn's message, and shows that as its step.
func (c *chat) fetchForTurn(t *turn) error {
	return c.fetchFiles(t.ctx, t.task, func(file attachment.File) {
		c.showPreparing(t, "Fetching "+transcript.Line(file.Label(), maxDescription))
	})
}

// dropFilesOfCommand tells the owner that files beside a command go nowhere. A host sees a command only where it stands alone.
func (c *chat) dropFilesOfCommand(t *task) {
	if len(t.Files) == 0 || t.isPlain() {
		return
	}
	c.say("A command takes no files, so the agent did not get these. Send them without it:" + listFiles(t.Files))
	t.Files = nil
}

// postPictures posts those of an answer, after its text. The text does not wait for them, since it is stored and they are not.
func (c *chat) postPictures(pictures []transcript.Picture) {
	if len(pictures) == 0 {
		return
	}
	held := work.Post{Key: rand.Text(), ChatID: c.id, Aside: true, Text: "The pictures of that answer were lost, because wigwag up ended. Ask for them again."}
	if err := c.run.store.Hold(c.run.lingering, c.run.id, held); err != nil {
		c.run.log.Warn("could not record that pictures are on their way", "error", err)
	}
	scope := c.currentScope()
	var ids []string
	for _, picture := range pictures {
		id, err := c.run.upload(scope, func() attachment.Upload {
			return attachment.Upload{Name: picture.Name, Size: int64(len(picture.Data)), Body: bytes.NewReader(picture.Data)}
		})
		if err != nil {
			c.sayNotSent(request.QuoteName(picture.Name), err)
			continue
		}
		ids = append(ids, id)
	}
	c.run.enqueue(held.Key, work.Post{ChatID: c.id, Files: ids})
}

// sayNotSent tells the owner of files that the agent takes to be on their way.
func (c *chat) sayNotSent(what string, err error) {
	c.say("The agent could not send " + what + ": " + transcript.Line(err.Error(), transcript.MaxReason))
}
