package mail

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/mail/reader"
	"github.com/wigwag-mcp/wigwag/internal/loop"
)

const (
	// stepTimeout bounds signing in, a search, or fetching one mail.
	stepTimeout = 2 * time.Minute
	// idleRenewal finds a connection that died in silence. A server without IDLE is asked each pollInterval.
	idleRenewal  = 4 * time.Minute
	pollInterval = 30 * time.Second
	// glance is as much of a mail as is fetched before it is known to be for the hub.
	glance = reader.MaxHeaderBytes + 64<<10
)

// A session is one connection to the mailbox.
type session struct {
	hub    *hub.Hub
	client *imapclient.Client
	cursor hub.MailCursor
	// arrived receives when the server announces mail, and watchdog hangs up on a step that takes too long.
	arrived  chan struct{}
	watchdog *time.Timer
}

// follow returns only with an error. caughtUp is told how many mails are set aside.
func follow(ctx context.Context, h *hub.Hub, mailbox Server, caughtUp func(aside int)) (err error) {
	connected, hangUp := context.WithCancel(ctx)
	defer hangUp()
	s := &session{hub: h, arrived: make(chan struct{}, 1), watchdog: time.AfterFunc(stepTimeout, hangUp)}
	defer s.watchdog.Stop()
	if s.cursor, err = h.MailCursor(ctx); err != nil {
		return err
	}
	if err := s.open(connected, mailbox); err != nil {
		return err
	}
	for {
		if err := s.catchUp(ctx); err != nil {
			return err
		}
		if err := s.retryAside(ctx); err != nil {
			return err
		}
		caughtUp(len(s.cursor.Aside))
		if err := s.await(); err != nil {
			return fmt.Errorf("wait for mail: %w", err)
		}
	}
}

func (s *session) open(ctx context.Context, mailbox Server) error {
	conn, err := mailbox.dial(ctx)
	if err != nil {
		return err
	}
	options := &imapclient.Options{TLSConfig: mailbox.tlsConfig(), UnilateralDataHandler: &imapclient.UnilateralDataHandler{
		Mailbox: func(*imapclient.UnilateralDataMailbox) { loop.Nudge(s.arrived) },
	}}
	if mailbox.security != startTLS {
		s.client = imapclient.New(conn, options)
	} else if s.client, err = imapclient.NewStartTLS(conn, options); err != nil {
		return fmt.Errorf("start TLS: %w", err)
	}
	if err := s.client.Login(mailbox.user, mailbox.password).Wait(); err != nil {
		return fmt.Errorf("sign in: %w", err)
	}
	inbox, err := s.client.Select("INBOX", &imap.SelectOptions{ReadOnly: true}).Wait()
	if err != nil {
		return fmt.Errorf("open INBOX: %w", err)
	}
	if name := mailbox.user + "@" + mailbox.host; s.cursor.Mailbox != name || s.cursor.Validity != inbox.UIDValidity {
		s.cursor = hub.MailCursor{Mailbox: name, Validity: inbox.UIDValidity, Since: s.cursor.Since}
	}
	return nil
}

func (s *session) catchUp(ctx context.Context) error {
	s.watchdog.Reset(stepTimeout)
	// IMAP compares days, in a time zone of the server's choosing.
	wanted := &imap.SearchCriteria{Since: s.cursor.Since.AddDate(0, 0, -2)}
	if s.cursor.UID != 0 {
		wanted = &imap.SearchCriteria{UID: []imap.UIDSet{{{Start: imap.UID(s.cursor.UID + 1)}}}}
	}
	found, err := s.client.UIDSearch(wanted, nil).Wait()
	if err != nil {
		return fmt.Errorf("look for mail: %w", err)
	}
	for _, uid := range slices.Sorted(slices.Values(found.AllUIDs())) {
		// A range that ends in * always holds the last mail.
		if uint32(uid) <= s.cursor.UID {
			continue
		}
		if err := s.take(ctx, uid); err != nil {
			return errors.Join(err, s.countFailure(ctx, uid))
		}
		s.cursor.UID, s.cursor.Failures = uint32(uid), 0
		if err := s.hub.SaveMailCursor(ctx, s.cursor); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) take(ctx context.Context, uid imap.UID) error {
	raw, receivedAt, err := s.fetch(uid, glance)
	if err != nil {
		return err
	}
	if len(raw) >= glance {
		// The header is read even where the rest, being cut off, is not.
		if start, _ := reader.Read(raw); tokenOf(start) != "" {
			if raw, _, err = s.fetch(uid, reader.MaxBytes+1); err != nil {
				return err
			}
		}
	}
	return take(ctx, s.hub, raw, receivedAt)
}

// fetch returns the start of a mail and when it arrived, or nothing if it has been deleted meanwhile.
func (s *session) fetch(uid imap.UID, limit int64) (raw []byte, receivedAt time.Time, err error) {
	s.watchdog.Reset(stepTimeout)
	start := &imap.FetchItemBodySection{Peek: true, Partial: &imap.SectionPartial{Size: limit}}
	mails, err := s.client.Fetch(imap.UIDSetNum(uid), &imap.FetchOptions{InternalDate: true, BodySection: []*imap.FetchItemBodySection{start}}).Collect()
	if err != nil {
		return nil, time.Time{}, fmt.Errorf("fetch mail: %w", err)
	}
	for _, m := range mails {
		if len(m.BodySection) > 0 {
			return m.BodySection[0].Bytes, m.InternalDate, nil
		}
	}
	return nil, time.Time{}, nil
}

// await returns when there may be new mail.
func (s *session) await() error {
	s.watchdog.Reset(idleRenewal + stepTimeout)
	if !s.client.Caps().Has(imap.CapIdle) {
		return errors.Join(s.pause(pollInterval), s.client.Noop().Wait())
	}
	idle, err := s.client.Idle()
	if err != nil {
		return err
	}
	return errors.Join(s.pause(idleRenewal), idle.Close(), idle.Wait())
}

func (s *session) pause(longest time.Duration) error {
	select {
	case <-s.arrived:
	case <-time.After(longest):
	case <-s.client.Closed():
		return errors.New("the connection ended")
	}
	return nil
}
