package main

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	largeMirror, smallMirror = 1_000_000, 100_000
	// page is what every read asks for, of the mirror and of the hub.
	page = 20
	// maxGrowth is how much slower a read may be in the larger database.
	maxGrowth = 1.5
)

type chatRead struct {
	Chats []struct {
		ID   string
		Last *signalMessage `json:"last_message"`
	}
	Messages []signalMessage
	Next     string
}

type signalMessage struct{ Text string }

func (b *bench) openMirror(ctx context.Context, size int) (*session, mirrorSeed, error) {
	seed, err := b.seedMirror(ctx, size)
	if err != nil {
		return nil, seed, err
	}
	s, err := openSession(b.signalTools(ctx, seed.dir))
	return s, seed, err
}

func (s *session) read(args object, good func(chatRead) bool) error {
	args["limit"] = page
	_, err := call(s.send, "signal_chat_read", args, good)
	return err
}

// search expects hits messages, each with word in it.
func (s *session) search(query, word string, hits int) error {
	return s.read(object{"method": "search", "query": query}, func(r chatRead) bool {
		return len(r.Messages) == hits && !slices.ContainsFunc(r.Messages, func(m signalMessage) bool { return !strings.Contains(m.Text, word) })
	})
}

// searchAgainstScan finds the same messages twice through the same tool: by
// their rare word, and by their lone digit, which the index does not hold.
func (b *bench) searchAgainstScan(ctx context.Context) error {
	s, seed, err := b.openMirror(ctx, largeMirror)
	if err != nil {
		return err
	}
	defer s.stop()
	b.print(line{work: fmt.Sprintf("Ingest of %s messages", count(seed.Messages)),
		figure: fmt.Sprintf("%s/s, into %s MiB", count(float64(seed.Messages)/seed.Ingest.Seconds()), count(int(seed.Bytes>>20)))})

	rare := newTalk().rare
	indexed, scanned, err := inTurns(b.shrunk(3*rareWords, 2),
		timed(func(n int) error { return s.search(rare[n%rareWords], rare[n%rareWords], rareHits) }),
		timed(func(n int) error { return s.search(strconv.Itoa(n%rareWords), rare[n%rareWords], rareHits) }))
	if err != nil {
		return err
	}
	gain := scanned.Seconds() / indexed.Seconds()
	b.print(line{"Search them for a rare word", millis(indexed), millis(scanned) + ", a scan",
		fmt.Sprintf("%.0f times faster", gain), "100 times faster", gain >= 100})
	return nil
}

func (b *bench) mirrorGrowth(ctx context.Context) error {
	large, largeSeed, err := b.openMirror(ctx, largeMirror)
	if err != nil {
		return err
	}
	defer large.stop()
	small, smallSeed, err := b.openMirror(ctx, smallMirror)
	if err != nil {
		return err
	}
	defer small.stop()

	talk := newTalk()
	for _, read := range []struct {
		name string
		do   func(s *session, n int) error
	}{
		{"Search for a rare word", func(s *session, n int) error {
			return s.search(talk.rare[n%rareWords], talk.rare[n%rareWords], rareHits)
		}},
		{"Search for a common word", func(s *session, n int) error { return s.search(talk.words[n%50], talk.words[n%50], page) }},
		{"Chat list", func(s *session, _ int) error {
			return s.read(object{"method": "list", "last": true}, func(r chatRead) bool { return len(r.Chats) == page && r.Chats[0].Last != nil })
		}},
		{"View of a chat", func(s *session, n int) error {
			return s.read(object{"method": "view", "chat": person(1 + 3*uint64(n%3))}, func(r chatRead) bool { return len(r.Messages) == page })
		}},
	} {
		inLarge, inSmall, err := inTurns(b.shrunk(300, 2),
			timed(func(n int) error { return read.do(large, n) }), timed(func(n int) error { return read.do(small, n) }))
		if err != nil {
			return err
		}
		b.print(atMost(maxGrowth, read.name+", "+count(largeSeed.Messages)+" messages", inLarge, "with "+count(smallSeed.Messages), inSmall))
	}
	return nil
}
