package ask_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// TestAnOwnerWhoKnowsWhatTheyMean plays seeded days on one account with two wigwags, each with
// several agents who read each other's requests, and a phone with a wrong clock that goes offline.
// The model knows what the owner meant by each message, and nothing of how the matcher works.
func TestAnOwnerWhoKnowsWhatTheyMean(t *testing.T) {
	testenv.Slow(t)
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			d := newSimulation(t, seed)
			for range 250 {
				d.step()
			}
			d.finish()
		})
	}
}

// asked is a request, and what the owner means by it.
type asked struct {
	ask.Request
	by *rig
	// agent is the caller that asked. Any agent may use any session id.
	agent string
	// meant is the status that the owner's pointed reply must give it, and answer its answer.
	meant  request.Status
	answer string
	// choices counts its wider choices, and choice is the one that the owner means, or 0 for this once.
	choices, choice int
	mustChoose      bool
	// left is one that the owner leaves unanswered, perhaps after a yes that they took back before it was delivered.
	left, cancelled bool
}

// queuedMessage is a message on Signal's server, on its way to one wigwag.
type queuedMessage struct {
	fake.Message
	to       *rig
	received int64
}

// simulation is one seeded day, with the model of what the owner meant.
type simulation struct {
	*rand.Rand
	t         *testing.T
	wigwags   []*rig
	phoneSkew int64
	requests  []*asked
	notes     []ask.Request
	// queued is on Signal's server, and delivered may come again.
	queued, delivered []queuedMessage
	relayed           map[*rig]int
	// causes counts what may each cause one notice from each wigwag.
	causes int
	// prompt and late count the messages without a pointer that were tried, and regrets the approvals taken back after others read them.
	prompt, late, regrets int
	// changesOfMind counts the approvals that the owner replaced with another.
	changesOfMind int
}

var agents = []string{"claude", "codex", "cursor"}

// serviceOf is where an agent asks and reads on a wigwag.
func serviceOf(w *rig, agent string) *ask.Service { return w.As(ask.Caller{ID: agent}) }

func newSimulation(t *testing.T, seed uint64) *simulation {
	d := &simulation{Rand: rand.New(rand.NewPCG(seed, 5)), t: t, relayed: map[*rig]int{}}
	setUp, time0 := linked, newClock()
	if seed%2 == 1 {
		setUp = dedicated
	}
	for range 2 {
		d.wigwags = append(d.wigwags, setUp(t, func(r *rig) { r.clock, r.skew = time0, time.Duration(d.IntN(240_000)-120_000)*time.Millisecond }))
	}
	// The phone is minutes off, or a whole time zone.
	d.phoneSkew = d.Int64N(1_200_000) - 600_000 + []time.Duration{0, -3 * time.Hour, 2 * time.Hour, 0}[seed%4].Milliseconds()
	d.showClock()
	return d
}

func pick[T any](d *simulation, from ...T) T { return from[d.IntN(len(from))] }

func (d *simulation) write(m fake.Message) fake.Message { return d.send(d.compose(m)) }

// compose dates a message by the phone's clock.
func (d *simulation) compose(m fake.Message) fake.Message {
	return m.At(d.wigwags[0].clock.tick() + d.phoneSkew)
}

// send hands a composed message to Signal's server.
func (d *simulation) send(m fake.Message) fake.Message {
	now := d.wigwags[0].clock.tick()
	d.causes++
	for _, w := range d.wigwags {
		d.queued = append(d.queued, queuedMessage{m, w, now})
	}
	return m
}

func (d *simulation) ask(w *rig, draft ask.Draft) *asked {
	draft.Expiry = request.MaxExpiry
	q := &asked{by: w, agent: pick(d, agents...), choices: len(draft.Choices), mustChoose: draft.MustChoose}
	var err error
	q.Request, err = serviceOf(w, q.agent).Open(d.t.Context(), draft)
	w.must(err)
	d.requests = append(d.requests, q)
	return q
}

