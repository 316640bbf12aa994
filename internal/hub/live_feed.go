package hub

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/loop"
)

const (
	// progressGap is the least time between two batches of a feed, which keeps a chat under 30 events a second.
	progressGap = 34 * time.Millisecond
	// statusGap is the least time between two looks at the agents' statuses. An owner
	// with many agents gets statusGapEach for each instead, since a look reads them all.
	statusGap, statusGapEach = 200 * time.Millisecond, time.Millisecond
	// lookAgainAfter bounds how late a feed notices that something has run out.
	lookAgainAfter = 5 * time.Second
)

// The values of [LiveEvent.Type].
const (
	LiveProgress = "progress"
	LiveStatus   = "status"
)

// LiveEvent is a change to something that is not stored. The field that Type names is set.
type LiveEvent struct {
	Type     string        `json:"type"`
	Progress []Progress    `json:"progress,omitempty" jsonschema:"What changed in one chat."`
	Status   *StatusChange `json:"status,omitempty"`
	// LastSeenAt stands beside Status, since no event follows when it alone changes.
	LastSeenAt time.Time `json:"last_seen_at,omitzero" jsonschema:"On a status event: when that agent last called."`
}

// StatusChange has the new values of these fields of an agent.
type StatusChange struct {
	AgentID   string      `json:"agent_id"`
	Status    AgentStatus `json:"status"`
	Listening bool        `json:"listening"`
}

// LiveFeed follows the progress and the statuses of an owner's agents. It gives
// only the latest state, so a slow reader skips some. Only one goroutine may call Next.
type LiveFeed struct {
	owner                      *Owner
	boardChanged, ownerChanged <-chan struct{}
	withStatuses               bool
	// Close frees the feed. Call it once.
	Close func()

	// progress and statuses are what the reader has been given, or is taken to know.
	progress map[boardKey]Progress
	statuses map[string]StatusChange
	// lastBatch and lastLook are by the real clock, which the pauses between them follow.
	lastBatch, lastLook time.Time
	// mustLook says that a status may have changed since lastLook.
	mustLook bool

	mu sync.Mutex
	// told has the statuses that the reader was given by other means, since the last look.
	told    map[string]StatusChange
	wasTold chan struct{}
}

// FollowLive starts a feed. Its first events give all the progress there is, and no status until one changes.
func (o *Owner) FollowLive(ctx context.Context) (*LiveFeed, error) {
	feed := o.FollowProgress()
	stopBoard := feed.Close
	ownerChanged, stopOwner := o.hub.store.Watch(o.id)
	feed.withStatuses, feed.ownerChanged = true, ownerChanged
	feed.Close = func() {
		stopBoard()
		stopOwner()
	}
	if _, err := feed.changedStatuses(ctx); err != nil {
		feed.Close()
		return nil, err
	}
	return feed, nil
}

// FollowProgress is [Owner.FollowLive] without statuses, which spares the database every look at the agents.
func (o *Owner) FollowProgress() *LiveFeed {
	boardChanged, stop := o.hub.store.Watch(boardTopic(o.id))
	return &LiveFeed{owner: o, boardChanged: boardChanged, Close: stop, told: map[string]StatusChange{}, wasTold: make(chan struct{}, 1)}
}

// TellAllStatuses makes the next events give every agent's status. A reader then need not
// trust the list of agents, which may show a status so brief that the feed never reports its end.
func (f *LiveFeed) TellAllStatuses() {
	for id := range f.statuses {
		f.statuses[id] = StatusChange{}
	}
	f.mustLook = true
}

// Next waits for changes, and returns at most one event of progress for each chat.
func (f *LiveFeed) Next(ctx context.Context) ([]LiveEvent, error) {
	if !loop.Sleep(ctx, progressGap-time.Since(f.lastBatch)) {
		return nil, ctx.Err()
	}
	for {
		events := f.changedProgress()
		if len(events) > 0 {
			f.lastBatch = time.Now()
		}
		if f.mustLook && f.untilNextLook() <= 0 {
			statuses, err := f.changedStatuses(ctx)
			if err != nil {
				return nil, err
			}
			events = append(events, statuses...)
		}
		if len(events) > 0 {
			// As in a Stream, the credential is checked after the read.
			if err := f.owner.checkCredential(ctx, f.owner.hub.store.Reader); err != nil {
				return nil, err
			}
			return events, nil
		}
		if err := f.awaitChange(ctx); err != nil {
			return nil, err
		}
	}
}

