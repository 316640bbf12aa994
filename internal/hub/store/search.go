package store

// A search goes back through an owner's messages from the newest, in steps that
// each take a few milliseconds. A step finds candidates: by a scan where the
// index has not got to yet, and otherwise by their keys. Then the candidates are
// read, if the searcher may see them, and [search.Query.Matches] decides.

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/search"
)

// Search selects the messages that match a query.
type Search struct {
	Query search.Query
	// ChatID, unless empty, is the only chat to look in.
	ChatID string
	// Below, unless 0, is the seq before which to look.
	Below int64
	Limit int
}

// SearchMessages searches an owner's chats, newest first.
func (s *Store) SearchMessages(ctx context.Context, ownerID string, wanted Search) ([]Message, error) {
	// The index has a deleted chat's messages until they are erased. Only then is it worth naming the other chats.
	// At any other time this lists none, which means all.
	const besideDeleted = `SELECT id FROM ` + keptChats + ` c WHERE owner_id = $1 AND EXISTS (SELECT 1 FROM chats WHERE owner_id = $1 AND deleted)`
	chatIDs, err := s.chatsToSearch(ctx, wanted, besideDeleted, ownerID)
	if err != nil {
		return nil, err
	}
	finder := s.newFinder(ownerID, chatIDs, wanted)
	return findMatches(ctx, finder, wanted, func(seqs []int64) ([]Message, error) {
		condition, args := hasSeqAmong(seqs, ownerID)
		return all(ctx, s.q, "search", (*Message).fields, selectMessages+`WHERE m.owner_id = $1`+condition, args...)
	})
}

// SearchJoined searches the chats that the agent is in, newest first.
func (s *Store) SearchJoined(ctx context.Context, agent KeyHolder, wanted Search) ([]Seen, error) {
	chatIDs, err := s.chatsToSearch(ctx, wanted, `SELECT chat_id FROM members WHERE agent_id = $1`, agent.ID)
	if err != nil {
		return nil, err
	}
	if len(chatIDs) == 0 {
		return nil, nil
	}
	finder := s.newFinder(agent.OwnerID, chatIDs, wanted)
	const joined = selectFromHistory + `WHERE m.owner_id = $2 AND EXISTS (SELECT 1 FROM members WHERE chat_id = m.chat_id AND agent_id = $1)` + notPrivate
	return findMatches(ctx, finder, wanted, func(seqs []int64) ([]Seen, error) {
		condition, args := hasSeqAmong(seqs, agent.ID, agent.OwnerID)
		return all(ctx, s.q, "search", (*Seen).fields, joined+condition, args...)
	})
}

// chatsToSearch returns the chat that the search names, or else those that a query lists for the searcher.
func (r Reader) chatsToSearch(ctx context.Context, wanted Search, query, searcherID string) ([]string, error) {
	if wanted.ChatID != "" {
		return []string{wanted.ChatID}, nil
	}
	return all(ctx, r.q, "list the chats to search", scanString, query, searcherID)
}

// candidate is a [Message], or a row that embeds one.
type candidate interface{ message() Message }

func (m Message) message() Message { return m }

// candidateBatch is how many candidates are read at a time.
const candidateBatch = 32

// findMatches reads candidates until wanted.Limit of them have matched, or none are left.
func findMatches[Row candidate](ctx context.Context, finder *candidateFinder, wanted Search, read func(seqs []int64) ([]Row, error)) ([]Row, error) {
	var matches []Row
	for !finder.isDone() && len(matches) < wanted.Limit {
		err := finder.store.searchTurns.take(ctx, func() error {
			seqs, err := finder.next(ctx, candidateBatch)
			if err != nil {
				return err
			}
			if len(seqs) == 0 {
				return nil
			}
			rows, err := read(seqs)
			if err != nil {
				return err
			}
			matches = append(matches, slices.DeleteFunc(rows, func(row Row) bool { return !wanted.matches(row.message()) })...)
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return matches[:min(len(matches), wanted.Limit)], nil
}

func (s Search) matches(message Message) bool {
	if s.ChatID != "" && message.ChatID != s.ChatID {
		return false
	}
	return s.Query.Matches(search.Fold(message.searched()))
}

// hasSeqAmong continues a WHERE clause whose arguments so far are args, and ends the
// statement. It returns the SQL, which is the same for any number of seqs, and all the arguments.
func hasSeqAmong(seqs []int64, args ...any) (string, []any) {
	placeholders := make([]string, candidateBatch)
	for i := range placeholders {
		args = append(args, seqs[min(i, len(seqs)-1)])
		placeholders[i] = fmt.Sprintf("$%d", len(args))
	}
	return ` AND m.seq IN (` + strings.Join(placeholders, ", ") + `) ORDER BY m.seq DESC`, args
}

// turns lets only so many steps of searches run at once, in the order in which they came.
type turns chan struct{}

// newSearchTurns leaves half of the processors, and of SQLite's connections, to everybody else.
func newSearchTurns() turns {
	if runtime.GOMAXPROCS(0) < 4 {
		return make(turns, 1)
	}
	return make(turns, 2)
}

func (t turns) take(ctx context.Context, step func() error) error {
	select {
	case t <- struct{}{}:
		defer func() { <-t }()
		return step()
	case <-ctx.Done():
		return ctx.Err()
	}
}
