package ask

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

const (
	// quiet is how long a backlog must pause to be over.
	quiet = time.Second
	// catchUp is how long signal-cli gets to start on a backlog, once receiving is up.
	catchUp = 3 * time.Second
	// wakeUp is how long it gets after sleep or an outage, when it must first notice that its connection is dead.
	wakeUp = 90 * time.Second
	// starting is how long a process takes from asking to receiving.
	starting = 250 * time.Millisecond
	// idle is the longest rest, since timers stand still while a machine sleeps.
	idle = 30 * time.Second
	// overslept is how late a round must be for the machine to have slept.
	overslept = 10 * time.Second
	// outageAtMost bounds how long a failing probe holds up expiry.
	outageAtMost = 24 * time.Hour
	// probeGap is the least time between probes, and probeGapAtMost the most while they fail. Signal rations them.
	probeGap, probeGapAtMost = 30 * time.Second, time.Hour
	// seenKept outlasts any request, and Signal's own queue.
	seenKept = 2 * MaxExpiry
)

// Settler is the receiver's part: as the mirror's [mirror.Hook] it hears replies, and
// [Settler.Work] does what is due. A label has one at a time, under the receiver's lock.
type Settler struct {
	options Options
	// backlogAt is when a late message last came.
	backlogAt atomic.Int64
	// queueAt is when Signal's server received the newest message that has come. It delivers them in that order.
	queueAt atomic.Int64

	// The rest belongs to the caller of Work.
	workedAt, caughtUpAt, dueAt, retryAt, probedAt, probeAt int64
}

// NewSettler returns a settler.
func NewSettler(options Options) *Settler { return &Settler{options: options} }

// Line is a settler's way out.
type Connection struct {
	Sender Sender
	// Online, unless nil, reports whether Signal's server can be reached. It is asked before an expiry, unless a message has just shown it.
	Online func(context.Context) bool
}

// Work does what is due, and says how long it can rest unless the mirror changes. It is for one goroutine.
func (c *Settler) RunDue(ctx context.Context, m *mirror.Mirror, line Connection) (rest time.Duration, err error) {
	now := c.options.now()
	if c.dueAt != 0 && now > c.dueAt+overslept.Milliseconds() {
		c.caughtUpAt = now + wakeUp.Milliseconds()
	}
	c.forgetFuture(now)
	due := now + idle.Milliseconds()
	defer func() {
		now := c.options.now()
		c.dueAt = max(due, now)
		rest = time.Duration(c.dueAt-now) * time.Millisecond
	}()
	// isDue also brings the next round forward to a time that is still to come.
	isDue := func(at int64) bool {
		if at > now {
			due = min(due, at)
		}
		return at <= now
	}

	status, err := m.Status(ctx)
	if err != nil {
		return 0, err
	}
	if inFuture(status.SubscribedAt, now) {
		status.SubscribedAt = 0
	}
	caughtUp := status.Receiving && isDue(max(status.SubscribedAt+catchUp.Milliseconds(), c.backlogAt.Load()+quiet.Milliseconds()))
	waiting, err := c.release(ctx, m, status.Receiver, isDue)
	if err != nil {
		return 0, err
	}
	if caughtUp && !waiting {
		err = errors.Join(c.expire(ctx, m, line, isDue), remind(ctx, m, status.Receiver))
	}
	if status.Receiving && isDue(c.retryAt) {
		err = errors.Join(err, c.SendNotices(ctx, m, line.Sender))
		isDue(c.retryAt)
	}
	return 0, err
}

// release applies a backlog that has gone quiet, and the replies that are done waiting. It reports whether any still wait.
func (c *Settler) release(ctx context.Context, m *mirror.Mirror, r mirror.Receiver, isDue func(int64) bool) (waiting bool, err error) {
	type state struct {
		gathered, awaiting int64
		done               bool
	}
	s, err := first(ctx, m, func(s *state) []any { return []any{&s.gathered, &s.awaiting, &s.done} },
		`SELECT coalesce(min(at) FILTER (WHERE awaits = 0), 0), coalesce(min(at) FILTER (WHERE awaits <> 0), 0), coalesce(max(`+doneWaiting+`), 0) FROM ask_waiting`,
		c.options.now()-awaitSend.Milliseconds())
	if err != nil || s == (state{}) {
		return false, err
	}
	if inFuture(max(s.gathered, s.awaiting), c.options.now()) {
		return true, m.Update(ctx, pullBack)
	}
	if s.gathered != 0 {
		// A backlog that a restart or a lost stream cut short is not over.
		if !r.Receiving || !isDue(max(s.gathered, c.backlogAt.Load(), r.SubscribedAt)+quiet.Milliseconds()) {
			return true, nil
		}
	} else if !s.done {
		isDue(s.awaiting + awaitSend.Milliseconds())
		return true, nil
	}
	// The commit rings the bell, and so brings the next round.
	return true, m.Update(ctx, func(tx mirror.Tx) error {
		if tx.Now() < c.backlogAt.Load()+quiet.Milliseconds() {
			return nil
		}
		return c.applyAll(tx, nil)
	})
}