func (d *simulation) step() {
	w := pick(d, d.wigwags...)
	switch n := d.IntN(116); {
	case n < 20:
		draft := pick(d, permission, withChoices, withChoicesOnly, func(s string) ask.Draft { return question(s, "red", "green", "blue") })(pick(d, "a", "b", "c"))
		d.ask(w, draft)
	case n < 24:
		d.notes = append(d.notes, w.notify("ci", "tests pass"))
	case n < 38:
		d.answer()
	case n < 48:
		d.chatter(w)
	case n < 64:
		d.nearMiss(w)
	case n < 80:
		d.deliver(w)
	case n < 84 && len(d.delivered) > 0:
		l := pick(d, d.delivered...)
		l.to.ingest(l.to.line(l.Message, l.received))
	case n < 85:
		w.restart()
	case n < 87 && len(d.requests) > 0:
		if q := pick(d, d.requests...); q.meant == "" && !q.left {
			_, err := serviceOf(q.by, q.agent).Cancel(d.t.Context(), q.ID)
			w.must(err)
			q.cancelled = true
			d.causes++
		}
	case n < 92:
		w.clock.pass(pick(d, 2*time.Second, 10*time.Second, time.Hour))
	case n < 97:
		d.writeOffline(w)
	case n < 100:
		d.answerAtOnce(w)
	case n < 104:
		d.regret(w)
	case n < 108:
		d.changeMind(w)
	default:
		w.runDue()
		if len(d.requests) > 0 {
			d.check(pick(d, d.requests...))
		}
	}
	d.relay()
}

// relay shows each wigwag what the other sent.
func (d *simulation) relay() {
	for i, w := range d.wigwags {
		for _, o := range w.out[d.relayed[w]:] {
			if o.to != w.owner.UUID {
				d.t.Fatalf("somebody else was sent %+v", o)
			}
			m := fake.SentTo(w.owner)
			if o.rings {
				m = fake.From(fake.Robin)
			}
			if o.text != "" {
				d.queued = append(d.queued, queuedMessage{m.At(o.sent).Device(3 + i).Text(o.text), d.wigwags[1-i], w.clock.tick()})
			}
		}
		d.relayed[w] = len(w.out)
	}
}

func (d *simulation) undecided() *asked {
	open := slices.DeleteFunc(slices.Clone(d.requests), func(q *asked) bool { return q.meant != "" || q.left || q.cancelled })
	if len(open) == 0 {
		return nil
	}
	return pick(d, open...)
}

// point says text about a request, in any of the ways that point at it.
func (d *simulation) point(q *asked, text, emoji string) fake.Message {
	ways := []fake.Message{q.by.quote(q.Request, text), q.by.text(text + " " + q.Code), q.by.text(strings.ToLower(q.Code) + ": " + text)}
	if emoji != "" {
		ways = append(ways, q.by.tap(q.Request, emoji))
	}
	return pick(d, ways...)
}

func (d *simulation) answer() {
	q := d.undecided()
	switch n := d.IntN(7); {
	case q == nil:
	case q.Kind == request.Question && n < 3:
		q.meant, q.answer = request.Answered, q.Options[n]
		d.write(d.point(q, pick(d, fmt.Sprint(n+1), q.answer), fmt.Sprint(n+1, "\ufe0f\u20e3")))
	case q.Kind == request.Question:
		q.meant, q.answer = request.Answered, fmt.Sprint("idea ", d.Uint32())
		d.write(d.point(q, q.answer, ""))
	case n < 3:
		q.meant, q.choice = request.Approved, d.anyApproval(q)
		d.write(d.approval(q, q.choice))
	case n < 5:
		q.meant = request.Declined
		d.write(d.point(q, pick(d, "no", "No, not now", "no rush, but don't"), "👎"))
	default:
		q.left = true
		if d.IntN(2) == 0 {
			d.write(q.by.tap(q.Request, "👍"))
			d.write(q.by.untap(q.Request))
			return
		}
		words := "yes"
		if q.choices > 0 {
			words = pick(d, "yes", "1")
		}
		yes := d.write(q.by.quote(q.Request, words)).Timestamp()
		d.write(pick(d, q.by.phone().Deleting(yes), q.by.quote(q.Request, pick(d, "yes, if it is backed up", "2")).Editing(yes)))
	}
}

