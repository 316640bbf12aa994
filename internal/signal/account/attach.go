package account

import (
	"path/filepath"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/files"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// SentFile is a file of an [Outcome]. Its path and name are not journalled, as they would outlive the message.
type SentFile struct {
	Path   string `json:"-"`
	Name   string `json:"-"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
	// Message is the id of the message that carried it. It is empty if none is known to have.
	Message string `json:"message,omitempty"`
	// Failure says why its message failed. With neither this nor Message, it was not tried, since an earlier message had failed.
	Failure *fault.Error `json:"-"`
	// FailureCode and MayHaveArrived are all that is journalled of Failure, whose words may name the file.
	FailureCode    fault.Code `json:"failure,omitempty"`
	MayHaveArrived bool       `json:"may_have_arrived,omitempty"`
}

// attachCopies adds some of the plan's copies to a message: by path if the daemon sees our disk, and otherwise by content.
func (a *Account) attachCopies(message *signalcli.Message, plan *Plan, indexes []int) {
	for _, i := range indexes {
		file, copied := plan.Files[i], plan.copies.Copies[i]
		if a.Label.Has(label.DaemonFiles) {
			message.Attachments = append(message.Attachments, copied.Name())
		} else {
			message.Uploads = append(message.Uploads, signalcli.Upload{Name: file.Name, Type: file.Type, Data: copied, Size: file.Size})
		}
	}
}

// keepCopies keeps the copies of sent files for as long as the mirror has their message, and describes them for the mirror.
func (p *Plan) keepCopies(indexes []int) []mirror.File {
	var kept []mirror.File
	for _, i := range indexes {
		file := p.Files[i]
		kept = append(kept, mirror.File{ID: p.copies.Keep(i), Name: file.Name, Type: file.Type, Size: file.Size})
	}
	return kept
}

// attachedPaths are the paths of the files to send, as the agent named them.
func (w Write) attachedPaths() []string {
	if w.Attach == nil {
		return nil
	}
	var paths []string
	for _, file := range w.Attach.Files {
		paths = append(paths, filepath.Clean(file.Path))
	}
	return paths
}

var errOtherFiles = fault.Invalid("That idempotency_key was used when these files had other content, so nothing was sent. Use a new key for each new write.")

// checkSameFiles refuses a repeat of a write if its files now differ from those that were sent.
// The repeat's plan is nil if it failed a check, as when its files are gone.
func checkSameFiles(sent []SentFile, repeat files.Request, plan *Plan) error {
	sameContent := func(before SentFile, now files.Checked) bool { return before.SHA256 == now.SHA256 }
	if plan != nil && !slices.EqualFunc(sent, plan.Files, sameContent) {
		return errOtherFiles
	}
	for i, file := range sent {
		expected := repeat.Files[i].SHA256
		if expected != "" && expected != file.SHA256 {
			return errOtherFiles
		}
	}
	return nil
}

// fillInPaths gives journalled files their paths and names again, from a repeat of the write that sent them.
func (a *Account) fillInPaths(sent []SentFile, repeat files.Request) {
	paths := a.places.RealPaths(repeat)
	for i := range sent {
		sent[i].Path = paths[i]
		sent[i].Name = filepath.Base(paths[i])
	}
}
