// Package inbox copies an account's replies to a file of JSON Lines, for programs that read the inbox file of signal-mcp.
//
// The mirror stays the record: the file is corrected from it at each start and every minute, so a reply that
// leaves the mirror leaves the file. Lines that are no replies are kept. A failure here never stops receiving.
package inbox

import (
	"context"
	"sync"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/receiver"
)

// reconcileEvery is how long a deleted or expired reply may stay in the file, and how soon a failure is tried again.
const reconcileEvery = time.Minute

// PathFor returns path for the one label that writes it, which is the default one, and nothing for any other.
func PathFor(home label.Home, l label.Label, path string) string {
	if path == "" {
		return ""
	}
	defaultName := label.Default // This holds if the home cannot name one.
	if found, err := home.Find(""); err == nil {
		defaultName = found.Name
	}
	if l.Name != defaultName {
		return ""
	}
	return path
}

// Receive is [receiver.Run], and keeps the file at path up to date while it has the label's lock.
// The file holds what agents with these settings may see. Its failures go to warn where the receiver has no log.
func Receive(ctx context.Context, l label.Label, options receiver.Options, agents account.Options, path string, warn func(string, ...any)) error {
	var running sync.WaitGroup
	defer running.Wait()
	// Copying ends only after the receiver has, so that the file gets the last replies.
	copying, stopCopying := context.WithCancel(context.WithoutCancel(ctx))
	defer stopCopying()

	callersPrepare := options.Prepare
	options.Prepare = func(ctx context.Context, m *mirror.Mirror, logf func(string, ...any)) error {
		if callersPrepare != nil {
			if err := callersPrepare(ctx, m, logf); err != nil {
				return err
			}
		}
		if options.Log == nil {
			logf = warn
		}
		a, err := account.OpenForAsking(ctx, l, agents)
		if err != nil {
			logf("the inbox file is not kept: %v", err)
			return nil
		}
		c := &copier{file: file{path: path, account: a}, logf: logf}
		c.report(c.file.reconcile(ctx))
		running.Go(func() {
			defer a.Close()
			c.run(copying)
		})
		return nil
	}
	return receiver.Run(ctx, l, options)
}

// copier keeps the file up to date with the mirror.
type copier struct {
	file file
	logf func(string, ...any)
	// failing says that the last write failed.
	failing bool
}

// run copies until ctx ends, and once more then.
func (c *copier) run(ctx context.Context) {
	changed := make(chan struct{}, 1)
	if err := c.file.account.Watch(ctx, func() { loop.Nudge(changed) }); err != nil {
		c.logf("replies may reach the inbox file a minute late: %v", err)
	}
	loop.Nudge(changed) // A reply may have come before the watch began.
	ticker := time.NewTicker(reconcileEvery)
	defer ticker.Stop()

	writing := context.WithoutCancel(ctx)
	for {
		select {
		case <-changed:
			if c.failing { // The file may lack earlier replies, or end in half a line.
				c.report(c.file.reconcile(writing))
			} else {
				c.report(c.file.appendNew(writing))
			}
		case <-ticker.C:
			c.report(c.file.reconcile(writing))
		case <-ctx.Done():
			c.report(c.file.reconcile(writing))
			return
		}
	}
}

// report takes the result of a write, and logs a failure once, however long it lasts.
func (c *copier) report(err error) {
	wasFailing := c.failing
	c.failing = err != nil
	if c.failing && !wasFailing {
		c.logf("the inbox file cannot be kept (%v); correct SIGNAL_INBOX_PATH or unset it. The tools still get every reply", err)
	}
}
