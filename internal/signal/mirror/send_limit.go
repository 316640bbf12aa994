package mirror

// This file keeps the rate limit that an account's sends last ran into, for every process to report.

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// keySendLimit is the key, in the table meta, of a [SendLimit] as JSON.
const keySendLimit = "send_limit"

// A limit for which Signal names no wait is taken to last this long. No probe can show that it has ended.
const (
	assumedWait        = time.Minute
	assumedCaptchaWait = 24 * time.Hour
)

// SendLimit is a rate limit that still stands. It is zero if there is none. Times are in Unix milliseconds.
type SendLimit struct {
	Since int64 `json:"since,omitempty"`
	Until int64 `json:"until,omitempty"`
	// Challenge is set if solving a captcha lifts it.
	Challenge string `json:"challenge,omitempty"`
}

func readSendLimit(ctx context.Context, q querier, now int64) (SendLimit, error) {
	encoded, err := meta(ctx, q, keySendLimit)
	if err != nil {
		return SendLimit{}, err
	}
	var limit SendLimit
	if err := json.Unmarshal([]byte(cmp.Or(encoded, "{}")), &limit); err != nil {
		return SendLimit{}, err
	}
	// It begins in the future if the clock was set back, and its end is then wrong too.
	if now < limit.Since || now >= limit.Until {
		return SendLimit{}, nil
	}
	return limit, nil
}

func (m *Mirror) noteSendLimit(ctx context.Context, seen signalcli.Observation) error {
	now := m.now()
	known, err := readSendLimit(ctx, m.db, now)
	if err != nil {
		return err
	}
	if known.after(seen, now) == known {
		return nil
	}
	return m.writeQuietly(ctx, func(b *batch) error {
		stored, err := readSendLimit(ctx, b.tx, b.now) // Another process may have written meanwhile.
		if err != nil {
			return err
		}
		return b.setMeta(keySendLimit, jsonOf(stored.after(seen, b.now)))
	})
}

// after returns the limit that stands once something was seen at a time.
func (l SendLimit) after(seen signalcli.Observation, now int64) SendLimit {
	if seen.LiftsLimit {
		return SendLimit{}
	}
	met := seen.Limit
	if met == nil {
		return l
	}
	next := SendLimit{Since: cmp.Or(l.Since, now), Challenge: met.Challenge}
	switch {
	case met.Wait > 0:
		next.Until = now + met.Wait.Milliseconds()
	case met.Challenge != "":
		next.Until = now + assumedCaptchaWait.Milliseconds()
	default:
		// This answer names nothing, so it takes nothing from what an earlier one said.
		next.Until = max(l.Until, now+assumedWait.Milliseconds())
		next.Challenge = l.Challenge
	}
	return next
}
