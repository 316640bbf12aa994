package account

// Signal's apps show only the first of several documents in a message. So a send with
// files can be several messages: its pictures and videos share one, and any other file has its own.

import (
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/signal/files"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// albumTypes are those that every one of Signal's apps draws side by side.
var albumTypes = []string{"image/jpeg", "image/png", "image/gif", "image/webp", "video/mp4", "video/quicktime"}

// part is what one call to signal-cli carries of a plan. A write without files is one part.
type part struct {
	// files are indexes into [Plan.Files].
	files []int
	// text and quote are those of a [Send]. Only its first part has them.
	text  string
	quote *mirror.Quote
}

// parts returns the parts of a plan, in the order of their first files.
func (p *Plan) parts() []part {
	parts := []part{{}}
	if len(p.Files) > 0 {
		parts = splitFiles(p.Files)
	}
	if p.Action == Send {
		parts[0].text, parts[0].quote = p.Text, quoteOf(p.Subject)
	}
	return parts
}

func splitFiles(checked []files.Checked) (parts []part) {
	album := -1
	for i, file := range checked {
		fitsAlbum := slices.Contains(albumTypes, file.Type)
		if fitsAlbum && album >= 0 {
			parts[album].files = append(parts[album].files, i)
			continue
		}
		if fitsAlbum {
			album = len(parts)
		}
		parts = append(parts, part{files: []int{i}})
	}
	return parts
}