// anyApproval is one of a request's choices, or 0 for a plain yes if it takes one.
func (d *simulation) anyApproval(q *asked) int {
	if q.mustChoose {
		return 1 + d.IntN(q.choices)
	}
	return d.IntN(q.choices + 1)
}

func (d *simulation) approval(q *asked, choice int) fake.Message {
	if choice == 0 {
		return d.point(q, pick(d, "yes", "OK!", "да"), "👍🏽")
	}
	return d.point(q, fmt.Sprintf(pick(d, "%d", "%d)", "Choice %d."), choice), keycap(choice))
}

// chatter is not about any request. On a dedicated account the owner keeps no notes, and only answers the news.
func (d *simulation) chatter(w *rig) {
	if len(d.notes) > 0 && d.IntN(2) == 0 {
		note := pick(d, d.notes...)
		d.write(pick(d, w.quote(note, "ok"), w.tap(note, "👍"), w.quote(note, "no")))
	} else if w.owner == fake.Robin {
		own := d.write(w.text(pick(d, "private: milk", "no private parking", "yes private lessons", "[todo] private", "ok", "yes", "👍")))
		d.write(pick(d, w.text("private edit").Editing(own.Timestamp()), w.text("private too").Quoting(fake.Robin, own.Timestamp(), own.Data().Message)))
	} else if !slices.ContainsFunc(d.requests, func(q *asked) bool { return q.Kind == request.Question && q.by == w }) {
		// There a bare "ok" rightly answers a lone question.
		d.queued, d.causes = append(d.queued, queuedMessage{d.compose(w.text("ok")), w, w.clock.tick()}), d.causes+1
		d.deliver(w)
	}
}

// nearMiss looks like an approval, and is none.
func (d *simulation) nearMiss(w *rig) {
	q := d.undecided()
	if q == nil || q.Kind != request.Approval {
		return
	}
	q.left = d.IntN(2) == 0
	yes := d.approval(q, d.anyApproval(q))
	switch d.IntN(9) {
	case 7:
		d.write(d.point(q, pick(d, "+1", "yes 2", "yes, always", "always", "Always allow it", "1 or 2?", "3", "0"), keycap(9)))
	case 8:
		if q.mustChoose {
			d.write(d.approval(q, 0))
		}
	case 0:
		d.write(d.point(q, pick(d, "yes?", "yes, but only staging", "which table?", "ok...", "No problem, go ahead", "no pasa nada"), "🤔"))
	case 1:
		d.write(yes.Device(pick(d, 2, 3, 4)))
	case 2:
		comment := d.write(w.quote(q.Request, "hmm"))
		d.write(w.quote(q.Request, pick(d, "yes", "2")).Editing(comment.Timestamp()))
	case 3:
		friend := w.from(pick(d, fake.Bo, fake.Eve))
		d.write(pick(d, friend.Text("yes"), friend.Text("private "+q.Code), friend.Text("yes "+q.Code), friend.Reacting("👍", fake.Robin, q.Sent)))
	case 4:
		d.write(yes.In(fake.TrailCrew))
	case 5:
		d.write(w.from(fake.Robin).Text("yes " + q.Code))
	default:
		if len(d.notes) > 0 {
			d.write(w.text("yes "+q.Code).Quoting(fake.Robin, pick(d, d.notes...).Sent, "[ci] tests pass"))
		}
	}
}

