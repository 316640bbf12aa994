package desk

// This file brings the files of replies into a session's folder.

import (
	"context"
	"io"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/runner/received"
	"github.com/wigwag-mcp/wigwag/internal/runner/store"
)

// Download opens a file of one of the session's replies. Only a channel that is also a [received.Hub] has any.
func (s *session) Download(ctx context.Context, fileID string) (io.ReadCloser, error) {
	channel, err := s.channel(ctx, s.stored.Load().Channel)
	if err != nil {
		return nil, err
	}
	hub, hasFiles := channel.(received.Hub)
	if !hasFiles {
		return nil, fault.Invalid("Files reach a desk session only through a hub. Send words alone.")
	}
	return hub.Download(ctx, fileID)
}

// Upload refuses, since a session's line carries text alone.
func (*AgentLine) Upload(context.Context, attachment.Upload) (attachment.File, error) {
	return attachment.File{}, fault.Invalid("A session from the desk sends no files. Look at the desk, or run `wigwag up claude` in its folder.")
}

// withFiles copies a reply's files into the session's folder, and returns its words with their paths.
func (s *session) withFiles(ctx context.Context, reply store.DeskReply) (string, error) {
	if len(reply.Files) == 0 {
		return reply.Text, nil
	}
	var copies []received.Copy
	for _, file := range reply.Files {
		saved, err := received.Save(ctx, s, s.stored.Load().Folder, file)
		if err != nil {
			return "", err
		}
		copies = append(copies, saved)
	}
	const fromOwner = true
	if reply.Text == "" {
		return received.Announce(copies, fromOwner), nil
	}
	return reply.Text + "\n\n" + received.Announce(copies, fromOwner), nil
}

// folders lists the working folders of all the sessions.
func (s *Service) folders(ctx context.Context) (folders []string) {
	sessions, _ := s.store.DeskSessions(ctx) // A refresh reports a failure.
	for _, session := range sessions {
		folders = append(folders, session.Folder)
	}
	return folders
}
