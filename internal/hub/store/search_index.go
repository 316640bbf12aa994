package store

// This file keeps the search index. A post does not touch it: new messages are
// scanned until there are enough for a small segment, and small segments are
// later made into a large one. A segment is always built from the messages
// themselves and never edited, so the same rows serve on both databases.

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/search"
)

// A message's size is the length of its text plus messageOverhead.
const (
	messageOverhead = 64
	// minSegmentSize bounds what a search has to scan.
	minSegmentSize = 32 << 10
	// maxSegmentSize bounds the commit that stores a segment, which other writes wait for.
	maxSegmentSize = 1 << 20
	// maxSmallSegments are made into one even if there is room for more.
	maxSmallSegments = 32
)

// A segment describes the index of the messages with base < seq <= lastSeq.
type segment struct{ base, lastSeq, messages, size int64 }

// segments lists an owner's segments, oldest first.
func (r Reader) segments(ctx context.Context, ownerID string) ([]segment, error) {
	fields := func(s *segment) []any { return []any{&s.base, &s.lastSeq, &s.messages, &s.size} }
	return all(ctx, r.q, "list the index's segments", fields,
		`SELECT base, last_seq, messages, size FROM search_segments WHERE owner_id = $1 ORDER BY last_seq`, ownerID)
}

// indexedUpTo is the seq above which no message is in segments.
func indexedUpTo(segments []segment) int64 {
	if len(segments) == 0 {
		return 0
	}
	return segments[len(segments)-1].lastSeq
}

// UpdateIndex brings the owner's search index up to date, a segment to a commit.
// Other processes may do so at the same time.
func (s *Store) UpdateIndex(ctx context.Context, ownerID string) error {
	for {
		built, err := s.buildNextSegment(ctx, ownerID)
		if err != nil {
			return err
		}
		if !built {
			return nil
		}
	}
}

// buildNextSegment reports false if no segment was due.
func (s *Store) buildNextSegment(ctx context.Context, ownerID string) (built bool, err error) {
	segments, err := s.segments(ctx, ownerID)
	if err != nil {
		return false, err
	}
	if run := runToMerge(segments); run != nil {
		return true, s.rebuild(ctx, ownerID, run)
	}
	base := indexedUpTo(segments)
	texts, size, err := s.textsBetween(ctx, ownerID, base, math.MaxInt64, maxSegmentSize)
	if err != nil {
		return false, err
	}
	if size < minSegmentSize {
		return false, nil
	}
	fresh := segment{base: base, lastSeq: texts[len(texts)-1].seq, messages: int64(len(texts)), size: size}
	return true, s.replaceSegments(ctx, ownerID, nil, fresh, texts)
}

// runToMerge returns neighbours that should become one segment, or nil. The
// newest ones wait until no more would fit, so that a message is seldom indexed a third time.
func runToMerge(segments []segment) []segment {
	start, size := 0, int64(0)
	for i, next := range segments {
		isFull := size+next.size > maxSegmentSize || i-start == maxSmallSegments
		if isFull && i-start > 1 {
			return segments[start:i]
		}
		if isFull {
			start, size = i, 0
		}
		size += next.size
	}
	return nil
}

// DropRemovedFromIndex builds each of the owner's segments again that has lost
// messages. They are no longer found anyway, but their keys say something about their text.
func (s *Store) DropRemovedFromIndex(ctx context.Context, ownerID string) error {
	for checked := int64(0); ; {
		// The list is read anew each time, since segments may have been merged meanwhile.
		segments, err := s.segments(ctx, ownerID)
		if err != nil {
			return err
		}
		next := slices.IndexFunc(segments, func(s segment) bool { return s.lastSeq > checked })
		if next < 0 {
			return nil
		}
		isCurrent, err := s.isCurrent(ctx, ownerID, segments[next])
		if err != nil {
			return err
		}
		if isCurrent {
			checked = segments[next].lastSeq
			continue
		}
		// The next round checks the new segment, since it is not stored if more was removed meanwhile.
		if err := s.rebuild(ctx, ownerID, segments[next:next+1]); err != nil {
			return err
		}
	}
}