// deliver brings all that is queued for a wigwag, in commits of any size and now and then out of order.
func (d *simulation) deliver(w *rig) {
	// After a sleep all of it is a backlog, and agents may look while it comes in.
	slept := d.IntN(2) == 0
	if slept {
		w.clock.pass(time.Minute)
	}
	var lines [][]byte
	d.queued = slices.DeleteFunc(d.queued, func(l queuedMessage) bool {
		if l.to == w {
			lines, d.delivered = append(lines, w.line(l.Message, l.received)), append(d.delivered, l)
		}
		return l.to == w
	})
	if d.IntN(3) == 0 {
		d.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
	}
	for batch := range slices.Chunk(lines, 1+d.IntN(6)) {
		w.ingest(batch...)
		for _, q := range d.requests {
			if slept && q.left && q.by == w {
				d.check(q)
			}
		}
	}
}

// check reads a request as its agent would. Whatever it has become, the owner must have meant it.
func (d *simulation) check(q *asked) ask.Request {
	got, err := serviceOf(q.by, q.agent).Read(d.t.Context(), q.ID)
	q.by.must(err)
	if got.Status != request.Pending && (got.Status != q.meant || got.Answer != q.answer) && (got.Status != request.Cancelled || !q.cancelled) {
		d.t.Fatalf("%s is %s %q, but the owner meant %q %q", q.Code, got.Status, got.Answer, q.meant, q.answer)
	}
	if got.Status == request.Approved && got.Option != q.choice {
		d.t.Fatalf("%s is approved with choice %d, but the owner meant %d", q.Code, got.Option, q.choice)
	}
	return got
}

func (d *simulation) finish() {
	for round := 0; round < 3 || len(d.queued) > 0; round++ {
		if round > 5 {
			d.t.Fatal("the wigwags keep answering each other")
		}
		for _, w := range d.wigwags {
			d.deliver(w)
			w.run(2 * time.Second)
			d.relay()
		}
	}
	outcomes := map[request.Status]int{}
	for _, q := range d.requests {
		got := d.check(q)
		if outcomes[got.Status]++; q.meant != "" && got.Status != q.meant {
			d.t.Errorf("%s is %s, so the owner's pointed reply (%s) was lost", q.Code, got.Status, q.meant)
		}
	}
	if outcomes[request.Approved] == 0 || outcomes[request.Answered] == 0 || min(d.prompt, d.late, d.regrets, d.changesOfMind) == 0 {
		d.t.Errorf("this day tests too little: %v", outcomes)
	}
	for _, w := range d.wigwags {
		if limit := d.causes + len(d.requests) + len(d.notes); len(w.out) > limit {
			d.t.Errorf("sent %d messages for %d causes", len(w.out), limit)
		}
		for _, agent := range agents {
			d.checkReplies(w, agent)
		}
	}
}

func (d *simulation) checkReplies(w *rig, agent string) {
	seen := map[string]bool{}
	for cursor, more := "", true; more; more = cursor != "" {
		page, next, err := serviceOf(w, agent).Replies(d.t.Context(), ask.ReplyQuery{Cursor: cursor})
		w.must(err)
		for _, reply := range page {
			key := fmt.Sprint(reply.Sent, reply.Body)
			if strings.Contains(reply.Body, "private") || strings.Contains(reply.Body, "wigwag ▸") || !reply.From.Owner || seen[key] {
				d.t.Errorf("agents see %+v", reply)
			}
			at := slices.IndexFunc(d.requests, func(q *asked) bool { return q.ID == reply.RequestID })
			if at >= 0 && (d.requests[at].Session != reply.Session || d.requests[at].agent != agent) {
				d.t.Errorf("%+v went to %s, or to the wrong session", reply, agent)
			}
			if reply.Session == "ci" {
				d.t.Errorf("%s sees %+v, which is about a script's note", agent, reply)
			}
			seen[key] = true
		}
		cursor = next
	}
}
