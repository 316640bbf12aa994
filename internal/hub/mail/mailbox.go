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
	"github.com/wigwag-mcp/wigwag/internal/loop"
)

const (
	// stepTimeout bounds signing in, a search, or fetching one MiB of a mail.
	stepTimeout = 2 * time.Minute
	// idleRenewal is how often IDLE is started anew, which finds a connection that died in silence.
	idleRenewal = 4 * time.Minute
	// pollInterval is how often a server without IDLE is asked for new mail.
	pollInterval = 30 * time.Second
	// searchMarginDays widens a search by date. IMAP compares whole days, in a time zone of the server's choosing.
	searchMarginDays = 2
)

// A session is one IMAP connection to the mailbox.
type session struct {
	channel *Channel
	client  *imapclient.Client
	cursor  cursor
	// arrived receives when the server announces mail.
	arrived chan struct{}
	// watchdog hangs up on a step that takes too long. Each step resets it.
	watchdog *time.Timer
}

// follow connects to the mailbox and takes its mail as it comes, until that fails.
// Whenever nothing is left to take, it tells caughtUp how many mails are set aside.
func (c *Channel) follow(ctx context.Context, mailbox Server, caughtUp func(setAside int)) error {
	position, err := c.loadCursor(ctx)
	if err != nil {
		return err
	}
	connected, hangUp := context.WithCancel(ctx)
	defer hangUp()
	s := &session{channel: c, cursor: position, arrived: make(chan struct{}, 1), watchdog: time.AfterFunc(stepTimeout, hangUp)}
	defer s.watchdog.Stop()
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

// open signs in and selects the inbox. The connection ends with ctx.
func (s *session) open(ctx context.Context, mailbox Server) error {
	client, err := s.connect(ctx, mailbox)
	if err != nil {
		return err
	}
	s.client = client
	if err := client.Login(mailbox.user, mailbox.password).Wait(); err != nil {
		return fmt.Errorf("sign in: %w", err)
	}
	if err := identify(client); err != nil {
		return fmt.Errorf("name this program: %w", err)
	}
	inbox, err := client.Select("INBOX", &imap.SelectOptions{ReadOnly: true}).Wait()
	if err != nil {
		return fmt.Errorf("open INBOX: %w", err)
	}
	name := mailbox.user + "@" + mailbox.host
	if s.cursor.Mailbox != name || s.cursor.Validity != inbox.UIDValidity {
		// It is another mailbox, or its mails were renumbered. Reading them again posts none twice.
		s.cursor = cursor{Mailbox: name, Validity: inbox.UIDValidity, Since: s.cursor.Since}
	}
	return nil
}

// identify names this program to a server that offers ID (RFC 2971). NetEase's open no mailbox before that.
func identify(client *imapclient.Client) error {
	if !client.Caps().Has(imap.CapID) {
		return nil
	}
	_, err := client.ID(&imap.IDData{Name: hub.Name, Version: "1"}).Wait()
	if _, refused := errors.AsType[*imap.Error](err); refused {
		return nil // The mailbox may open all the same.
	}
	return err
}

func (s *session) connect(ctx context.Context, mailbox Server) (*imapclient.Client, error) {
	conn, err := mailbox.dial(ctx)
	if err != nil {
		return nil, err
	}
	options := &imapclient.Options{
		TLSConfig: mailbox.tlsConfig(),
		UnilateralDataHandler: &imapclient.UnilateralDataHandler{
			Mailbox: func(*imapclient.UnilateralDataMailbox) { loop.Nudge(s.arrived) },
		},
	}
	if mailbox.security != startTLS {
		return imapclient.New(conn, options), nil
	}
	client, err := imapclient.NewStartTLS(conn, options)
	if err != nil {
		return nil, fmt.Errorf("start TLS: %w", err)
	}
	return client, nil
}

// catchUp takes the mails after the cursor, in order.
func (s *session) catchUp(ctx context.Context) error {
	s.watchdog.Reset(stepTimeout)
	found, err := s.client.UIDSearch(s.unreadCriteria(), nil).Wait()
	if err != nil {
		return fmt.Errorf("look for mail: %w", err)
	}
	for _, uid := range slices.Sorted(slices.Values(found.AllUIDs())) {
		// In IMAP, a range with an open end always holds the last mail, even one that was read.
		if uint32(uid) <= s.cursor.UID {
			continue
		}
		if err := s.take(ctx, uid); err != nil {
			return errors.Join(err, s.countFailure(ctx, uid))
		}
		s.cursor.pass(uid)
		if err := s.channel.saveCursor(ctx, s.cursor); err != nil {
			return err
		}
	}
	return nil
}

// unreadCriteria finds the mails after the cursor or, in a mailbox that is new to us, those since mail was set up.
func (s *session) unreadCriteria() *imap.SearchCriteria {
	if s.cursor.UID == 0 {
		return &imap.SearchCriteria{Since: s.cursor.Since.AddDate(0, 0, -searchMarginDays)}
	}
	afterCursor := imap.UIDSet{{Start: imap.UID(s.cursor.UID + 1)}}
	return &imap.SearchCriteria{UID: []imap.UIDSet{afterCursor}}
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

// pause returns when the server announces mail, or after longest.
func (s *session) pause(longest time.Duration) error {
	select {
	case <-s.arrived:
	case <-time.After(longest):
	case <-s.client.Closed():
		return errors.New("the connection ended")
	}
	return nil
}
