package transcript

import (
	"fmt"
	"slices"

	"github.com/gabriel-vasile/mimetype"

	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
)

// maxPictureBytes bounds all the pictures of one answer, which wait in memory until its end.
const maxPictureBytes = 32 << 20

// Picture is one that a host has put in its answer.
type Picture struct {
	Name string
	Data []byte
}

// AddPicture keeps a picture, and names it at its place in the answer. It reports false for one past the limits.
func (t *Transcript) AddPicture(messageID string, data []byte) bool {
	name, kept := t.keepPicture(data)
	if kept {
		t.AddText(messageID, "["+name+"]")
	}
	return kept
}

func (t *Transcript) keepPicture(data []byte) (name string, kept bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	size := len(data)
	for _, earlier := range t.pictures {
		size += len(earlier.Data)
	}
	if len(t.pictures) == attachment.MaxPerMessage || size > maxPictureBytes {
		return "", false
	}
	name = fmt.Sprint("picture-", len(t.pictures)+1, mimetype.Detect(data).Extension())
	t.pictures = append(t.pictures, Picture{Name: name, Data: data})
	return name, true
}

// Pictures returns those of the answer, in order.
func (t *Transcript) Pictures() []Picture {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.pictures)
}
