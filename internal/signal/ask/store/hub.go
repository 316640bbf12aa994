package store

// This file keeps which hub is attached to the account (ask_bridge), and when each of the hub's
// chats had traffic on Signal (ask_crossings). A crossing without a post is a message of the owner's.

import (
	"time"
)

// hubKept is how long the owner's messages are still queued for a hub whose bridge has stopped.
const hubKept = 14 * 24 * time.Hour

// HubLocation is a chat of a hub and, if it matters, a message in it. The field names are stored.
type HubLocation struct{ Chat, Message string }

// AttachHub records that the bridge of this owner of a hub is running. It returns
// the name under which hubs know the account, which is newName only the first time.
func (tx Tx) AttachHub(hubOwner, newName string) (string, error) {
	// What was said to one owner's agents must not reach another's.
	if err := tx.erase(`DELETE FROM ask_words WHERE EXISTS (SELECT 1 FROM ask_bridge WHERE owner <> $1)`, hubOwner); err != nil {
		return "", err
	}
	return value[string](tx.Reader, `INSERT INTO ask_bridge VALUES (1, $1, $2, $3) ON CONFLICT DO UPDATE SET owner = $2, seen = $3 RETURNING name`,
		newName, hubOwner, tx.Now())
}

// AttachedName returns the name that [Tx.AttachHub] gave, if it ever did.
func (r Reader) AttachedName() (string, error) {
	return value[string](r, `SELECT name FROM ask_bridge`)
}

// IsHubAttached reports whether a bridge has run recently enough for the owner's messages to be queued for it.
func (tx Tx) IsHubAttached() (bool, error) {
	return value[bool](tx.Reader, `SELECT 1 FROM ask_bridge WHERE seen > $1`, tx.Now()-hubKept.Milliseconds())
}

// HubLocationOfPost returns where the post with this timestamp came from, if it was relayed for a hub.
func (r Reader) HubLocationOfPost(chat string, sent int64) (HubLocation, error) {
	return first(r, func(l *HubLocation) []any { return []any{&l.Chat, &l.Message} },
		`SELECT hub_chat, hub_message FROM ask_crossings JOIN ask_posts p ON p.id = post WHERE chat = $1 AND ts = $2`, chat, sent)
}

// FollowsHubMessage reports whether an input edits or quotes a message that the owner wrote to a hub, or quotes one from a hub.
func (r Reader) FollowsHubMessage(chat string, firstSent, quotedSent int64) (bool, error) {
	return value[bool](r, `SELECT EXISTS (SELECT 1 FROM ask_seen WHERE chat = $1 AND ts IN ($2, $3) AND kind IN ($4, $5))
		OR EXISTS (SELECT 1 FROM ask_posts p JOIN ask_crossings ON post = p.id WHERE chat = $1 AND ts = $3 AND ts <> 0)`,
		chat, firstSent, quotedSent, seenMeantForHub, seenDeliveredToHub)
}

// HasHubTraffic reports whether a hub wrote to the owner, or the owner in chat to a hub, between two times.
func (r Reader) HasHubTraffic(chat string, from, to int64) (bool, error) {
	// The + makes SQLite use the index on at, and not read all of the chat's rows.
	return value[bool](r, `SELECT EXISTS (SELECT 1 FROM ask_crossings WHERE at BETWEEN $2 AND $3)
		OR EXISTS (SELECT 1 FROM ask_seen WHERE +chat = $1 AND kind = $4 AND at BETWEEN $2 AND $3)`, chat, from, to, seenMeantForHub)
}

// ActiveHubChats lists the hub's chats that had traffic on Signal between two times.
func (r Reader) ActiveHubChats(from, to int64) ([]string, error) {
	return all(r, oneColumn[string], `SELECT DISTINCT hub_chat FROM ask_crossings WHERE at BETWEEN $1 AND $2`, from, to)
}

// HasLocalPost reports whether an agent without a hub wrote in chat between two times.
func (r Reader) HasLocalPost(chat string, from, to int64) (bool, error) {
	return value[bool](r, `SELECT 1 FROM ask_posts WHERE began BETWEEN $1 AND $2 AND chat = $3
		AND session <> '' AND NOT `+isFromHub+` LIMIT 1`, from, to, chat)
}

// HasAgentPost reports whether any agent, local or of a hub, wrote in chat after one time and up to another.
func (r Reader) HasAgentPost(chat string, after, upTo int64) (bool, error) {
	return value[bool](r, `SELECT 1 FROM ask_posts WHERE began > $1 AND began <= $2 AND chat = $3
		AND (session <> '' OR `+isFromHub+`) LIMIT 1`, after, upTo, chat)
}

// IsLocalReply reports whether the message with this timestamp is among the replies of an agent without a hub.
func (r Reader) IsLocalReply(chat string, sent int64) (bool, error) {
	return value[bool](r, `SELECT 1 FROM ask_replies WHERE chat = $1 AND ts = $2 AND session <> '' LIMIT 1`, chat, sent)
}
