package transcript

import (
	"bytes"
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

// Upload returns it for a hub.
func (p Picture) Upload() attachment.Upload {
	return attachment.Upload{Name: p.Name, Size: int64(len(p.Data)), Body: bytes.NewReader(p.Data)}
}

// pictureTypes are all that an answer may hold. Any other file has to pass the checks of send_file.
var pictureTypes = []string{"image/png", "image/vnd.mozilla.apng", "image/jpeg", "image/gif", "image/webp"}

// AddPicture keeps a picture, and names it at its place in the answer. It reports false for what is none, or is past the limits.
func (t *Transcript) AddPicture(messageID string, data []byte) bool {
	name, kept := t.keepPicture(data)
	if kept {
		t.AddText(messageID, "["+name+"]")
	}
	return kept
}

func (t *Transcript) keepPicture(data []byte) (name string, kept bool) {
	kind := mimetype.Detect(data)
	if !slices.ContainsFunc(pictureTypes, kind.Is) {
		return "", false
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	size := len(data)
	for _, earlier := range t.pictures {
		size += len(earlier.Data)
	}
	if len(t.pictures) == attachment.MaxPerMessage || size > maxPictureBytes {
		return "", false
	}
	name = fmt.Sprint("picture-", len(t.pictures)+1, kind.Extension())
	t.pictures = append(t.pictures, Picture{Name: name, Data: data})
	return name, true
}

// Pictures returns those of the answer, in order.
func (t *Transcript) Pictures() []Picture {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.pictures)
}
