package mail

// This file fetches one mail. Only one is in memory at a time.

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"

	"github.com/wigwag-mcp/wigwag/internal/hub/mail/reader"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/secret"
)

const (
	// firstFetchBytes is as much of a mail as is fetched before it is known to be for the hub.
	firstFetchBytes = reader.MaxHeaderBytes + 64<<10
	// stepBytes is as much of a mail as must arrive within [stepTimeout].
	stepBytes = 1 << 20
)

// take fetches one mail and hands it to the channel. A large mail is fetched whole only if it is for the hub.
func (s *session) take(ctx context.Context, uid imap.UID) error {
	raw, receivedAt, err := s.fetch(uid, firstFetchBytes)
	if err != nil {
		return err
	}
	if len(raw) < firstFetchBytes {
		return s.channel.takeRaw(ctx, raw, receivedAt)
	}
	_, err = s.channel.access.Store.MailToken(ctx, secret.Digest(tokenOf(reader.ReadHeader(raw))))
	if errors.Is(err, store.ErrNotFound) {
		return s.channel.takeRaw(ctx, raw, receivedAt) // It may still be a bounce.
	}
	if err != nil {
		return err
	}
	// One byte over the limit lets the reader see that the mail goes on.
	raw, _, err = s.fetch(uid, reader.MaxBytes+1)
	if err != nil {
		return err
	}
	return s.channel.takeRaw(ctx, raw, receivedAt)
}

// fetch returns the start of a mail and when it arrived, or nothing if it has been deleted meanwhile.
func (s *session) fetch(uid imap.UID, limit int64) (raw []byte, receivedAt time.Time, err error) {
	s.watchdog.Reset(stepTimeout)
	start := &imap.FetchItemBodySection{Peek: true, Partial: &imap.SectionPartial{Size: limit}}
	options := &imap.FetchOptions{InternalDate: true, BodySection: []*imap.FetchItemBodySection{start}}
	command := s.client.Fetch(imap.UIDSetNum(uid), options)
	var readErr error
	for mail := command.Next(); mail != nil; mail = command.Next() {
		for item := mail.Next(); item != nil; item = mail.Next() {
			switch item := item.(type) {
			case imapclient.FetchItemDataInternalDate:
				receivedAt = item.Time
			case imapclient.FetchItemDataBodySection:
				raw, readErr = s.readLiteral(item.Literal, limit)
			}
		}
	}
	if err := errors.Join(readErr, command.Close()); err != nil {
		return nil, time.Time{}, fmt.Errorf("fetch mail: %w", err)
	}
	return raw, receivedAt, nil
}

// readLiteral takes the room for a mail at once, where the library would grow it and leave copies behind.
func (s *session) readLiteral(literal imap.LiteralReader, limit int64) ([]byte, error) {
	if literal == nil {
		return nil, nil // The server sent NIL for a mail that is gone.
	}
	raw := make([]byte, min(literal.Size(), limit))
	for step := range slices.Chunk(raw, stepBytes) {
		s.watchdog.Reset(stepTimeout)
		if _, err := io.ReadFull(literal, step); err != nil {
			return nil, err
		}
	}
	return raw, nil
}
