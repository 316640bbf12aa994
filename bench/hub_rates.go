package main

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
)

const busyAgents = 64

// checkRate polls with a cursor, after which one message has come.
func (b *bench) checkRate(ctx context.Context) error {
	h, err := b.newHub(ctx, busyAgents)
	if err != nil {
		return err
	}
	defer h.stop()
	cursors := make([]string, busyAgents)
	check := func(i, want int) (hub.Count, error) {
		return call(h.as(ctx, h.Agents[i]), "check_messages", object{"since": cursors[i]},
			func(c hub.Count) bool { return c.Count == want && c.Cursor != "" })
	}
	err = together(busyAgents, func(i int) error {
		first, err := check(i, 0)
		if err != nil {
			return err
		}
		cursors[i] = first.Cursor
		return h.post(ctx, h.Agents[i], "How is the build going?")
	})
	if err != nil {
		return err
	}
	return b.rateAgainstNoOp(ctx, h, "`check_messages`", 0, func(i int) error {
		_, err := check(i, 1)
		return err
	})
}

func (b *bench) replyRate(ctx context.Context) error {
	h, err := b.newHub(ctx, busyAgents)
	if err != nil {
		return err
	}
	defer h.stop()
	var step atomic.Int64
	return b.rateAgainstNoOp(ctx, h, "Durable `reply`", 50, func(i int) error {
		text := fmt.Sprintf("Step %d of the build is done, and its tests pass.", step.Add(1))
		_, err := call(h.as(ctx, h.Agents[i]), "reply", object{"chat_id": h.Agents[i].ChatID, "text": text}, isNew)
		return err
	})
}

// rateAgainstNoOp prints the hub's calls per second as a share of an idle server's, and
// holds that to percent, unless that is 0. Every agent calls again as soon as it has its answer.
func (b *bench) rateAgainstNoOp(ctx context.Context, h *servedHub, work string, percent float64, callAs func(agent int) error) error {
	idle, err := b.serveNoOp(ctx)
	if err != nil {
		return err
	}
	defer idle.stop()
	span := time.Second / time.Duration(2*b.shrink)
	ours := &load{server: h.server, span: span, callAs: callAs}
	theirs := &load{server: idle, span: span, callAs: func(i int) error { return noOp(idle.as(ctx, h.Agents[i])) }}
	rate, floor, err := inTurns(b.shrunk(15, 1), ours.rate, theirs.rate)
	if err != nil {
		return err
	}
	share := 100 * rate / floor
	l := line{
		work:     fmt.Sprintf("%s, %d agents", work, busyAgents),
		figure:   ours.describe(rate),
		baseline: theirs.describe(floor) + ", a no-op",
		ratio:    fmt.Sprintf("%.0f%%", share),
	}
	if percent > 0 {
		l.target, l.met = fmt.Sprintf("at least %g%%", percent), share >= percent
	}
	b.print(l)
	return nil
}

// A load keeps a server busy, a span at a time.
type load struct {
	server *server
	span   time.Duration
	callAs func(agent int) error

	calls int64
	cpu   time.Duration
}

func (l *load) rate(int) (perSecond float64, err error) {
	var calls atomic.Int64
	began := time.Now()
	cpu, err := l.server.cpuDuring(func() error {
		return together(busyAgents, func(i int) error {
			for {
				calls.Add(1)
				if err := l.callAs(i); err != nil {
					return err
				}
				if time.Since(began) >= l.span {
					return nil
				}
			}
		})
	})
	l.calls += calls.Load()
	l.cpu += cpu
	return float64(calls.Load()) / time.Since(began).Seconds(), err
}

func (l *load) describe(rate float64) string {
	return fmt.Sprintf("%s/s (%d µs of CPU each)", count(rate), l.cpu.Microseconds()/l.calls)
}
