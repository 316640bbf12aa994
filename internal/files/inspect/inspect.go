// Package inspect judges a file by its name and bytes: may it be saved, sent or unpacked?
//
// A refusal is a [fault.Forbidden] error that names the file and the reason,
// never a secret. Any other error is the context's or the disk's.
// The policy is in the policy_*.go files; the others apply it.
package inspect

import (
	"context"
	"io"
	"os"
	"strings"

	"github.com/gabriel-vasile/mimetype"
)

// File is a file to judge. Its bytes must not change meanwhile, so pass a private copy.
type File struct {
	Name string // without a folder
	Type string // the MIME type that its sender declared, if any
	Data io.ReaderAt
	Size int64
}

// Archive lists a checked archive.
type Archive struct {
	Format    string // "zip", "tar" or "tgz"
	Files     int    // entries that are not folders
	TotalSize int64
	Entries   []Entry // all of them, in the archive's order
}

// Entry is a file or folder in an [Archive].
type Entry struct {
	Name string // a slash-separated relative path
	Size int64
	Dir  bool
}

// ForSaving applies the type and archive checks. The [Archive] is nil for a plain file.
func ForSaving(ctx context.Context, f File) (*Archive, error) {
	return (&checker{ctx: ctx}).run(f)
}

// ForSending is [ForSaving] plus the rules for secret names and content.
// It refuses an empty file and an archive without files. Call [SecretPath] too.
func ForSending(ctx context.Context, f File) (*Archive, error) {
	if f.Size == 0 {
		return nil, subjectOf(f.Name).refuse("is empty", "Check the path, or send a message instead.")
	}
	// The file is read twice. Searching for secrets is the slow part, so it comes only once the limits have been checked.
	archive, err := (&checker{ctx: ctx, sending: true}).run(f)
	if err != nil {
		return nil, err
	}
	if archive != nil && archive.Files == 0 {
		return nil, subjectOf(f.Name).refuse("is an archive without files", repack)
	}
	return (&checker{ctx: ctx, sending: true, searching: true}).run(f)
}

// Unpack checks an archive as [ForSaving] does, and only then writes it into
// the empty folder dst, with modes 700 and 600. After an error, discard dst.
func Unpack(ctx context.Context, f File, dst *os.Root) (*Archive, error) {
	archive, err := ForSaving(ctx, f)
	if err != nil {
		return nil, err
	}
	if archive == nil {
		return nil, subjectOf(f.Name).refuse("is not a zip or tar archive", "Use it without unpacking.")
	}
	return (&checker{ctx: ctx, dst: dst}).run(f)
}

// MediaType is the MIME type to send a file with, without parameters.
func MediaType(f File) (string, error) {
	detected, err := mimetype.DetectReader(io.NewSectionReader(f.Data, 0, f.Size))
	if err != nil {
		return "", err
	}
	return bareType(detected.String()), nil
}

// bareType drops a MIME type's parameters and letter case.
func bareType(mimeType string) string {
	bare, _, _ := strings.Cut(mimeType, ";")
	return strings.ToLower(strings.TrimSpace(bare))
}
