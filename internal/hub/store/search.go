package store

// A search scans an owner's messages from the newest. The database narrows them
// down with LIKE, and [search.Query.Matches] decides. LIKE alone would not do:
// the column folded keeps a message's spacing, which a phrase must ignore.

import (
	"context"
	"fmt"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/db/sqlite"
	"github.com/wigwag-mcp/wigwag/internal/search"
)

const (
	// maxLikeTerms narrow a search enough. More would only make the statement longer.
	maxLikeTerms = 16
	// candidateBatch is how many messages are read at a time, after the first page of them had too few matches.
	candidateBatch = 500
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
func (r Reader) SearchMessages(ctx context.Context, ownerID string, s Search) ([]Message, error) {
	return findMatches(s, func(batch Search) ([]Message, error) {
		conditions, args := batch.candidateConditions(ownerID)
		return all(sqlite.MayBeSlow(ctx), r.q, "search", (*Message).fields, selectMessages+`WHERE m.owner_id = $1`+conditions, args...)
	})
}

// SearchJoined searches the chats that the agent is in, newest first.
func (r Reader) SearchJoined(ctx context.Context, agent KeyHolder, s Search) ([]Seen, error) {
	const joined = selectFromHistory + `WHERE m.owner_id = $2 AND EXISTS (SELECT 1 FROM members WHERE chat_id = m.chat_id AND agent_id = $1)` + notPrivate
	return findMatches(s, func(batch Search) ([]Seen, error) {
		conditions, args := batch.candidateConditions(agent.ID, agent.OwnerID)
		return all(sqlite.MayBeSlow(ctx), r.q, "search", (*Seen).fields, joined+conditions, args...)
	})
}

// candidate is a [Message], or a row that embeds one.
type candidate interface{ message() Message }

func (m Message) message() Message { return m }

// findMatches reads batches of candidates until s.Limit of them have matched, or none are left.
func findMatches[Row candidate](s Search, readCandidates func(batch Search) ([]Row, error)) ([]Row, error) {
	var matches []Row
	for batch := s; ; batch.Limit = candidateBatch {
		candidates, err := readCandidates(batch)
		if err != nil {
			return nil, err
		}
		for _, row := range candidates {
			message := row.message()
			if s.Query.Matches(search.Fold(message.searched())) {
				matches = append(matches, row)
			}
			if len(matches) == s.Limit {
				return matches, nil
			}
			batch.Below = message.Seq
		}
		if len(candidates) < batch.Limit {
			return matches, nil
		}
	}
}

// candidateConditions continues a WHERE clause whose arguments so far are args,
// and ends the statement. It returns the SQL, and all the arguments.
func (s Search) candidateConditions(args ...any) (string, []any) {
	var sql strings.Builder
	add := func(format string, arg any) {
		args = append(args, arg)
		fmt.Fprintf(&sql, format, len(args))
	}
	if s.ChatID != "" {
		add(` AND m.chat_id = $%d`, s.ChatID)
	}
	if s.Below != 0 {
		add(` AND m.seq < $%d`, s.Below)
	}
	terms := s.Query.Terms()
	for _, term := range terms[:min(len(terms), maxLikeTerms)] {
		add(` AND m.folded LIKE $%d ESCAPE '\'`, "%"+termAsPattern.Replace(term)+"%")
	}
	add(` ORDER BY m.seq DESC LIMIT $%d + 0`, s.Limit)
	return sql.String(), args
}

// termAsPattern escapes the wildcards of LIKE, and lets anything stand between the words of a phrase.
var termAsPattern = strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`, ` `, `%`)
