package store

import (
	"context"
	"crypto/rand"
	"time"
)

// restore makes a hub of a backup, whose future has already happened once
// and is lost. It returns the new hub's lineage.
func (at site) restore(ctx context.Context, tx *Tx, l lineage) (lineage, error) {
	covered, err := at.recordCovers(ctx, tx.Reader, l)
	if err != nil {
		return l, err
	}
	owners, err := tx.Owners(ctx)
	if err != nil {
		return l, err
	}
	for _, owner := range owners {
		err := tx.AsOwner(ctx, owner.ID, func(tx *Tx) error {
			return tx.jumpSequence(ctx, at.own.HighestHead(owner.ID))
		})
		if err != nil {
			return l, err
		}
	}
	if err := tx.voidApprovals(ctx); err != nil {
		return l, err
	}

	next := lineage{timeline: rand.Text(), places: l.places}
	if covered {
		next.recordID = l.recordID
		return next, nil
	}
	return next, tx.turnSecretsOff(ctx)
}

// jumpSequence moves the owner's sequence past every number that the lost future
// can have drawn. So no old cursor lies ahead of a new message, and no wake call
// or mail gets the id of an earlier one. The clock serves where there is no record:
// no hub draws a number every microsecond.
func (tx *Tx) jumpSequence(ctx context.Context, highestKnown int64) error {
	// The margin covers a head that lags.
	const margin = 1_000_000
	from := tx.seq
	tx.seq = max(time.Now().UnixMicro(), from+margin, highestKnown+margin)
	return tx.exec(ctx, "jump sequence", `UPDATE owners SET jumped_from = $2, jumped_to = $3 WHERE id = $1`, tx.ownerID, from, tx.seq)
}

// voidApprovals keeps any request in the backup from leading to an action,
// since it may have done so already. The owner still sees what they approved.
func (tx *Tx) voidApprovals(ctx context.Context) error {
	for _, statement := range []string{
		`UPDATE requests SET restored = TRUE WHERE status = 'approved'`,
		// In a group, the other members have the owner's answer in their inboxes too.
		`DELETE FROM inbox WHERE (chat_id, seq) IN (SELECT chat_id, outcome_seq FROM requests WHERE restored)`,
		// One wake call stands for all that waits, so it stays if something else does.
		`DELETE FROM deliveries WHERE kind = 'wake'
			AND (owner_id, seq) IN (SELECT owner_id, outcome_seq FROM requests WHERE restored)
			AND NOT EXISTS (SELECT 1 FROM inbox i WHERE i.agent_id = target_id AND NOT i.cleared AND NOT i.shown)`,
	} {
		if err := tx.exec(ctx, "void approvals", statement); err != nil {
			return err
		}
	}
	// An overdue request takes no answer, and the hub tells its asker that it has expired.
	tx.Announce(TopicExpiry)
	const expire = `UPDATE requests SET expires_at = CASE WHEN created_at < $1 THEN created_at ELSE $1 END WHERE status = 'pending'`
	return tx.exec(ctx, "expire requests", expire, time.Now().UnixMilli())
}