const (
	isPending = `status = 'pending'`
	isUnspent = `status = 'approved' AND taken = 0 AND origin = 'held'`
)

func (c *Settler) expire(ctx context.Context, m *mirror.Mirror, line Connection, isDue func(int64) bool) error {
	next, err := value[int64](ctx, m, `SELECT at FROM (SELECT expires AS at FROM ask_requests WHERE `+isPending+`
		UNION ALL SELECT settled + $1 FROM ask_requests WHERE `+isUnspent+`) ORDER BY at LIMIT 1`, Lapse.Milliseconds())
	if err != nil || next == 0 || !isDue(max(next+1, c.caughtUpAt)) {
		return err
	}
	upTo := c.heardUpTo(ctx, line, next, isDue)
	if upTo <= next {
		return nil
	}
	return m.Update(ctx, func(tx mirror.Tx) error {
		due, err := records(ctx, tx, `NOT EXISTS (SELECT 1 FROM ask_waiting) AND (`+isPending+` AND expires < $1 OR `+isUnspent+` AND settled < $2)`,
			upTo, upTo-Lapse.Milliseconds())
		for _, r := range due {
			how := "expired without an answer"
			if r.status == request.Approved {
				how = "was approved, but lapsed unused"
			}
			err = errors.Join(err, r.end(tx, request.Expired, how))
		}
		return err
	})
}

// heardUpTo returns a time before which no reply can still be waiting on Signal's server. It probes only to get past deadline.
func (c *Settler) heardUpTo(ctx context.Context, line Connection, deadline int64, isDue func(int64) bool) int64 {
	now := c.options.now()
	if line.Online == nil {
		return now
	}
	known := min(now, max(c.queueAt.Load(), now-outageAtMost.Milliseconds()))
	if c.backlogAt.Load() > c.probedAt { // the outage may be over
		c.probeAt = min(c.probeAt, c.probedAt+probeGap.Milliseconds())
	}
	if known > deadline || !isDue(c.probeAt) {
		return known
	}
	if c.probedAt = now; line.Online(ctx) {
		c.probeAt = now + probeGap.Milliseconds()
		return now
	}
	c.probeAt = now + min(max(now-deadline, wakeUp.Milliseconds()), probeGapAtMost.Milliseconds())
	return known
}

// remind tells the owner, once for each request, that an answer may have fallen into a gap.
func remind(ctx context.Context, m *mirror.Mirror, r mirror.Receiver) error {
	gap := r.Gap
	if gap == nil || gap.To == 0 {
		return nil
	}
	const where = isPending + ` AND to_owner AND NOT reminded AND opened < $1 AND EXISTS (SELECT 1 FROM ask_posts WHERE request = ask_requests.id AND ts <> 0)`
	before := gap.To
	if gap.From < r.StartedAt && gap.To < r.StartedAt+catchUp.Milliseconds() {
		// A process that asks as it starts to receive has missed nothing.
		before = max(gap.From, r.StartedAt-starting.Milliseconds())
	}
	if due, err := records(ctx, m, where, before); err != nil || len(due) == 0 {
		return err
	}
	return m.Update(ctx, func(tx mirror.Tx) error {
		due, err := records(ctx, tx, where, before)
		byChat := map[string][]record{}
		for _, r := range due {
			byChat[r.chat] = append(byChat[r.chat], r)
		}
		for chat, pending := range byChat {
			err = errors.Join(err, say("Nothing was receiving for a while. If you answered one of these, answer it again.%s", list(pending)).queue(tx, chat))
		}
		return errors.Join(err, tx.Exec(`UPDATE ask_requests SET reminded = 1 WHERE `+where, before))
	})
}

// Scrub removes replies that have disappeared, and all that is older than retention allows. It is part of [mirror.Hook].
func (c *Settler) OnScrub(tx mirror.Tx, keptSince int64) error {
	return errors.Join(
		tx.Erase(`DELETE FROM ask_replies WHERE gone_at <= $1 OR received <= $2`, c.options.goneBy(), keptSince),
		tx.Erase(`DELETE FROM ask_requests WHERE $1 >= 0 AND status <> 'pending' AND settled <= $1`, keptSince),
		tx.Exec(`DELETE FROM ask_posts WHERE $1 >= 0 AND began <= $1 AND request NOT IN (SELECT id FROM ask_requests)`, keptSince),
		tx.Exec(`DELETE FROM ask_chats WHERE $1 >= 0 AND foreign_at <= $1 AND NOT owner AND chat NOT IN (SELECT chat FROM ask_posts)`, keptSince),
		tx.Erase(`DELETE FROM ask_words WHERE gone_at <= $1`, c.options.goneBy()),
		tx.Exec(`DELETE FROM ask_crossings WHERE post IS NULL AND at <= $1`, tx.Now()-bridgeKept.Milliseconds()),
		tx.Exec(`DELETE FROM ask_clocks WHERE updated_at <= $1`, tx.Now()-seenKept.Milliseconds()),
		tx.Exec(`DELETE FROM ask_seen WHERE at <= $1`, tx.Now()-seenKept.Milliseconds()),
	)
}
