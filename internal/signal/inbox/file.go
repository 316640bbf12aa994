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
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

const maxSize = 256 << 20

// Line is a reply in the four fields of signal-mcp.
type Line struct {
	ReceivedAt string `json:"received_at"`
	From       string `json:"from"`
	Body       string `json:"body"`
	Timestamp  int64  `json:"signal_timestamp"`
}

// LineOf returns a reply as the file and the tools show it.
func LineOf(a *account.Account, r ask.Reply) Line {
	return Line{ShowTime(r.Received), a.Show(r.From), r.Body, r.Sent}
}

// ShowTime writes milliseconds in UTC, so that times also compare as text.
func ShowTime(ms int64) string {
	return time.UnixMilli(ms).UTC().Format("2006-01-02T15:04:05.000-07:00")
}

// RepliesAfter returns all the replies with a higher ID, oldest first. It marks no approval as read.
func RepliesAfter(ctx context.Context, a *account.Account, id int64) (all []ask.Reply, _ error) {
	for {
		page, err := a.FilteredAsks().RepliesAfter(ctx, id)
		if err != nil || len(page) == 0 {
			return all, err
		}
		all, id = append(all, page...), page[len(page)-1].ID
	}
}

// file is changed in place, never replaced: it may be mounted into a container, or followed by tail.
type file struct {
	path    string
	account *account.Account
	// last is the ID of the last reply in it.
	last int64
}

func (f *file) open() (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(f.path), 0o700); err != nil {
		return nil, err
	}
	if info, err := os.Stat(f.path); err == nil && (!info.Mode().IsRegular() || info.Size() > maxSize) {
		return nil, fmt.Errorf("%s is no plain file, or over 256 MiB", f.path)
	}
	return os.OpenFile(f.path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
}

// linesAfter writes out the replies after one, and notes the last.
func (f *file) linesAfter(ctx context.Context, id int64) ([]byte, error) {
	replies, err := RepliesAfter(ctx, f.account, id)
	var lines bytes.Buffer
	out := json.NewEncoder(&lines)
	out.SetEscapeHTML(false)
	for _, r := range replies {
		_ = out.Encode(LineOf(f.account, r)) // plain data, to memory
		f.last = r.ID
	}
	return lines.Bytes(), err
}

// extend appends the replies that are new.
func (f *file) extend(ctx context.Context) error {
	lines, err := f.linesAfter(ctx, f.last)
	if err != nil || len(lines) == 0 {
		return err
	}
	out, err := f.open()
	if err != nil {
		return err
	}
	_, err = out.Write(lines)
	return errors.Join(err, out.Close())
}

// tidy imports the file if that was never done, and then makes it agree with the mirror.
func (f *file) tidy(ctx context.Context) (err error) {
	out, err := f.open()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, out.Close()) }()
	now, err := io.ReadAll(out)
	if err != nil {
		return err
	}
	replies, others := parse(now)
	if err := f.account.ImportOnce(ctx, f.path, replies); err != nil {
		return err
	}
	lines, err := f.linesAfter(ctx, 0)
	if err != nil {
		return err
	}
	missing, onlyShort := bytes.CutPrefix(append(others, lines...), now)
	if !onlyShort {
		// By name, since Windows truncates nothing through a handle that appends.
		if err := os.Truncate(f.path, 0); err != nil {
			return err
		}
	}
	_, err = out.Write(missing)
	return err
}

// parse parts a file's replies from its other lines.
func parse(text []byte) (replies []ask.Reply, others []byte) {
	for raw := range bytes.Lines(bytes.TrimPrefix(text, []byte("\ufeff"))) {
		var line Line
		jsonErr := json.Unmarshal(raw, &line)
		received, timeErr := time.Parse(time.RFC3339, line.ReceivedAt)
		from, known := personOf(line.From)
		if jsonErr == nil && timeErr == nil && known {
			replies = append(replies, ask.Reply{From: from, Received: received.UnixMilli(), Sent: line.Timestamp, Body: line.Body})
		} else {
			others = append(append(others, bytes.TrimSuffix(raw, []byte("\n"))...), '\n')
		}
	}
	return replies, others
}

func personOf(content string) (ask.Recipient, bool) {
	if content == account.Me {
		return ask.Recipient{Self: true}, true
	} else if number, err := text.ParsePhone(content); err == nil {
		return ask.Recipient{Number: number}, true
	}
	chat, err := account.ParseChat(content)
	return ask.Recipient{Chat: chat}, err == nil
}
