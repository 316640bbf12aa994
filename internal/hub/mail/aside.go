package mail

// Mail is taken in order, so one that the server cannot hand over would hold up
// all later ones. Such a mail is set aside, and tried again now and then.

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/emersion/go-imap/v2"
)

const (
	// maxTries is how often a mail fails before it is set aside. That takes about
	// two minutes, so a brief fault leaves the order as it is.
	maxTries = 8
	// maxAside is how many mails can be set aside. If more fail, the fault is the mailbox's, and all mail waits.
	maxAside = 100
	// asidePause is the time between two tries at the mails that are set aside.
	asidePause = 10 * time.Minute
)

// countFailure records that the next mail failed, and sets it aside if it keeps failing.
func (s *session) countFailure(ctx context.Context, uid imap.UID) error {
	s.cursor.Failures++
	if s.cursor.Failures >= maxTries && len(s.cursor.Aside) < maxAside {
		s.cursor.Aside = append(s.cursor.Aside, uint32(uid))
		s.cursor.RetryAt = time.Now().Add(asidePause)
		s.cursor.pass(uid)
	}
	return s.channel.saveCursor(ctx, s.cursor)
}

// retryAside tries the mails that are set aside, if it is time to.
func (s *session) retryAside(ctx context.Context) error {
	if len(s.cursor.Aside) == 0 || time.Now().Before(s.cursor.RetryAt) {
		return nil
	}
	s.cursor.RetryAt = time.Now().Add(asidePause)
	failure := s.takeAside(ctx)
	return errors.Join(failure, s.channel.saveCursor(ctx, s.cursor))
}

// takeAside stops at the first mail that fails, since that may have ended the
// connection. The mail goes to the end of the list, so that each gets its turn.
func (s *session) takeAside(ctx context.Context) error {
	for len(s.cursor.Aside) > 0 {
		uid := s.cursor.Aside[0]
		s.cursor.Aside = s.cursor.Aside[1:]
		if err := s.take(ctx, imap.UID(uid)); err != nil {
			s.cursor.Aside = append(s.cursor.Aside, uid)
			return err
		}
	}
	return nil
}

// describeAside tells the owner of the mails that are set aside, and is empty if there are none.
func describeAside(count int) string {
	if count == 0 {
		return ""
	}
	return fmt.Sprintf("wigwag cannot read %d of the emails in its mailbox. It reads the others, and keeps trying; look for damaged ones with a mail program.", count)
}
