package history

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"github.com/wigwag-mcp/wigwag/internal/signal/importer/export"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// checkpointKey names the mirror's record of an unfinished import.
const checkpointKey = "export"

// Counts says what became of an export, over all the runs that it took.
type Counts struct {
	// Messages were added, and the mirror had Known already.
	Messages int `json:"messages"`
	Known    int `json:"already_there"`
	// Clashes were left out, since another message has their chat, author and time, which are a message's id.
	Clashes int `json:"clashing_messages"`
	// Contacts and Groups are those in the export, whether or not they were new.
	Contacts int `json:"contacts"`
	Groups   int `json:"groups"`

	// Files were copied. The messages of missing, damaged and unreadable ones are there without them.
	Files           int `json:"files"`
	MissingFiles    int `json:"missing_files"`
	DamagedFiles    int `json:"damaged_files"`
	UnreadableFiles int `json:"unreadable_files"`
	// FirstUnreadable names a file or folder of the export, and why it could not be read.
	FirstUnreadable string `json:"first_unreadable,omitempty"`
	// CutTexts counts the long texts of which only the start could be had.
	CutTexts int `json:"cut_texts"`

	// These count the lines of each [export.Kind] that were left out.
	Notices      int `json:"notices"`
	Disappearing int `json:"disappearing"`
	UnknownLines int `json:"unknown_lines"`
	DamagedLines int `json:"damaged_lines"`
	// FirstDamagedLine is a line's number, or 0.
	FirstDamagedLine int `json:"first_damaged_line,omitempty"`
}

// LeftOutFixable reports whether something was left out that another import can bring, once the export is mended.
func (c Counts) LeftOutFixable() bool { return c.DamagedFiles+c.UnreadableFiles+c.DamagedLines > 0 }

// countBadFile counts a file that is damaged or unreadable, and reports whether err says either.
func (c *Counts) countBadFile(err error) (counted bool) {
	if errors.Is(err, export.ErrFileDamaged) {
		c.DamagedFiles++
		return true
	}
	unreadable, isUnreadable := errors.AsType[export.UnreadableError](err)
	if isUnreadable {
		c.UnreadableFiles++
		c.FirstUnreadable = cmp.Or(c.FirstUnreadable, unreadable.Error())
	}
	return isUnreadable
}

func (c *Counts) countDamaged(line int) {
	c.DamagedLines++
	if c.FirstDamagedLine == 0 || line < c.FirstDamagedLine {
		c.FirstDamagedLine = line
	}
}

// Progress says that the export is stored up to Line, of Lines.
type Progress struct{ Line, Lines int }

// checkpoint is how far an import got. It is committed with the messages up to its line.
type checkpoint struct {
	Digest string `json:"digest"`
	Line   int    `json:"line"`
	Counts Counts `json:"counts"`
}

func (c checkpoint) progress(d *export.Directory) Progress { return Progress{c.Line, d.Lines} }

func (c checkpoint) store(tx mirror.ImportTx) error {
	encoded, err := json.Marshal(c)
	if err != nil {
		return err
	}
	return tx.SetMeta(checkpointKey, string(encoded))
}

// readCheckpoint returns where an unfinished import of the same lines stopped, or else their start.
func readCheckpoint(ctx context.Context, m *mirror.Mirror, d *export.Directory) (checkpoint, error) {
	stored, err := m.Meta(ctx, checkpointKey)
	if err != nil {
		return checkpoint{}, err
	}
	var last checkpoint
	if json.Unmarshal([]byte(stored), &last) == nil && last.Digest == d.Digest {
		return last, nil
	}
	return checkpoint{Digest: d.Digest, Counts: Counts{Contacts: len(d.Contacts), Groups: len(d.Groups)}}, nil
}
