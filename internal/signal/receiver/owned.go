package receiver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/signal/daemon"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

const (
	mebibyte = 1 << 20
	// Receiving pauses below minFree, and goes on from resumeFree.
	minFree    = 64 * mebibyte
	resumeFree = 80 * mebibyte
	// Below diskFull, a write to the spool may have failed unseen.
	diskFull = mebibyte

	defaultEmptyEvery = 10 * time.Minute
	lookAroundEvery   = time.Second
	subscribeGrace    = 5 * time.Second
)

// owned receives through a daemon of our own. The subscription only switches
// receiving on: every message is taken from the spool.
type owned struct {
	*run
	number string
	client *signalcli.Client
	daemon *daemon.Daemon // nil while none runs

	spool     *daemon.Spool
	offset    int64
	emptiedAt time.Time

	stream       *signalcli.Stream // nil while not connected
	subscription int
	subscribed   bool
	// unsettled says that the last subscription ended with no reply, so the daemon may still hold a message.
	unsettled bool
}

func receiveOwned(ctx context.Context, r *run, number string) error {
	socket, err := r.label.Socket()
	if err != nil {
		return err
	}
	o := &owned{run: r, number: number, client: signalcli.OverSocket(socket, "")}
	if err := o.openSpool(ctx); err != nil {
		return err
	}
	defer o.spool.Close()
	if err := o.adopt(ctx); err != nil {
		return err
	}
	stopSettling := background(ctx, r.keepSettling(o.client, number))
	err = o.keepReceiving(ctx)
	stopSettling()
	return cmp.Or(err, o.shutDown(ctx))
}

func (o *owned) keepReceiving(ctx context.Context) error {
	var retry backoff
	for {
		err := o.connect(ctx)
		connectedAt := time.Now()
		if err == nil && o.stream != nil {
			err = o.serve(ctx)
		}
		if _, mendable := errors.AsType[interrupted](err); !mendable {
			return err
		} else if ctx.Err() != nil {
			return nil
		}
		if err := o.reportDown(ctx, fmt.Sprintf("%v; reconnecting", err)); err != nil {
			return err
		}
		o.disconnect()
		if errors.Is(err, context.DeadlineExceeded) {
			if err := o.dismiss(ctx, "signal-cli hung and was restarted"); err != nil {
				return err
			}
		}
		if err := o.drain(ctx); err != nil || !loop.Sleep(ctx, retry.after(time.Since(connectedAt))) {
			return err
		}
	}
}

// serve receives on one connection, until it fails or ctx ends.
func (o *owned) serve(ctx context.Context) error {
	defer background(ctx, func(ctx context.Context) {
		o.warnIfOld(ctx, o.client)
		o.keepRefreshed(ctx, o.client)
	})()
	lookAround, ping := time.NewTicker(lookAroundEvery), time.NewTicker(o.pingEvery())
	defer lookAround.Stop()
	defer ping.Stop()
	for ctx.Err() == nil {
		if err := o.followDisk(ctx); err != nil {
			return err
		}
		if err := o.emptyWhenDue(ctx); err != nil {
			return err
		}
		// One batch at a time, so that a flood cannot fill the disk unwatched.
		if more, err := o.ingestBatch(ctx); err != nil {
			return err
		} else if more {
			continue
		}
		select {
		case <-ctx.Done():
		case <-o.spool.Grown():
		case <-o.stream.Done():
			return interrupted{o.stream.Err()}
		case <-lookAround.C:
			if err := o.daemon.TrimLog(); err != nil {
				return o.storageFailure(err)
			}
		case <-ping.C:
			if err := o.ping(ctx); err != nil {
				return interrupted{err}
			}
		}
	}
	return nil
}

func (o *owned) pingEvery() time.Duration { return cmp.Or(o.options.PingEvery, pingEvery) }

func (o *owned) ping(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, o.pingEvery())
	defer cancel()
	return o.stream.Ping(ctx)
}

// followDisk is subscribed exactly while there is room. signal-cli drops what it
// cannot write, whereas what it has not fetched waits on Signal's server.
func (o *owned) followDisk(ctx context.Context) error {
	free, err := o.freeSpace()
	switch {
	case err != nil:
		return err
	case o.subscribed && free >= minFree:
		return nil
	case !o.subscribed && (free >= resumeFree || free >= minFree && o.status.Error != lowDisk):
		if err := o.subscribe(ctx); err != nil {
			return err
		}
		return o.reportUp(ctx, "through our own signal-cli")
	case o.subscribed && free < diskFull:
		o.openGap(o.lastSignOfLife(ctx), reasonDiskFull)
	}
	if err := o.unsubscribe(ctx); err != nil {
		return err
	}
	return o.reportDown(ctx, lowDiskReason)
}

const (
	reasonDiskFull = "the disk was full"
	lowDiskReason  = "the disk has under 64 MiB free. Messages wait on Signal's server, and receiving goes on by itself at 80 MiB"
	lowDisk        = downPrefix + lowDiskReason
)

func (o *owned) freeSpace() (uint64, error) {
	if o.options.FreeSpace != nil {
		return o.options.FreeSpace(o.label.Dir)
	}
	return daemon.FreeSpace(o.label.Dir)
}

func (o *owned) lastSignOfLife(ctx context.Context) int64 {
	stored, _ := o.mirror.Status(context.WithoutCancel(ctx)) // without it, the gap starts earlier
	return cmp.Or(max(lastSignOfLife(stored), o.status.SubscribedAt), o.status.StartedAt)
}

func (o *owned) subscribe(ctx context.Context) (err error) {
	// A stop waits for the reply: without the id we could not unsubscribe.
	ctx, cancel := outlasting(ctx, subscribeGrace)
	defer cancel()
	if o.subscription, err = o.stream.Subscribe(ctx); err != nil {
		return interrupted{err}
	}
	o.subscribed, o.unsettled = true, false
	return nil
}

// unsubscribe returns once all that the daemon took from the server is in the spool.
func (o *owned) unsubscribe(ctx context.Context) error {
	if !o.subscribed {
		return nil
	}
	o.subscribed = false
	if err := o.stream.Unsubscribe(context.WithoutCancel(ctx), o.subscription); err != nil {
		o.unsettled = true
		return interrupted{err}
	}
	return nil
}

func (o *owned) disconnect() {
	if o.stream != nil {
		o.stream.Close()
	}
	o.stream, o.subscribed, o.unsettled = nil, false, o.unsettled || o.subscribed
}

// shutDown unsubscribes first, because signal-cli loses the message in hand at a SIGTERM.
func (o *owned) shutDown(ctx context.Context) error {
	gapReason := ""
	if free, err := o.freeSpace(); o.subscribed && err == nil && free < diskFull {
		gapReason = reasonDiskFull
	}
	if _ = o.unsubscribe(ctx); o.unsettled {
		gapReason = "signal-cli had to be stopped while it was receiving"
	}
	o.disconnect()
	if err := o.dismiss(ctx, gapReason); err != nil {
		return err
	}
	return o.emptySpool(ctx)
}
