package inbox

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
)

// maxFileMiB bounds the file, which is read whole.
const maxFileMiB = 256

// RepliesAfter returns all the replies with a higher ID, oldest first. It marks no approval as read.
func RepliesAfter(ctx context.Context, a *account.Account, id int64) ([]ask.Reply, error) {
	var replies []ask.Reply
	for {
		page, err := a.FilteredAsks().RepliesAfter(ctx, id)
		if err != nil {
			return replies, err
		}
		if len(page) == 0 {
			return replies, nil
		}
		replies = append(replies, page...)
		id = page[len(page)-1].ID
	}
}

// file is the inbox file. It is changed in place, never replaced, since it may be mounted into a container or followed by tail.
type file struct {
	path    string
	account *account.Account
	// lastID is that of the last reply in it.
	lastID int64
}

// open creates the file if need be, and opens it for reading and appending.
func (f *file) open() (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(f.path), 0o700); err != nil {
		return nil, err
	}
	// If the file cannot be examined, opening it either creates it or says why not.
	if info, err := os.Stat(f.path); err == nil {
		if !info.Mode().IsRegular() || info.Size() > maxFileMiB<<20 {
			return nil, fmt.Errorf("%s is no plain file, or over %d MiB", f.path, maxFileMiB)
		}
	}
	return os.OpenFile(f.path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
}

// encodeAfter returns the lines of the replies with a higher ID, and moves lastID to the last of them.
func (f *file) encodeAfter(ctx context.Context, id int64) ([]byte, error) {
	replies, err := RepliesAfter(ctx, f.account, id)
	if err != nil {
		return nil, err
	}
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	for _, reply := range replies {
		_ = encoder.Encode(LineOf(f.account, reply)) // Writing plain data to memory cannot fail.
		f.lastID = reply.ID
	}
	return lines.Bytes(), nil
}

// appendNew appends the replies that the file does not have yet.
func (f *file) appendNew(ctx context.Context) error {
	lines, err := f.encodeAfter(ctx, f.lastID)
	if err != nil {
		return err
	}
	if len(lines) == 0 {
		return nil
	}
	opened, err := f.open()
	if err != nil {
		return err
	}
	_, err = opened.Write(lines)
	return errors.Join(err, opened.Close())
}

// reconcile imports the file if that was never done, and then makes it
// hold the lines that are no replies, followed by exactly the mirror's replies.
func (f *file) reconcile(ctx context.Context) (err error) {
	opened, err := f.open()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, opened.Close()) }()
	current, err := io.ReadAll(opened)
	if err != nil {
		return err
	}
	replies, otherLines := parseFile(current)
	if err := f.account.ImportOnce(ctx, f.path, replies); err != nil {
		return err
	}
	replyLines, err := f.encodeAfter(ctx, 0)
	if err != nil {
		return err
	}

	// A file that only lacks its end is appended to, so that nothing which follows it reads a line twice.
	missing, onlyLacksEnd := bytes.CutPrefix(append(otherLines, replyLines...), current)
	if !onlyLacksEnd {
		// Windows truncates nothing through a handle that appends, so this goes by name.
		if err := os.Truncate(f.path, 0); err != nil {
			return err
		}
	}
	_, err = opened.Write(missing)
	return err
}
