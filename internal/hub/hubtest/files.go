package hubtest

import (
	"bytes"
	"context"
	"io"

	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/hub"
)

// FileUser is an owner or an agent.
type FileUser interface {
	Upload(context.Context, attachment.Upload) (attachment.File, error)
	OpenFile(ctx context.Context, id string) (hub.FileContent, error)
}

// Upload stores a file for user to post.
func (h *Hub) Upload(user FileUser, name string, content []byte) attachment.File {
	h.t.Helper()
	file, err := user.Upload(h.t.Context(), attachment.Upload{Name: name, Size: int64(len(content)), Body: bytes.NewReader(content)})
	Check(h.t, err)
	return file
}

// Download reads a whole file as user.
func (h *Hub) Download(user FileUser, id string) []byte {
	h.t.Helper()
	file, err := user.OpenFile(h.t.Context(), id)
	Check(h.t, err)
	content, err := io.ReadAll(file.Bytes)
	Check(h.t, err)
	return content
}
