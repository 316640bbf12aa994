package main

import (
	"context"
	"fmt"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

const (
	comparedMirror = 200_000
	// The targets, in percent of the released wigwag's processor time.
	searchPercent, listPercent = 100.0 / 3, 25
)

// mirrorCPU compares the processor time of two reads with the released wigwag's, on the same messages.
func (b *bench) mirrorCPU(ctx context.Context) error {
	ours, seed, err := b.openMirror(ctx, comparedMirror)
	if err != nil {
		return err
	}
	defer ours.stop()
	released, err := b.openReleasedMirror(ctx, seed.Messages)
	if err != nil {
		return err
	}
	if released != nil {
		defer released.stop()
	}

	rare := newTalk().rare
	for _, read := range []struct {
		work    string
		percent float64
		do      func(s *session, n int) error
	}{
		{fmt.Sprintf("Search %s Signal messages for a rare word: CPU", count(seed.Messages)), searchPercent,
			func(s *session, n int) error { return s.search(rare[n%rareWords], rare[n%rareWords], rareHits) }},
		{fmt.Sprintf("List %d Signal chats, each with its last message: CPU", seed.Chats), listPercent,
			func(s *session, _ int) error { return s.listAll(seed.Chats) }},
	} {
		burst := b.shrunk(rareWords, 1)
		err := b.againstReleased(read.work, read.percent, b.shrunk(30, 1), ours.cpuOf(burst, 0, read.do), released.cpuOf(burst, 0, read.do))
		if err != nil {
			return err
		}
		// Our pause outlasts the keeping of the mirror. The released wigwag keeps nothing, so a short one will do.
		pause := time.Second / time.Duration(2*b.shrink)
		longPause := pause + mirror.KeptOpenFor/time.Duration(b.shrink)
		err = b.againstReleased("The same, after idling", 0, b.shrunk(5, 1), ours.cpuOf(1, longPause, read.do), released.cpuOf(1, pause, read.do))
		if err != nil {
			return err
		}
	}
	return nil
}

// cpuOf is a trial of so many reads, each followed by a pause. That counts too, since
// the mirror is closed in it. A nil session gives a nil trial.
func (s *session) cpuOf(reads int, pause time.Duration, read func(s *session, n int) error) trial[time.Duration] {
	if s == nil {
		return nil
	}
	return s.cpuPerCall(reads, func(n int) error {
		defer time.Sleep(pause)
		return read(s, n)
	})
}

// openReleasedMirror returns nil if there is no released wigwag to compare with.
func (b *bench) openReleasedMirror(ctx context.Context, size int) (*session, error) {
	has, err := b.hasReleased(ctx)
	if !has {
		return nil, err
	}
	dir, _, err := seeded(b, "released-mirror", size, func(dir string) (int, error) { return size, b.fillReleasedMirror(ctx, dir, size) })
	if err != nil {
		return nil, err
	}
	return openSession(b.command(ctx, b.released, "mcp", "--toolsets", "all", "--state-dir", dir))
}

// listAll pages through the list of chats, and expects so many different ones with a last message.
func (s *session) listAll(chats int) error {
	const largestPage = 200
	seen := map[string]bool{}
	args := object{"method": "list", "last": true, "limit": largestPage}
	for {
		got, err := call(s.send, "signal_chat_read", args, func(r chatRead) bool { return len(r.Chats) > 0 })
		if err != nil {
			return err
		}
		for _, chat := range got.Chats {
			if chat.Last != nil {
				seen[chat.ID] = true
			}
		}
		if got.Next == "" {
			break
		}
		args["cursor"] = got.Next
	}
	if len(seen) != chats {
		return fmt.Errorf("%s lists %d chats, not %d", s.Path, len(seen), chats)
	}
	return nil
}
