package ask

import (
	"cmp"
	"slices"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

const (
	phoneDevice = 1
	// backlogAfter is how long a message may wait on Signal's server and still count as live.
	backlogAfter = 3 * time.Second
	// awaitSend is how long a reply waits to learn what it points at.
	awaitSend = sendTimeout + 5*time.Second
)

// heard is an arrival, with when it reached Signal's server by our clock.
type heard struct {
	mirror.Arrival
	At int64
	// awaited is set once it has waited for a send in vain.
	awaited bool
}

// Hear settles what a live batch settles, and gathers a backlog. It is part of [mirror.Hook].
func (c *Settler) OnIngest(tx mirror.Tx, arrivals []mirror.Arrival) error {
	var batch []heard
	var late bool
	watched := map[string]bool{}
	for _, a := range arrivals {
		if _, ok := watched[a.Chat]; !ok {
			if err := c.recognise(tx, a.From); err != nil {
				return err
			}
			chat, err := c.chat(tx, a.Chat)
			if err != nil {
				return err
			}
			watched[a.Chat] = chat.known || chat.owner
		}
		c.queueAt.Store(max(c.queueAt.Load(), a.ServerReceived))
		var waited int64
		if a.ServerReceived > 0 {
			waited = max(0, a.ServerDelivered-a.ServerReceived)
		}
		// A backlog of any chat says that more may follow.
		if waited > backlogAfter.Milliseconds() {
			late = true
			c.backlogAt.Store(tx.Now())
		}
		if watched[a.Chat] {
			batch = append(batch, heard{Arrival: a, At: tx.Now() - waited})
		}
	}
	gathering, err := value[bool](tx.Context(), tx, `SELECT 1 FROM ask_waiting WHERE awaits = 0 LIMIT 1`)
	if err != nil || len(batch) == 0 {
		return err
	}
	if err := pullBack(tx); err != nil {
		return err
	}
	if !late && !gathering {
		return c.applyAll(tx, batch)
	}
	for _, h := range batch {
		if err := h.wait(tx, 0); err != nil {
			return err
		}
	}
	return nil
}

func (h heard) wait(tx mirror.Tx, awaits int64) error {
	return tx.Exec(`INSERT INTO ask_waiting (chat, awaits, at, arrival) VALUES ($1, $2, $3, $4)`, h.Chat, awaits, tx.Now(), jsonOf(h))
}

// recognise learns the uuid of somebody whom we know by number alone, even where the mirror keeps no chats.
func (c *Settler) recognise(tx mirror.Tx, from mirror.Address) error {
	unplaced, err := value[bool](tx.Context(), tx, `SELECT EXISTS (SELECT 1 FROM ask_chats WHERE chat = $1)
		OR $1 = $2 AND NOT EXISTS (SELECT 1 FROM aliases WHERE alias = $1 AND person <> $1)`, from.Number, c.options.owner())
	if err != nil || !unplaced {
		return err
	}
	return tx.Learn(from)
}

func (c *Settler) chat(tx mirror.Tx, id string) (chatState, error) {
	chat, err := readChat(tx.Context(), tx, id)
	if err != nil || chat.owner {
		return chat, err
	}
	owner, err := chatOf(tx.Context(), tx, c.options.owner())
	chat.owner = id == owner
	return chat, err
}

// doneWaiting selects the replies whose send has been recorded, or that have waited since $1.
const doneWaiting = `awaits <> 0 AND (at <= $1 OR EXISTS (SELECT 1 FROM ask_posts p WHERE p.chat = ask_waiting.chat AND ts = awaits))`

// applyAll applies a batch in the sender's order, along with all that is done waiting.
func (c *Settler) applyAll(tx mirror.Tx, batch []heard) error {
	const where = ` FROM ask_waiting WHERE awaits = 0 OR ` + doneWaiting
	since := tx.Now() - awaitSend.Milliseconds()
	waited, err := all(tx.Context(), tx, func(h *heard) []any { return []any{jsonColumn{h}, &h.awaited} }, `SELECT arrival, awaits <> 0`+where+` ORDER BY id`, since)
	if err != nil {
		return err
	}
	// An edit or delete leaves its own note for the scrub, so only a chat that the mirror does not keep needs one here.
	remove := tx.Exec
	if c.options.Dedicated {
		remove = tx.Erase
	}
	if err := remove(`DELETE`+where, since); err != nil {
		return err
	}
	batch = append(waited, batch...)
	slices.SortStableFunc(batch, func(a, b heard) int { return cmp.Compare(a.Sent, b.Sent) })
	var ours []int
	for i, h := range batch {
		if c.options.WigwagDevices != nil && (i == 0 || h.Author != batch[i-1].Author) {
			ours = c.options.WigwagDevices(h.Author)
		}
		if err := c.apply(tx, h, slices.Contains(ours, h.Device)); err != nil {
			return err
		}
	}
	return nil
}

func (c *Settler) apply(tx mirror.Tx, h heard, byWigwag bool) (err error) {
	ctx := tx.Context()
	if seen, err := value[bool](ctx, tx, `SELECT 1 FROM ask_seen WHERE chat = $1 AND ts = $2 AND (kind = $3 AND device = $4 OR kind = 'overtaken' AND $3 = 'message')`,
		h.Chat, h.Sent, h.Kind, h.Device); err != nil || seen {
		return err
	}
	s := scene{noteToSelf: h.Chat == tx.Self()}
	if s.chatState, err = c.chat(tx, h.Chat); err != nil {
		return err
	}
	s.shared = s.noteToSelf || !c.options.Dedicated
	s.crowded = s.foreignAt != 0 && tx.Now() < s.foreignAt+crowdedFor.Milliseconds()

	// In Note to Self, the owner's apps sync, and only another signal-cli sends to us.
	if byWigwag || h.Author != h.Chat || s.noteToSelf != h.Synced || isOurs(h.Content.Text) {
		return passOver(tx, h)
	}
	unplaced, err := s.placeAim(tx, h.Arrival)
	if err != nil {
		return err
	}
	var unsure bool
	if unplaced {
		// Only a copy whose timestamp we never learned can be what it points at.
		began, err := value[int64](ctx, tx, `SELECT began FROM ask_posts WHERE chat = $1 AND ts = 0
			AND (began > $2 OR request IN (SELECT id FROM ask_requests WHERE status = 'pending')) ORDER BY id DESC LIMIT 1`, h.Chat, tx.Now()-awaitSend.Milliseconds())
		if target, _ := pointedAt(h.Arrival); err != nil {
			return err
		} else if began > tx.Now()-awaitSend.Milliseconds() && !h.awaited && target.Sent > 0 {
			return h.wait(tx, target.Sent)
		}
		unsure = began != 0
	}
	if err := markSeen(tx, h.Chat, h.Sent, string(h.Kind), h.Device); err != nil {
		return err
	}
	return c.rule(tx, h, s, unsure)
}

func markSeen(tx mirror.Tx, chat string, sent int64, kind string, device int) error {
	return tx.Exec(`INSERT INTO ask_seen VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING`, chat, sent, kind, device, tx.Now())
}

// passOver is for what is no reply. It may still be the chat's latest message, or another wigwag's request.
func passOver(tx mirror.Tx, h heard) error {
	if h.Kind != mirror.Posted {
		return nil
	}
	var askedAt int64
	if headerForm().MatchString(h.Content.Text) {
		askedAt = h.At
	}
	if err := markSeen(tx, h.Chat, h.Sent, string(h.Kind), h.Device); err != nil {
		return err
	}
	return tx.Exec(`INSERT INTO ask_chats (chat, foreign_at) VALUES ($1, $2) ON CONFLICT DO UPDATE SET latest = '', foreign_at = max(foreign_at, $2)`, h.Chat, askedAt)
}
