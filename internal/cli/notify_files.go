package cli

// This file is `wigwag notify --file`.

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/files/inspect"
	"github.com/wigwag-mcp/wigwag/internal/files/nofollow"
	"github.com/wigwag-mcp/wigwag/internal/files/source"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/signal/files"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// A localFile is one that the user named.
type localFile struct {
	*os.File
	size int64
}

func (f localFile) baseName() string { return filepath.Base(f.Name()) }

// refuseFilesAsText catches `--file out/*`, where the shell leaves all but the first file as words of the text.
func refuseFilesAsText(words, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	for _, word := range words {
		if slices.Contains(paths, word) {
			continue
		}
		if info, err := os.Stat(word); err == nil && info.Mode().IsRegular() {
			return usageError{fmt.Errorf("%q is a file, but would be sent as TEXT; put --file before each file, or give TEXT on standard input with -", word)}
		}
	}
	return nil
}

// openLocalFiles opens all the files or none, so that a mistyped path sends nothing.
func openLocalFiles(paths []string) (opened []localFile, err error) {
	if len(paths) > attachment.MaxPerMessage {
		return nil, fmt.Errorf("--file is given %d times, and the limit is %d; send the rest in another message, or as a zip", len(paths), attachment.MaxPerMessage)
	}
	for _, path := range paths {
		file, err := openLocalFile(path)
		if err != nil {
			closeLocalFiles(opened)
			return nil, err
		}
		opened = append(opened, file)
	}
	return opened, nil
}

func openLocalFile(path string) (localFile, error) {
	path, err := source.Meant(path)
	if err != nil {
		return localFile{}, err
	}
	// Opening a pipe could wait for ever, so it is looked at first.
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return localFile{}, fmt.Errorf("%w; check the path after --file", err)
	case !info.Mode().IsRegular():
		return localFile{}, fmt.Errorf("%q is no plain file; save it as one, or make a zip of a folder", path)
	case info.Size() == 0:
		return localFile{}, fmt.Errorf("%q is empty; leave it out, or send a message instead", path)
	case info.Size() > attachment.MaxBytes:
		return localFile{}, fmt.Errorf("%q is over %s, which is the limit; compress it, or split it", path, attachment.SizeInWords(attachment.MaxBytes))
	}
	file, err := os.Open(path)
	if err != nil {
		return localFile{}, fmt.Errorf("%w; check the path after --file", err)
	}
	return localFile{File: file, size: info.Size()}, nil
}

func closeLocalFiles(opened []localFile) {
	for _, file := range opened {
		_ = file.Close()
	}
}

// NotifyWithFiles sends a log that is still growing as far as it had got.
func (h hubChannel) NotifyWithFiles(ctx context.Context, text string, attached []localFile) error {
	var ids []string
	for _, file := range attached {
		stored, err := h.Upload(ctx, attachment.Upload{Name: file.baseName(), Size: file.size, Body: io.NewSectionReader(file, 0, file.size)})
		if err != nil {
			return fmt.Errorf("%q: %w", file.Name(), err)
		}
		ids = append(ids, stored.ID)
	}
	return h.NotifyWithUploads(ctx, text, ids)
}

// NotifyWithFiles sends each file as a message of its own, since Signal's apps show only the first of several documents.
func (s signalChannel) NotifyWithFiles(ctx context.Context, text string, attached []localFile) error {
	var uploads []signalcli.Upload
	for _, file := range attached {
		upload, err := checkForSignal(ctx, file)
		if err != nil {
			return err
		}
		uploads = append(uploads, upload)
	}
	for i, upload := range uploads {
		err := s.notifyWithFile(ctx, cmp.Or(text, upload.Name), upload)
		if err != nil && i > 0 {
			return fmt.Errorf("the files before %q were sent. For that one: %w", attached[i].Name(), err)
		}
		if err != nil {
			return err
		}
		text = "" // Only the first carries it.
	}
	return nil
}

// checkForSignal applies the checks of all that wigwag sends there. The file may be in any folder, though, since no tool has named it.
func checkForSignal(ctx context.Context, file localFile) (signalcli.Upload, error) {
	path, err := filepath.Abs(file.Name())
	if err != nil {
		return signalcli.Upload{}, err
	}
	home, _ := os.UserHomeDir() // Without one, the rules for other places still apply.
	if err := inspect.SecretPath(nofollow.RealPath(path), nofollow.RealPath(home)); err != nil {
		return signalcli.Upload{}, err
	}
	content := inspect.File{Name: file.baseName(), Data: file, Size: file.size}
	if _, err := inspect.ForSending(ctx, content); err != nil {
		return signalcli.Upload{}, err
	}
	mediaType, err := inspect.MediaType(content)
	return signalcli.Upload{Name: inspect.SafeName(content.Name, mediaType, 1), Type: mediaType, Data: file, Size: file.size}, err
}

func (s signalChannel) notifyWithFile(ctx context.Context, text string, file signalcli.Upload) error {
	uploads := []signalcli.Upload{file}
	paths, removeCopies, err := files.WriteOut(ctx, s.label, uploads)
	if err != nil {
		return err
	}
	defer removeCopies()
	_, err = s.asks.Notify(ctx, ask.Notification{Session: s.session, Text: text, Files: uploads, Paths: paths})
	return err
}
