// Package attachment describes the files that a hub's messages carry, and their limits.
//
// The hub, its channels and the runner share it. The JSON names are public interface. It does no I/O.
package attachment

import (
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize"
)

const (
	// MaxBytes bounds one file.
	MaxBytes = 100 << 20
	// MaxPerMessage is how many files one message takes.
	MaxPerMessage = 10
	// MaxName bounds a file's name, in characters.
	MaxName = 255
)

// File is a file that a hub holds.
type File struct {
	ID string `json:"file_id"`
	// Name is its sender's words. Make it safe before it goes into a path.
	Name   string `json:"name"`
	Type   string `json:"type" jsonschema:"The media type, judged from the bytes."`
	Size   int64  `json:"size" jsonschema:"In bytes."`
	Width  int    `json:"width,omitempty" jsonschema:"In pixels, the right way up. Set only for a picture that can be shown."`
	Height int    `json:"height,omitempty"`
}

// IsPicture reports whether the hub could decode it, and so has a thumbnail.
func (f File) IsPicture() bool { return f.Width > 0 }

// Label names it for a person, as in "chart.png (12 KiB)".
func (f File) Label() string { return fmt.Sprintf("%s (%s)", f.Name, SizeInWords(f.Size)) }

// SizeInWords gives a number of bytes as in "12 KiB".
func SizeInWords(size int64) string { return humanize.IBytes(uint64(max(size, 0))) }

// Summary names files on one line, as in "2 files: a.png, b.csv". It is empty without any.
func Summary(files []File) string {
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = file.Name
	}
	switch len(names) {
	case 0:
		return ""
	case 1:
		return "File: " + names[0]
	}
	return fmt.Sprintf("%d files: %s", len(names), strings.Join(names, ", "))
}

// UnknownSize is the size of an [Upload] whose end shows only by reading.
const UnknownSize = -1

// Upload is a file on its way to a hub.
type Upload struct {
	Name string
	// Size is that of Body, or [UnknownSize]. A body of another size is refused.
	Size int64
	Body io.Reader
}
