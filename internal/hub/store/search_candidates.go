package store

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/search"
)

const (
	// textBatch is how many messages' texts are read at a time.
	textBatch = 256
	// A search looks at few segments at first, where a common word has enough hits, and then at more at a time.
	firstSegmentsPerStep, maxSegmentsPerStep = 2, 32
	// fewCandidates are quicker to read than to narrow down with another key.
	fewCandidates = 8
)

// searchedText is what searching and indexing need of a message.
type searchedText struct {
	seq            int64
	chatID, folded string
}

const selectSearchedTexts = `SELECT seq, chat_id, folded FROM messages WHERE owner_id = $1 AND seq > $2 AND seq <= $3 `

func (t *searchedText) fields() []any { return []any{&t.seq, &t.chatID, &t.folded} }

// searched is the text as [search.Fold] returns it. The column keeps a message's spacing.
func (t searchedText) searched() string { return search.OneLine(t.folded) }

// A candidateFinder lists the seqs of the messages that may match a query, newest first. It leaves out no match.
type candidateFinder struct {
	store   *Store
	ownerID string
	query   search.Query
	// chatKeys, unless nil, are the sorted keys of the only chats to look in.
	chatKeys []search.Key

	// upTo is the highest seq that is still to be looked at.
	upTo int64
	// found are the candidates above it that have not been handed out.
	found []int64
	// segments are those that the index had at the first step.
	segments        []segment
	segmentsPerStep int
}

// newFinder looks only in chatIDs, if there are any.
func (s *Store) newFinder(ownerID string, chatIDs []string, wanted Search) *candidateFinder {
	f := &candidateFinder{store: s, ownerID: ownerID, query: wanted.Query, upTo: cmp.Or(wanted.Below, math.MaxInt64) - 1}
	for _, id := range chatIDs {
		f.chatKeys = append(f.chatKeys, search.ChatKey(id))
	}
	slices.Sort(f.chatKeys)
	return f
}

func (f *candidateFinder) isDone() bool { return f.upTo <= 0 && len(f.found) == 0 }

// next returns at most limit candidates. It takes at most one step, so it may return none before it is done.
func (f *candidateFinder) next(ctx context.Context, limit int) ([]int64, error) {
	if len(f.found) == 0 {
		if err := f.step(ctx); err != nil {
			return nil, err
		}
	}
	seqs := f.found[:min(len(f.found), limit)]
	f.found = f.found[len(seqs):]
	return seqs, nil
}

func (f *candidateFinder) step(ctx context.Context) (err error) {
	if f.segmentsPerStep == 0 {
		f.segmentsPerStep = firstSegmentsPerStep
		if f.segments, err = f.store.segments(ctx, f.ownerID); err != nil {
			return err
		}
	}
	if indexed := indexedUpTo(f.segments); f.upTo > indexed {
		return f.scan(ctx, indexed)
	}
	newest := slices.IndexFunc(f.segments, func(s segment) bool { return s.lastSeq >= f.upTo })
	oldest := max(0, newest+1-f.segmentsPerStep)
	f.segmentsPerStep = min(2*f.segmentsPerStep, maxSegmentsPerStep)
	return f.lookUp(ctx, f.segments[oldest].base)
}

// scan reads the next batch of the messages above base.
func (f *candidateFinder) scan(ctx context.Context, base int64) error {
	texts, err := all(ctx, f.store.q, "scan messages", (*searchedText).fields,
		selectSearchedTexts+`ORDER BY seq DESC LIMIT $4 + 0`, f.ownerID, base, f.upTo, textBatch)
	if err != nil {
		return err
	}
	for _, text := range texts {
		if f.mayBeIn(text.chatID) && f.query.Matches(text.searched()) {
			f.found = append(f.found, text.seq)
		}
		f.upTo = text.seq - 1
	}
	if len(texts) < textBatch {
		f.upTo = base
	}
	return nil
}

func (f *candidateFinder) mayBeIn(chatID string) bool {
	_, isListed := slices.BinarySearch(f.chatKeys, search.ChatKey(chatID))
	return isListed || f.chatKeys == nil
}

// lookUp finds the messages above base that have all of the query's keys.
func (f *candidateFinder) lookUp(ctx context.Context, base int64) error {
	var conditions [][]search.Key
	for _, key := range f.query.Keys() {
		conditions = append(conditions, []search.Key{key})
	}
	if f.chatKeys != nil {
		conditions = append(conditions, f.chatKeys)
	}
	seqs, err := f.store.withAnyKey(ctx, f.ownerID, conditions[0], base, f.upTo)
	if err != nil {
		return err
	}
	for _, keys := range conditions[1:] {
		if len(seqs) <= fewCandidates {
			break
		}
		others, err := f.store.withAnyKey(ctx, f.ownerID, keys, seqs[0]-1, seqs[len(seqs)-1])
		if err != nil {
			return err
		}
		seqs = intersect(seqs, others)
	}
	slices.Reverse(seqs)
	f.found, f.upTo = seqs, base
	return nil
}

// withAnyKey lists the indexed messages with base < seq <= upTo that have one of keys, oldest first.
// The keys share a page. One statement reads them all, so segments that are merged meanwhile hide nothing.
func (r Reader) withAnyKey(ctx context.Context, ownerID string, keys []search.Key, base, upTo int64) ([]int64, error) {
	const q = `SELECT base, pages,
			(SELECT content FROM search_pages WHERE owner_id = s.owner_id AND last_seq = s.last_seq AND page = $4 % s.pages)
		FROM search_segments s WHERE owner_id = $1 AND last_seq > $2 AND base < $3 ORDER BY last_seq`
	fields := func(p *search.Page) []any { return []any{&p.Base, &p.Pages, &p.Content} }
	pages, err := all(ctx, r.q, "read the search index", fields, q, ownerID, base, upTo, int64(keys[0]))
	if err != nil {
		return nil, err
	}
	var seqs []int64
	for _, page := range pages {
		found, err := page.Find(keys)
		if err != nil {
			return nil, fmt.Errorf("%w; stop the hub, empty the tables search_pages and search_segments, and it builds them again when it starts", err)
		}
		seqs = append(seqs, found...)
	}
	return slices.DeleteFunc(seqs, func(seq int64) bool { return seq <= base || seq > upTo }), nil
}

// intersect returns what two ascending lists share. It overwrites a.
func intersect(a, b []int64) []int64 {
	shared := a[:0]
	for _, seq := range a {
		for len(b) > 0 && b[0] < seq {
			b = b[1:]
		}
		if len(b) > 0 && b[0] == seq {
			shared = append(shared, seq)
		}
	}
	return shared
}