// isCurrent reports whether all of a segment's messages are still there. None is ever added or edited.
func (r Reader) isCurrent(ctx context.Context, ownerID string, s segment) (bool, error) {
	count, err := one(ctx, r.q, "count indexed messages", scanInt,
		`SELECT count(*) FROM messages WHERE owner_id = $1 AND seq > $2 AND seq <= $3`, ownerID, s.base, s.lastSeq)
	return count == s.messages, err
}

// rebuild replaces a run of segments with one.
func (s *Store) rebuild(ctx context.Context, ownerID string, run []segment) error {
	fresh := segment{base: run[0].base, lastSeq: indexedUpTo(run)}
	texts, size, err := s.textsBetween(ctx, ownerID, fresh.base, fresh.lastSeq, math.MaxInt64)
	if err != nil {
		return err
	}
	fresh.messages, fresh.size = int64(len(texts)), size
	return s.replaceSegments(ctx, ownerID, run, fresh, texts)
}

// textsBetween reads the messages with base < seq <= last, oldest first, until their size reaches enough.
func (r Reader) textsBetween(ctx context.Context, ownerID string, base, last, enough int64) (texts []searchedText, size int64, err error) {
	for {
		batch, err := all(ctx, r.q, "read messages to index", (*searchedText).fields,
			selectSearchedTexts+`ORDER BY seq LIMIT $4 + 0`, ownerID, base, last, textBatch)
		if err != nil {
			return nil, 0, err
		}
		for _, text := range batch {
			texts, base = append(texts, text), text.seq
			size += int64(len(text.folded)) + messageOverhead
			if size >= enough {
				return texts, size, nil
			}
		}
		if len(batch) < textBatch {
			return texts, size, nil
		}
	}
}

// replaceSegments stores the index of texts as fresh, in the place of old. It does nothing if
// another process has changed those segments, or messages were removed, since they were read.
func (s *Store) replaceSegments(ctx context.Context, ownerID string, old []segment, fresh segment, texts []searchedText) error {
	index := search.Segment{Base: fresh.base}
	for _, text := range texts {
		index.Add(text.seq, text.chatID, text.searched())
	}
	pages := index.Pages()

	return s.UpdateUnsynced(ctx, ownerID, func(tx *Tx) error {
		segments, err := tx.segments(ctx, ownerID)
		if err != nil {
			return err
		}
		overlapping := slices.DeleteFunc(segments, func(s segment) bool { return s.lastSeq <= fresh.base || s.base >= fresh.lastSeq })
		if !slices.Equal(overlapping, old) {
			return nil
		}
		isCurrent, err := tx.isCurrent(ctx, ownerID, fresh)
		if err != nil {
			return err
		}
		if !isCurrent {
			return nil
		}
		err = tx.exec(ctx, "remove segments",
			`DELETE FROM search_segments WHERE owner_id = $1 AND last_seq > $2 AND last_seq <= $3`, ownerID, fresh.base, fresh.lastSeq)
		if err != nil {
			return err
		}
		return tx.addSegment(ctx, fresh, pages)
	})
}

func (tx *Tx) addSegment(ctx context.Context, s segment, pages [][]byte) error {
	err := tx.exec(ctx, "add segment", `INSERT INTO search_segments (owner_id, last_seq, base, messages, size, pages) VALUES ($1, $2, $3, $4, $5, $6)`,
		tx.ownerID, s.lastSeq, s.base, s.messages, s.size, len(pages))
	if err != nil {
		return err
	}
	// One statement adds several pages, since each costs a round trip on PostgreSQL.
	rows := make([]string, search.MinPages)
	for i := range rows {
		rows[i] = fmt.Sprintf("($1, $2, $%d, $%d)", 3+2*i, 4+2*i)
	}
	insert := `INSERT INTO search_pages (owner_id, last_seq, page, content) VALUES ` + strings.Join(rows, ", ")
	for first := 0; first < len(pages); first += len(rows) {
		args := []any{tx.ownerID, s.lastSeq}
		for page := first; page < first+len(rows); page++ {
			args = append(args, page, pages[page])
		}
		if err := tx.exec(ctx, "add pages", insert, args...); err != nil {
			return err
		}
	}
	return nil
}
