package mail

import (
	"context"
	"crypto/x509"
	"time"
)

const MaxTries = maxTries

const TriesWithFiles = triesWithFiles

var Compose = compose

func (c *Channel) TakeRaw(ctx context.Context, raw []byte, receivedAt time.Time) error {
	return c.takeRaw(ctx, raw, receivedAt)
}

func (c *Channel) Follow(ctx context.Context, mailbox Server, caughtUp func(setAside int)) error {
	return c.follow(ctx, mailbox, caughtUp)
}

func (c *Channel) Watch(ctx context.Context, mailbox Server) { c.watch(ctx, mailbox) }

func (c *Channel) LoadCursor(ctx context.Context) (cursor, error) { return c.loadCursor(ctx) }

func (c *Channel) SaveCursor(ctx context.Context, position cursor) error {
	return c.saveCursor(ctx, position)
}

// WithTLS treats a server on loopback as one across a network, and trusts roots or, given nil, the system's.
func (s Server) WithTLS(roots *x509.CertPool) Server {
	s.roots = roots
	if s.security == unencrypted {
		s.security = startTLS
	}
	return s
}

func (s Server) WithPassword(password string) Server {
	s.password = password
	return s
}