// Told takes the events that the reader has just been given from a [Stream]. An agent in
// them has its status of a moment ago, which the feed then corrects if it no longer holds.
func (f *LiveFeed) Told(events []Event) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, event := range events {
		if agent := event.Agent; agent != nil {
			f.told[agent.ID] = StatusChange{AgentID: agent.ID, Status: agent.Status, Listening: agent.Listening}
			loop.Nudge(f.wasTold)
		}
	}
}

func (f *LiveFeed) takeTold() map[string]StatusChange {
	f.mu.Lock()
	defer f.mu.Unlock()
	told := f.told
	f.told = map[string]StatusChange{}
	return told
}

func (f *LiveFeed) untilNextLook() time.Duration {
	gap := max(statusGap, time.Duration(len(f.statuses))*statusGapEach)
	return gap - time.Since(f.lastLook)
}

func (f *LiveFeed) awaitChange(ctx context.Context) error {
	pause := lookAgainAfter - time.Since(f.lastLook)
	ownerChanged := f.ownerChanged
	if f.mustLook {
		pause = f.untilNextLook()
		ownerChanged = nil // A look is coming anyway.
	}
	select {
	case <-f.boardChanged:
		return nil // New text changes no status. For a turn's start and end, ownerChanged comes too.
	case <-f.wasTold:
	case <-ownerChanged:
	case <-time.After(pause):
	case <-f.owner.hub.draining:
		return ErrDraining
	case <-ctx.Done():
		return ctx.Err()
	}
	f.mustLook = true
	return nil
}

// changedProgress compares the board with what the reader has.
func (f *LiveFeed) changedProgress() []LiveEvent {
	byChat := map[string][]Progress{}
	current := map[boardKey]Progress{}
	for _, entry := range f.owner.hub.board.current(f.owner.id) {
		earlier := f.progress[entry.boardKey]
		if earlier.Version == entry.Version {
			current[entry.boardKey] = earlier
			continue
		}
		latest := entry.view()
		current[entry.boardKey] = latest
		byChat[entry.ChatID] = append(byChat[entry.ChatID], latest.after(earlier))
	}
	for key := range f.progress {
		if _, goesOn := current[key]; !goesOn {
			byChat[key.ChatID] = append(byChat[key.ChatID], Progress{AgentID: key.AgentID, ChatID: key.ChatID, Done: true})
		}
	}
	f.progress = current

	var events []LiveEvent
	for _, chatID := range slices.Sorted(maps.Keys(byChat)) {
		events = append(events, LiveEvent{Type: LiveProgress, Progress: byChat[chatID]})
	}
	return events
}

// after leaves out the text that a reader of earlier has, so that a phone gets each word once.
func (p Progress) after(earlier Progress) Progress {
	if added, continues := strings.CutPrefix(p.Text, earlier.Text); continues {
		p.Text, p.Kept = added, utf8.RuneCountInString(earlier.Text)
	}
	return p
}

func (f *LiveFeed) changedStatuses(ctx context.Context) ([]LiveEvent, error) {
	f.lastLook, f.mustLook = time.Now(), false
	told := f.takeTold()
	if !f.withStatuses {
		return nil, nil
	}
	agents, err := f.owner.hub.store.SignsOfAgents(ctx, f.owner.id)
	if err != nil {
		return nil, err
	}
	var events []LiveEvent
	current := make(map[string]StatusChange, len(agents))
	for _, agent := range agents {
		latest := StatusChange{AgentID: agent.ID}
		latest.Status, latest.Listening = f.owner.hub.statusOfAgent(f.owner.id, agent)
		current[agent.ID] = latest
		earlier, known := f.statuses[agent.ID]
		if !known {
			earlier = StatusChange{AgentID: agent.ID, Status: StatusOffline} // Every agent starts so.
		}
		other, wasTold := told[agent.ID]
		toldOtherwise := wasTold && other != latest
		if latest != earlier || toldOtherwise {
			lastSeen := f.owner.hub.lastSeen.latest(lastSeenKey{ownerID: f.owner.id, agentID: agent.ID}, agent.LastSeenAt)
			events = append(events, LiveEvent{Type: LiveStatus, Status: new(latest), LastSeenAt: lastSeen})
		}
	}
	f.statuses = current
	return events, nil
}
