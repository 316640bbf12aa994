package main

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

const (
	ownID, ownNumber = "7c1e4a52-9b0d-4f63-8a17-2d5e6f300100", "+15555550100"
	keysFile         = "keys"

	people    = 300
	firstSent = 1_700_000_000_000
	// rareHits is how many messages hold each rare word, in a mirror of any size.
	rareHits = 10
	// leastMirror fills every page that is asked for.
	leastMirror = 1000
)

// mirrorSeed is a state folder with one account, and how its filling went.
type mirrorSeed struct {
	dir      string
	Messages int
	Chats    int
	Ingest   time.Duration
	Bytes    int64
}

func (b *bench) seedMirror(ctx context.Context, full int) (mirrorSeed, error) {
	size := b.shrunk(full, leastMirror)
	dir, seed, err := seeded(b, "mirror", size, func(dir string) (mirrorSeed, error) { return fillMirror(ctx, dir, size) })
	seed.dir = dir
	return seed, err
}

// linkedLabel makes an account that looks linked, in a state folder.
func linkedLabel(dir string) (label.Label, error) {
	l := label.Label{Name: label.Default, Dir: filepath.Join(dir, label.Default)}
	data := filepath.Join(l.ConfigDir(), "data")
	if err := os.MkdirAll(data, 0o700); err != nil {
		return l, err
	}
	if err := os.WriteFile(filepath.Join(data, keysFile), []byte(`{"registered": true}`), 0o600); err != nil {
		return l, err
	}
	accounts := fmt.Appendf(nil, `{"accounts": [{"path": %q, "number": %q, "uuid": %q}]}`, keysFile, ownNumber, ownID)
	return l, os.WriteFile(filepath.Join(data, "accounts.json"), accounts, 0o600)
}

func fillMirror(ctx context.Context, dir string, size int) (seed mirrorSeed, err error) {
	l, err := linkedLabel(dir)
	if err != nil {
		return seed, err
	}
	m, err := mirror.Open(ctx, l.MirrorPath(), mirror.Options{})
	if err != nil {
		return seed, err
	}
	defer m.Close()
	if err := m.Claim(ctx, ownID, ownNumber); err != nil {
		return seed, err
	}
	all, err := envelopes(size)
	if err != nil {
		return seed, err
	}
	seed.Messages = size
	for lines := range slices.Chunk(all, 1000) { // as the spool is read
		began := time.Now()
		in, err := m.Ingest(ctx, lines, 0)
		if err != nil {
			return seed, err
		}
		if in.SetAside > 0 {
			return seed, fmt.Errorf("%d envelopes were set aside", in.SetAside)
		}
		seed.Ingest += time.Since(began)
	}
	chats, _, err := m.Reader(mirror.Filter{}).Chats(ctx, mirror.ChatQuery{Limit: people + 1})
	if err != nil {
		return seed, err
	}
	seed.Chats = len(chats) - 1 // Note to Self is empty.
	info, err := os.Stat(l.MirrorPath())
	if err != nil {
		return seed, err
	}
	seed.Bytes = info.Size()
	return seed, nil
}

func person(n uint64) string { return fmt.Sprintf("%08x-0000-4000-8000-000000000000", n) }

// envelopes are the same in every run, in chats of uneven size.
func envelopes(size int) (lines [][]byte, err error) {
	talk := newTalk()
	chats := rand.NewZipf(talk.Rand, 1.2, 2, people-1)
	lines = make([][]byte, size)
	for n := range lines {
		if lines[n], err = envelope(talk, chats.Uint64(), n, size); err != nil {
			return nil, err
		}
	}
	return lines, nil
}

// envelope is the nth of size messages. Every third chat is a group. The rare
// words are spread evenly, each with its own digit, which no other text has.
func envelope(talk *talk, chat uint64, n, size int) ([]byte, error) {
	text, sent := talk.text(), firstSent+int64(n)*1000
	if gap := size / (rareWords * rareHits); n%gap == 0 && n/gap < rareWords*rareHits {
		digit := n / gap % rareWords
		text += fmt.Sprint(" ", talk.rare[digit], " ", digit)
	}
	from, data := person(chat), object{"timestamp": sent, "message": text, "expiresInSeconds": 0, "viewOnce": false}
	if chat%3 == 0 {
		from, data["groupInfo"] = person(talk.Uint64N(people)), object{"groupId": fmt.Sprintf("%043d=", chat), "groupName": "Group", "type": "DELIVER"}
	}
	return json.Marshal(object{"account": ownNumber,
		"envelope": object{"sourceUuid": from, "sourceName": "Somebody", "sourceDevice": 1, "timestamp": sent, "dataMessage": data}})
}
