package mail

// This file stores the files of an agent's mail, and names those that the hub cannot keep.

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/files/inspect"
	"github.com/wigwag-mcp/wigwag/internal/hub/mail/reader"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/markdown"
	"github.com/wigwag-mcp/wigwag/internal/secret"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

const (
	// maxNamed is how many files one line names. It counts the rest.
	maxNamed = 20
	// maxShownName is how many characters of a name a line shows.
	maxShownName = 80
)

// Why a file is not kept, where the hub does not say.
const fileDamaged = "The file is damaged or cut short. Send it again."

const nameLost = "The email's name for it is damaged or in an unknown charset. Write names in UTF-8."

// plainExtension is what can still be read of a garbled name.
var plainExtension = text.LazyRegexp(`(\.tar)?\.[A-Za-z0-9]{1,8}$`)

var (
	tooManyFiles = fmt.Sprintf("A message takes %d files. Send the others in another email.", attachment.MaxPerMessage)
	mailTooLarge = fmt.Sprintf("The email is over %s, and was read only that far. Send the rest in smaller ones.", attachment.SizeInWords(reader.MaxBytes))
)

// storedFiles is what became of a mail's files.
type storedFiles struct {
	kept      []attachment.File
	omissions []omission
}

// An omission names the files that were not kept for one reason.
type omission struct {
	names []string
	why   string
}

// storeFiles uploads as many of a mail's files as the hub takes. The sender must have proved itself.
func (c *Channel) storeFiles(ctx context.Context, agent store.Agent, incoming Incoming) (*storedFiles, error) {
	stored := &storedFiles{}
	for i, file := range incoming.Files {
		name := uploadName(file, i+1)
		keptBefore := len(stored.kept)
		isLastRead := incoming.CutShort && i == len(incoming.Files)-1
		switch {
		case file.Damaged && isLastRead:
			stored.omit(mailTooLarge, name)
		case file.Damaged:
			stored.omit(fileDamaged, name)
		case len(stored.kept) == attachment.MaxPerMessage:
			stored.omit(tooManyFiles, name)
		default:
			if err := c.storeFile(ctx, agent, name, file.Content, stored); err != nil {
				return nil, err
			}
		}
		if file.NameLost && len(stored.kept) > keptBefore {
			stored.omit(nameLost, stored.kept[keptBefore].Name)
		}
	}
	if incoming.CutShort {
		stored.omit(mailTooLarge)
	}
	return stored, nil
}

// storeFile adds one file to stored, as kept or as refused. It fails where a later try may succeed.
func (c *Channel) storeFile(ctx context.Context, agent store.Agent, name string, content []byte, stored *storedFiles) error {
	file, err := c.access.Upload(ctx, agent, attachment.Upload{Name: name, Size: int64(len(content)), Body: bytes.NewReader(content)})
	switch {
	case fault.Is(err, fault.InvalidArgument):
		refusal, _ := fault.As(err)
		stored.omit(refusal.Message, name)
		return nil
	case fault.OfStorage(err) == fault.DiskFull:
		// The hub keeps the last of its disk for messages, so the words may still fit.
		stored.omit(fault.DiskFull.Message, name)
		return nil
	case err != nil:
		return fmt.Errorf("store a mail's file: %w", err)
	}
	stored.kept = append(stored.kept, file)
	return nil
}

// uploadName is the mail's name for its nth file, unless the hub would refuse the file for it.
func uploadName(file reader.File, n int) string {
	name := secret.Hide(secret.HideMailTokens(file.Name), "…")
	if file.NameLost {
		return fmt.Sprintf("file-%d%s", n, plainExtension().FindString(name))
	}
	isNameless := strings.Trim(name, ". ") == ""
	if isNameless || utf8.RuneCountInString(name) > attachment.MaxName {
		content := inspect.File{Type: file.Type, Data: bytes.NewReader(file.Content), Size: int64(len(file.Content))}
		likelyType, _ := inspect.LikelyType(content) // Reading from memory does not fail.
		return inspect.SafeName(name, likelyType, n)
	}
	return name
}

func (s *storedFiles) omit(why string, names ...string) {
	i := slices.IndexFunc(s.omissions, func(earlier omission) bool { return earlier.why == why })
	if i < 0 {
		s.omissions = append(s.omissions, omission{names: names, why: why})
		return
	}
	s.omissions[i].names = append(s.omissions[i].names, names...)
}

// lines has one line for each omission.
func (s *storedFiles) lines() []string {
	var lines []string
	for _, omitted := range s.omissions {
		lines = append(lines, omitted.line())
	}
	return lines
}

// below returns words with the lines after them, each as a paragraph.
func (s *storedFiles) below(words string) string {
	paragraphs := s.lines()
	if words != "" {
		paragraphs = slices.Insert(paragraphs, 0, words)
	}
	return strings.Join(paragraphs, "\n\n")
}

func (o omission) line() string {
	if len(o.names) == 0 {
		return fmt.Sprintf("(wigwag did not keep all of this email. %s)", o.why)
	}
	var shown []string
	for _, name := range o.names[:min(len(o.names), maxNamed)] {
		shown = append(shown, asCode(name))
	}
	if more := len(o.names) - len(shown); more > 0 {
		shown = append(shown, fmt.Sprintf("and %d more", more))
	}
	if o.why == nameLost {
		return fmt.Sprintf("(wigwag chose the name of %s. %s)", strings.Join(shown, ", "), o.why)
	}
	return fmt.Sprintf("(wigwag did not keep %s. %s)", strings.Join(shown, ", "), o.why)
}

// asCode keeps a name from being read as Markdown.
func asCode(name string) string {
	return markdown.InlineCode(text.RevealLine(text.Shorten(name, maxShownName)))
}
