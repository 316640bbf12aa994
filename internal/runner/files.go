package runner

// This file fetches the files of a chat's messages, and posts the files that its host sends.

import (
	"context"
	"crypto/rand"

	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/runner/chattools"
	"github.com/wigwag-mcp/wigwag/internal/runner/transcript"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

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
	var files []chattools.Outgoing
	for _, picture := range pictures {
		files = append(files, picture)
	}
	_ = c.postFiles(c.currentScope(), "", files) // The owner is told of a failure, and the host's turn is over.
}

// postFiles uploads files, and queues one post with all of them and the words.
// The agent may already have said that they are sent, so the owner is told of any failure.
// A held post does that if this process dies during the upload.
func (c *chat) postFiles(ctx context.Context, words string, files []chattools.Outgoing) error {
	held := c.notSent(files, "wigwag up ended. Ask for them again.")
	held.Key = rand.Text()
	if err := c.run.store.Hold(c.run.shutdownCtx, c.run.id, held); err != nil {
		c.run.log.Warn("could not record that files are on their way", "error", err)
	}
	post := work.Post{ChatID: c.id, Text: words}
	for _, file := range files {
		id, err := c.run.upload(ctx, file)
		if err != nil {
			c.run.replaceHeld(held.Key, c.notSent(files, transcript.Line(err.Error(), transcript.MaxReason)))
			return err
		}
		post.Files = append(post.Files, id)
	}
	c.run.replaceHeld(held.Key, post)
	return nil
}

func (c *chat) notSent(files []chattools.Outgoing, reason string) work.Post {
	var described []attachment.File
	for _, file := range files {
		upload := file.Upload()
		described = append(described, attachment.File{Name: upload.Name, Size: upload.Size})
	}
	return work.Post{ChatID: c.id, Aside: true, Text: "The agent could not send these files: " + reason + listFiles(described)}
}
