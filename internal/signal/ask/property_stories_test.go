package ask_test

import (
	"fmt"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
)

// These are the steps of [TestAnOwnerWhoKnowsWhatTheyMean] in which the order of events matters.

// showClock starts the day with two messages, as a phone that is in use has sent before.
func (d *simulation) showClock() {
	w := d.wigwags[0]
	for range 2 {
		d.write(w.text("good morning"))
		w.clock.pass(time.Minute)
	}
	for _, w := range d.wigwags {
		d.catchUp(w)
	}
}

// catchUp returns once a wigwag has judged all that Signal's server holds for it.
func (d *simulation) catchUp(w *rig) {
	d.deliver(w)
	w.run(2 * time.Second)
}

// newSession is one with no other request, so that its tag singles the next one out.
func (d *simulation) newSession() string { return fmt.Sprint("s", len(d.requests)) }

// bareReply is a message that points at nothing, the request that it would settle, and how.
func (d *simulation) bareReply(session string) (text string, draft ask.Draft, status request.Status, answer string) {
	if d.IntN(2) == 0 {
		return "[" + session + "] no", permission(session), request.Declined, ""
	}
	return "[" + session + "] 2", question(session, "red", "green"), request.Answered, "green"
}

// writeOffline has a message wait on the phone until just after a request that it would fit.
func (d *simulation) writeOffline(w *rig) {
	text, draft, _, _ := d.bareReply(d.newSession())
	m := d.compose(w.text(text))
	w.clock.pass(time.Minute + time.Duration(d.Int64N(int64(2*time.Hour))))
	d.ask(w, draft).left = true
	d.send(m)
	d.late++
}

// answerAtOnce is the same message from the same wrong clock, and is meant.
func (d *simulation) answerAtOnce(w *rig) {
	text, draft, status, answer := d.bareReply(d.newSession())
	q := d.ask(w, draft)
	q.meant, q.answer = status, answer
	w.clock.pass(2 * time.Second)
	d.write(w.text(text))
	d.prompt++
}

// regret approves by mistake, and takes that back after every agent but the asker has looked.
func (d *simulation) regret(w *rig) {
	q := d.ask(w, permission(d.newSession()))
	d.write(d.point(q, "yes", "👍"))
	d.catchUp(w)
	for _, agent := range agents {
		if agent == q.agent {
			continue
		}
		asks := serviceOf(w, agent)
		_, _, err := asks.Replies(d.t.Context(), ask.ReplyQuery{Session: pick(d, "", q.Session)})
		w.must(err)
		_, err = asks.Read(d.t.Context(), q.ID)
		w.must(err)
	}
	q.meant = request.Declined
	d.write(pick(d, d.point(q, "no", "👎"), w.text("["+q.Session+"] No, wait")))
	d.catchUp(w)
	d.regrets++
}

// changeMind approves in one way, and then in another before the asker has looked.
func (d *simulation) changeMind(w *rig) {
	q := d.ask(w, pick(d, withChoices, withChoicesOnly)(d.newSession()))
	d.write(d.approval(q, d.anyApproval(q)))
	d.catchUp(w)
	q.meant, q.choice = request.Approved, d.anyApproval(q)
	d.write(d.approval(q, q.choice))
	d.catchUp(w)
	d.changesOfMind++
}
