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

// step moves upTo down, and puts the candidates that it passes in found.
func (f *candidateFinder) step(ctx context.Context) (err error) {
	if isFirstStep := f.segmentsPerStep == 0; isFirstStep {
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
	if f.chatKeys == nil {
		return true
	}
	_, isListed := slices.BinarySearch(f.chatKeys, search.ChatKey(chatID))
	return isListed
}

// lookUp finds the messages above base that have all of the query's keys, and are in one of the chats.
func (f *candidateFinder) lookUp(ctx context.Context, base int64) error {
	keys := f.query.Keys()
	// The first key lists candidates. Each narrowing then keeps those that have any of its keys.
	var narrowings [][]search.Key
	for _, key := range keys[1:] {
		narrowings = append(narrowings, []search.Key{key})
	}
	if f.chatKeys != nil {
		narrowings = append(narrowings, f.chatKeys)
	}
	seqs, err := f.store.withKey(ctx, f.ownerID, keys[0], base, f.upTo)
	if err != nil {
		return err
	}
	for _, anyOf := range narrowings {
		if len(seqs) <= candidateBatch {
			break // Reading them is as quick as another look-up.
		}
		if seqs, err = f.store.withAnyKey(ctx, f.ownerID, seqs, anyOf); err != nil {
			return err
		}
	}
	slices.Reverse(seqs)
	f.found, f.upTo = seqs, base
	return nil
}

// withKey lists the indexed messages with base < seq <= upTo that have key, oldest first.
func (r Reader) withKey(ctx context.Context, ownerID string, key search.Key, base, upTo int64) (seqs []int64, err error) {
	pages, err := r.pagesOf(ctx, ownerID, key, base, upTo)
	if err != nil {
		return nil, err
	}
	for _, page := range pages {
		if seqs, err = page.AppendFound(seqs, key); err != nil {
			return nil, adviseNewIndex(err)
		}
	}
	return slices.DeleteFunc(seqs, func(seq int64) bool { return seq <= base || seq > upTo }), nil
}

// withAnyKey returns those of some indexed messages, oldest first, that have one of keys. The keys share a page.
func (r Reader) withAnyKey(ctx context.Context, ownerID string, candidates []int64, keys []search.Key) (seqs []int64, err error) {
	pages, err := r.pagesOf(ctx, ownerID, keys[0], candidates[0]-1, candidates[len(candidates)-1])
	if err != nil {
		return nil, err
	}
	for _, page := range pages {
		first, _ := slices.BinarySearch(candidates, page.Base+1)
		if seqs, err = page.AppendAmong(seqs, candidates[first:], keys); err != nil {
			return nil, adviseNewIndex(err)
		}
	}
	return seqs, nil
}

// pagesOf reads the key's page of each segment that has some of base < seq <= upTo, oldest first.
// One statement reads them all, so segments that are merged meanwhile hide nothing.
func (r Reader) pagesOf(ctx context.Context, ownerID string, key search.Key, base, upTo int64) ([]search.Page, error) {
	const q = `SELECT base, pages,
			(SELECT content FROM search_pages WHERE owner_id = s.owner_id AND last_seq = s.last_seq AND page = $4 % s.pages)
		FROM search_segments s WHERE owner_id = $1 AND last_seq > $2 AND base < $3 ORDER BY last_seq`
	fields := func(p *search.Page) []any { return []any{&p.Base, &p.Pages, &p.Content} }
	return all(ctx, r.q, "read the search index", fields, q, ownerID, base, upTo, int64(key))
}

func adviseNewIndex(damage error) error {
	return fmt.Errorf("%w; stop the hub, empty the tables search_pages and search_segments, and it builds them again when it starts", damage)
}
