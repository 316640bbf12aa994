package hook

import (
	"context"
	"sync"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// presenceTimeout is the longest that a silent hub delays the prompt of an owner who is at the computer.
const presenceTimeout = 2 * time.Second

var channelBackoff = loop.Backoff{First: time.Second, Longest: 30 * time.Second}

// A presenceTracker says whether the owner is away, from all that they have said. It is safe for concurrent use.
type presenceTracker struct {
	file AwayFile
	// followedAt is when they gave the session its present work from the phone, if they did.
	followedAt time.Time

	mu        sync.Mutex
	onChannel request.Presence
}

// ask gets the owner's last /away or /back on the channel.
func (p *presenceTracker) ask(ctx context.Context, line work.Line) error {
	ctx, stop := context.WithTimeout(ctx, presenceTimeout)
	defer stop()
	presence, err := line.Presence(ctx)
	if err == nil {
		p.hear(presence)
	}
	return err
}

// listen hears each later /away and /back on the channel, until ctx ends.
func (p *presenceTracker) listen(ctx context.Context, line work.Line) {
	for failures := 0; ctx.Err() == nil; {
		known := p.heard()
		presence, err := line.AwaitPresence(ctx, known)
		if err != nil {
			// What the owner said last still holds.
			loop.Sleep(ctx, channelBackoff.Wait(failures))
			failures++
			continue
		}
		failures = 0
		p.hear(presence)
		if presence.Equal(known) {
			loop.Sleep(ctx, channelBackoff.First) // A hub that is stopping ends every wait at once.
		}
	}
}

func (p *presenceTracker) hear(presence request.Presence) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.onChannel = presence
}

func (p *presenceTracker) heard() request.Presence {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.onChannel
}

// latest goes by whichever is newest. With an error, the owner is not away.
func (p *presenceTracker) latest() (request.Presence, error) {
	onMachine, err := p.file.Read()
	if err != nil {
		return request.Presence{}, err
	}
	followed := request.Presence{Away: true, Since: p.followedAt}
	return onMachine.Newest(p.heard()).Newest(followed), nil
}
