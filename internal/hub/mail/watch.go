package mail

import (
	"context"
	"fmt"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/loop"
)

var reconnectBackoff = loop.Backoff{First: time.Second, Longest: time.Minute}

// watch brings the mailbox's mail into the hub until ctx ends, and reconnects
// after any failure. Of several replicas, one reads at a time.
func (c *Channel) watch(ctx context.Context, mailbox Server) {
	log := c.access.Log
	failuresInARow := 0
	caughtUp := func(setAside int) {
		if failuresInARow > 0 {
			log.Info("the mailbox is being read again")
		}
		failuresInARow = 0
		c.showMailboxFault(ctx, describeAside(setAside))
	}
	for {
		err := c.access.Store.AsMailReader(ctx, func(ctx context.Context) error {
			return c.follow(ctx, mailbox, caughtUp)
		})
		if ctx.Err() != nil {
			return
		}
		// Servers drop idle connections, so the owner hears only of a second failure.
		if failuresInARow == 0 {
			log.Warn("cannot read the mailbox; mail waits there while wigwag keeps trying. Check --imap and WIGWAG_IMAP_PASSWORD", "error", mailbox.describe(err))
		} else {
			c.showMailboxFault(ctx, fmt.Sprintf("wigwag cannot read its mailbox (%s). Mail waits there; check --imap and WIGWAG_IMAP_PASSWORD.", mailbox.describe(err)))
		}
		if !loop.Sleep(ctx, reconnectBackoff.Wait(failuresInARow)) {
			return
		}
		failuresInARow++
	}
}

// showMailboxFault shows owners what is wrong with the mailbox or, given "", that nothing is.
func (c *Channel) showMailboxFault(ctx context.Context, problem string) {
	err := c.saveMailboxFault(ctx, problem)
	if ctx.Err() != nil {
		return // The hub is stopping.
	}
	if err != nil {
		c.access.Log.Error("could not record the mailbox's state", "error", err)
	}
}

func (c *Channel) saveMailboxFault(ctx context.Context, problem string) error {
	settings, err := c.access.Store.Settings(ctx)
	if err != nil {
		return err
	}
	if settings[store.MailboxFaultSetting] == problem {
		return nil // This is called after every mail, and seldom changes anything.
	}
	return c.access.Store.SaveSettings(ctx, map[string]string{store.MailboxFaultSetting: problem})
}
