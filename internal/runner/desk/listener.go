package desk

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/runner/store"
)

// channelBackoff stays under the time after which the owner is told that nothing listens.
var channelBackoff = loop.Backoff{First: 100 * time.Millisecond, Longest: 3 * time.Second}

// A listener moves the replies to one channel's sessions into the store.
type listener struct {
	service *Service
	channel store.Channel
	// keys has the key of each session, by its name.
	keys map[string]string
	stop context.CancelFunc
}

func keysByName(sessions []store.DeskSession) map[string]string {
	keys := map[string]string{}
	for _, session := range sessions {
		keys[session.Name] = session.Key()
	}
	return keys
}

func (s *Service) startListener(ctx context.Context, channel store.Channel, sessions []store.DeskSession) *listener {
	l := &listener{service: s, channel: channel, keys: keysByName(sessions)}
	ctx, l.stop = context.WithCancel(ctx)
	s.workers.Go(func() { l.listen(ctx) })
	return l
}

func (l *listener) listensFor(sessions []store.DeskSession) bool {
	return maps.Equal(l.keys, keysByName(sessions))
}

// listen goes on until ctx ends or the hub refuses the key.
func (l *listener) listen(ctx context.Context) {
	log := l.service.options.Log
	for failures := 0; ; {
		err := l.fetch(ctx)
		switch {
		case ctx.Err() != nil:
			return
		case err == nil:
			failures = 0
			continue
		case fault.Is(err, fault.Unauthenticated):
			log.Warn("a hook's key no longer works, so replies to its sessions are not heard; repeat `wigwag install HOST --hub URL --hooks` with a new key")
			if err := l.service.store.ForgetDeskSessions(ctx, l.channel.HubKey); err != nil {
				log.Warn("could not forget those sessions", "error", err)
			}
			return
		}
		// A hub that starts along with this process is a moment late, which is no news.
		const worthTelling = 5
		if failures == worthTelling {
			log.Warn("cannot listen for replies to desk sessions, and will go on trying", "error", err)
		}
		loop.Sleep(ctx, channelBackoff.Wait(failures))
		failures++
	}
}

// fetch waits for replies, stores them, and only then takes them from the channel.
func (l *listener) fetch(ctx context.Context) error {
	channel, err := l.service.channel(ctx, l.channel)
	if err != nil {
		return err
	}
	replies, err := channel.Replies(ctx, slices.Collect(maps.Keys(l.keys)))
	if err != nil {
		return err
	}
	if len(replies) == 0 {
		return nil
	}
	var rows []store.DeskReply
	var ids []string
	for _, reply := range replies {
		writtenAt := time.Now().Add(-time.Duration(reply.AgeSeconds) * time.Second)
		rows = append(rows, store.DeskReply{
			ID: reply.ID, SessionKey: l.keys[reply.Session], Text: reply.Text, Files: reply.Files,
			State: store.ReplyWaiting, WrittenAt: writtenAt.UnixMilli(),
		})
		ids = append(ids, reply.ID)
	}
	if err := l.service.store.AddDeskReplies(ctx, rows...); err != nil {
		return err
	}
	loop.Nudge(l.service.changed)
	return channel.Take(ctx, ids)
}
