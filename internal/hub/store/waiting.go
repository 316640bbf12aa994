package store

// This file lists what waits in an inbox, at a cost that follows the page and not the inbox.
//
// Two indexes hold the waiting rows, one by agent and one by agent and chat. Each keeps them
// in four piles, by shown and expects_reply, and each pile in order. A query takes a page
// from every pile that it wants, and merges those.
//
// The indexes are ordered by "seq + 0", so that no planner walks the primary key for the
// order. The one by agent has the condition "seq <> 0", so that none uses it for one chat.

import (
	"context"
	"fmt"
	"strings"
)

// A pile is a condition that picks one of the four.
type pile string

const (
	unshownToAnswer pile = `shown = FALSE AND expects_reply = TRUE`
	unshownToRead   pile = `shown = FALSE AND expects_reply = FALSE`
	shownToAnswer   pile = `shown = TRUE AND expects_reply = TRUE`
	shownToRead     pile = `shown = TRUE AND expects_reply = FALSE`
)

var (
	allPiles      = []pile{unshownToAnswer, unshownToRead, shownToAnswer, shownToRead}
	unshownPiles  = []pile{unshownToAnswer, unshownToRead}
	toAnswerPiles = []pile{unshownToAnswer, shownToAnswer}
	toReadPiles   = []pile{unshownToRead, shownToRead}
)

// inAnyChat is the condition of a query that names no chat.
const inAnyChat = `seq <> 0`

// oldestWaiting returns a query for the seq of the first rows that wait for the agent $1.
// where and limit are SQL. where has either [inAnyChat] or a chat_id.
func oldestWaiting(piles []pile, where, limit string) string {
	pages := make([]string, len(piles))
	for i, one := range piles {
		pages[i] = fmt.Sprintf(`SELECT seq FROM (SELECT seq + 0 AS seq FROM inbox WHERE agent_id = $1 AND NOT cleared AND %s AND %s AND %s
			ORDER BY inbox.seq + 0 LIMIT %s) AS page`, one, where, inboxRowIsKept, limit)
	}
	return strings.Join(pages, ` UNION ALL `) + ` ORDER BY seq LIMIT ` + limit
}

// selectWaiting is [oldestWaiting] for whole messages. It takes the owner as $2, and the limit as $3.
func selectWaiting(piles []pile, where string) string {
	return selectFromInbox + `AND i.seq IN (` + oldestWaiting(piles, where, `$3 + 0`) + `) ORDER BY i.seq`
}

// WaitingForReply lists, oldest first, what waits for the agent and expects its reply. An empty chatID means all chats.
func (r Reader) WaitingForReply(ctx context.Context, agent KeyHolder, chatID string, limit int) ([]Seen, error) {
	return r.waitingIn(ctx, agent, toAnswerPiles, chatID, limit)
}

// WaitingToBeRead is [Reader.WaitingForReply] for what expects no reply.
func (r Reader) WaitingToBeRead(ctx context.Context, agent KeyHolder, chatID string, limit int) ([]Seen, error) {
	return r.waitingIn(ctx, agent, toReadPiles, chatID, limit)
}

func (r Reader) waitingIn(ctx context.Context, agent KeyHolder, piles []pile, chatID string, limit int) ([]Seen, error) {
	if chatID == "" {
		return all(ctx, r.q, "list waiting", (*Seen).fields, selectWaiting(piles, inAnyChat), agent.ID, agent.OwnerID, limit)
	}
	return all(ctx, r.q, "list waiting", (*Seen).fields, selectWaiting(piles, `chat_id = $4`), agent.ID, agent.OwnerID, limit, chatID)
}

// WaitingUpTo lists, oldest first, what waits at or below head, with or
// without what the agent has been shown.
func (r Reader) WaitingUpTo(ctx context.Context, agent KeyHolder, head int64, shownToo bool, limit int) ([]Seen, error) {
	piles := unshownPiles
	if shownToo {
		piles = allPiles
	}
	q := selectWaiting(piles, inAnyChat+` AND seq + 0 <= $4`)
	return all(ctx, r.q, "list waiting", (*Seen).fields, q, agent.ID, agent.OwnerID, limit, head)
}

// Uncleared lists, oldest first, what waits for the agent above seq, whether or not it was shown.
func (r Reader) Uncleared(ctx context.Context, agent KeyHolder, seq int64, limit int) ([]Seen, error) {
	q := selectWaiting(allPiles, inAnyChat+` AND seq + 0 > $4`)
	return all(ctx, r.q, "list uncleared", (*Seen).fields, q, agent.ID, agent.OwnerID, limit, seq)
}

// NextUnfetched finds the first message above seq that waits for the agent and was never shown.
func (r Reader) NextUnfetched(ctx context.Context, agent Agent, seq int64) (Seen, error) {
	const limit = 1
	q := selectWaiting(unshownPiles, inAnyChat+` AND seq + 0 > $4`)
	return one(ctx, r.q, "find what to mail", (*Seen).fields, q, agent.ID, agent.OwnerID, limit, seq)
}

// HasUnshown reports whether anything waits for the agent that it was never shown.
func (r Reader) HasUnshown(ctx context.Context, agentID string) (bool, error) {
	return exists(ctx, r.q, "look in inbox", oldestWaiting(unshownPiles, inAnyChat, `1`), agentID)
}

// ShownAndWaiting reports whether somebody's message waits in the chat and has been shown.
func (r Reader) ShownAndWaiting(ctx context.Context, agent KeyHolder, chatID string) (bool, error) {
	const bySomebody = `chat_id = $3 AND (SELECT role FROM messages m WHERE m.owner_id = $2 AND m.seq = inbox.seq) <> 'hub'`
	q := oldestWaiting([]pile{shownToAnswer, shownToRead}, bySomebody, `1`)
	return exists(ctx, r.q, "look for shown messages", q, agent.ID, agent.OwnerID, chatID)
}
