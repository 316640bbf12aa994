package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
)

// callEvery is how often a bystander makes each kind of call.
const callEvery = 20 * time.Millisecond

// callTimes are those of a bystander's calls beside some work.
type callTimes struct {
	reads, replies, healthChecks []time.Duration
	work                         time.Duration
}

func (t callTimes) worstP99() time.Duration {
	return max(percentile(t.reads, 99), percentile(t.replies, 99), percentile(t.healthChecks, 99))
}

func (t callTimes) String() string {
	p99 := func(took []time.Duration) float64 { return percentile(took, 99).Seconds() * 1000 }
	slowest := slices.Max(slices.Concat(t.reads, t.replies, t.healthChecks))
	return fmt.Sprintf("%.0f, %.0f and %.0f ms (slowest %d ms, in %.0f s)", p99(t.reads), p99(t.replies), p99(t.healthChecks), slowest.Milliseconds(), t.work.Seconds())
}

// callDuring has an agent read and reply, and checks the hub's health, for as long as work runs.
func (h *servedHub) callDuring(ctx context.Context, a agent, work func() error) (times callTimes, err error) {
	read := func() error {
		_, err := call(h.as(ctx, a), "read_chat", object{"chat_id": a.ChatID, "limit": page}, func(got hub.Page) bool { return len(got.Messages) > 0 })
		return err
	}
	reply := func() error {
		_, err := call(h.as(ctx, a), "reply", object{"chat_id": a.ChatID, "text": time.Now().String()}, isNew)
		return err
	}
	checkHealth := func() error { return h.send(ctx, http.MethodGet, "/healthz") }

	ended := make(chan struct{})
	jobs := []func() error{
		func() error { return repeatUntil(ended, read, &times.reads) },
		func() error { return repeatUntil(ended, reply, &times.replies) },
		func() error { return repeatUntil(ended, checkHealth, &times.healthChecks) },
		func() (err error) {
			defer close(ended)
			times.work, err = timed(func(int) error { return work() })(0)
			return err
		},
	}
	err = together(len(jobs), func(i int) error { return jobs[i]() })
	return times, err
}

// repeatUntil makes a call every callEvery, at least once, and adds its times to took.
func repeatUntil(ended <-chan struct{}, call func() error, took *[]time.Duration) error {
	ticker := time.NewTicker(callEvery)
	defer ticker.Stop()
	for {
		began := time.Now()
		if err := call(); err != nil {
			return err
		}
		*took = append(*took, withMissedCalls(time.Since(began))...)
		select {
		case <-ended:
			return nil
		case <-ticker.C:
		}
	}
}

// withMissedCalls is a call's time, and what each call that was due meanwhile would
// have waited. Without those, a stall of a minute would be one figure among thousands.
func withMissedCalls(took time.Duration) []time.Duration {
	times := []time.Duration{took}
	for waited := took - callEvery; waited > 0; waited -= callEvery {
		times = append(times, waited)
	}
	return times
}

// send makes a request without a body as the owner, and drops the answer.
func (h *servedHub) send(ctx context.Context, method, path string) error {
	body, err := h.open(ctx, method, path)
	if err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, body)
	return errors.Join(err, body.Close())
}
