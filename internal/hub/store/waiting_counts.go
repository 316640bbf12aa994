package store

// This file counts what waits in an inbox, at a cost that does not follow its size.
//
// A count that finds many rows saves their number in the agent's rows of members, with the
// seq up to which it holds. Later counts read only the rows above that seq. So a post has no
// counter to keep, but whatever ends a row's wait must go through [Tx.endWaits].

import (
	"context"
	"strconv"
)

const (
	// maxUncounted is how many rows a count reads before it saves them instead.
	maxUncounted = 200
	// countedPerCommit keeps the first count of a large inbox from holding up other writes.
	countedPerCommit = 2000
)

const (
	// countedSeq is how far the inbox of the agent $1 is counted. That also holds for a chat
	// that it joined since, whose counted_seq is still 0: all that waits there has a higher seq.
	countedSeq = `(SELECT max(counted_seq) FROM members WHERE agent_id = $1)`
	// countedSeqInChat is that for the chat $2. SQLite would not look up a bare column's value in an index of "seq + 0".
	countedSeqInChat = `(SELECT counted_seq + 0 FROM members WHERE agent_id = $1 AND chat_id = $2)`
)

// Both counts select what was saved, how many rows wait above that, and the inbox's head.
var (
	countInAnyChat = `SELECT (SELECT coalesce(sum(counted_waiting), 0) FROM members WHERE agent_id = $1), count(*), ` + inboxHead + `
		FROM (` + oldestWaiting(allPiles, inAnyChat+` AND seq + 0 > `+countedSeq, strconv.Itoa(maxUncounted)) + `) AS uncounted`
	countInChat = `SELECT coalesce((SELECT counted_waiting FROM members WHERE agent_id = $1 AND chat_id = $2), 0), count(*), 0
		FROM (` + oldestWaiting(allPiles, `chat_id = $2 AND seq + 0 > `+countedSeqInChat, strconv.Itoa(maxUncounted)) + `) AS uncounted`
)

// CountWaiting counts the messages that wait for the agent, in all its chats.
func (s *Store) CountWaiting(ctx context.Context, agent KeyHolder) (Tally, error) {
	return s.countWaiting(ctx, agent, countInAnyChat, agent.ID)
}

// CountWaitingIn counts the messages that wait for the agent in one chat.
func (s *Store) CountWaitingIn(ctx context.Context, agent KeyHolder, chatID string) (int, error) {
	tally, err := s.countWaiting(ctx, agent, countInChat, agent.ID, chatID)
	return tally.Count, err
}

func (s *Store) countWaiting(ctx context.Context, agent KeyHolder, query string, args ...any) (Tally, error) {
	type counts struct {
		saved, uncounted int
		head             int64
	}
	for {
		found, err := one(ctx, s.q, "count waiting", func(c *counts) []any { return []any{&c.saved, &c.uncounted, &c.head} }, query, args...)
		if err != nil {
			return Tally{}, err
		}
		if found.uncounted < maxUncounted {
			return Tally{Count: found.saved + found.uncounted, Head: found.head}, nil
		}
		err = s.UpdateUnsynced(ctx, agent.OwnerID, func(tx *Tx) error { return tx.extendCounts(ctx, agent.ID) })
		if err != nil {
			return Tally{}, err
		}
	}
}

// extendCounts adds the oldest of an agent's uncounted rows to its saved counts.
func (tx *Tx) extendCounts(ctx context.Context, agentID string) error {
	type chatCount struct {
		chatID         string
		count, lastSeq int64
	}
	uncounted := oldestWaiting(allPiles, inAnyChat+` AND seq + 0 > `+countedSeq, strconv.Itoa(countedPerCommit))
	q := `SELECT (SELECT chat_id FROM inbox WHERE agent_id = $1 AND seq = uncounted.seq) AS chat, count(*), max(seq)
		FROM (` + uncounted + `) AS uncounted GROUP BY chat`
	chats, err := all(ctx, tx.db, "count waiting by chat", func(c *chatCount) []any { return []any{&c.chatID, &c.count, &c.lastSeq} }, q, agentID)
	if err != nil {
		return err
	}
	upTo, err := one(ctx, tx.db, "read counted seq", scanInt, `SELECT coalesce(`+countedSeq+`, 0)`, agentID)
	if err != nil {
		return err
	}
	for _, chat := range chats {
		upTo = max(upTo, chat.lastSeq)
		if err := tx.addToCount(ctx, membership{agentID: agentID, chatID: chat.chatID}, chat.count); err != nil {
			return err
		}
	}
	return tx.exec(ctx, "save counted seq", `UPDATE members SET counted_seq = $2 WHERE agent_id = $1`, agentID, upTo)
}

// membership names a row of members.
type membership struct{ agentID, chatID string }

func (tx *Tx) addToCount(ctx context.Context, member membership, count int64) error {
	return tx.exec(ctx, "save count", `UPDATE members SET counted_waiting = counted_waiting + $3 WHERE agent_id = $1 AND chat_id = $2`,
		member.agentID, member.chatID, count)
}

// endWaits runs a statement that clears or deletes waiting inbox rows, and takes
// them out of the saved counts. It returns the seq of each.
func (tx *Tx) endWaits(ctx context.Context, what, statement string, args ...any) ([]int64, error) {
	type endedWait struct {
		membership
		seq        int64
		wasCounted bool
	}
	const returning = ` RETURNING agent_id, chat_id, seq,
		EXISTS (SELECT 1 FROM members b WHERE b.agent_id = inbox.agent_id AND b.chat_id = inbox.chat_id AND b.counted_seq >= inbox.seq)
		AND ` + inboxRowIsKept
	fields := func(e *endedWait) []any { return []any{&e.agentID, &e.chatID, &e.seq, &e.wasCounted} }
	ended, err := all(ctx, tx.db, what, fields, statement+returning, args...)
	if err != nil {
		return nil, err
	}
	var seqs []int64
	counted := map[membership]int64{}
	for _, row := range ended {
		seqs = append(seqs, row.seq)
		if row.wasCounted {
			counted[row.membership]++
		}
	}
	for member, count := range counted {
		if err := tx.addToCount(ctx, member, -count); err != nil {
			return nil, err
		}
	}
	return seqs, nil
}

// deleteFromInboxes deletes the inbox rows that meet a condition, whether or not they wait.
func (tx *Tx) deleteFromInboxes(ctx context.Context, condition string, args ...any) error {
	// "cleared = FALSE" is not the condition of the waiting rows' indexes, so SQLite keeps to the primary key.
	if _, err := tx.endWaits(ctx, "delete from inboxes", `DELETE FROM inbox WHERE cleared = FALSE AND `+condition, args...); err != nil {
		return err
	}
	return tx.exec(ctx, "delete from inboxes", `DELETE FROM inbox WHERE `+condition, args...)
}
