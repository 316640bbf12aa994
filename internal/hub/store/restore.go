package store

import (
	"context"
	"crypto/rand"
	"time"
)

// restore makes a backup safe to use as a hub, and returns its new provenance.
//
// The hub went on after the backup was taken, and those changes are lost. So its
// sequence numbers must not be used again, its approvals may have been acted on,
// and its secrets may have been revoked. If the record cannot say which were,
// all of them are turned off.
func (loc dbLocation) restore(ctx context.Context, tx *Tx, prov provenance) (provenance, error) {
	covered, err := loc.recordCovers(ctx, tx.Reader, prov)
	if err != nil {
		return prov, err
	}
	owners, err := tx.Owners(ctx)
	if err != nil {
		return prov, err
	}
	for _, owner := range owners {
		err := tx.AsOwner(ctx, owner.ID, func(tx *Tx) error {
			return tx.jumpSequence(ctx, loc.ownRecord.HighestHead(owner.ID))
		})
		if err != nil {
			return prov, err
		}
	}
	if err := tx.voidApprovals(ctx); err != nil {
		return prov, err
	}
	if err := tx.endOAuth(ctx); err != nil {
		return prov, err
	}

	next := provenance{timeline: rand.Text(), locationIDs: prov.locationIDs}
	if covered {
		next.recordID = prov.recordID
		return next, nil
	}
	return next, tx.turnSecretsOff(ctx)
}

// jumpSequence moves the owner's sequence past every number that the hub can have
// drawn since the backup. So no old cursor lies ahead of a new message, and no
// wake call or mail gets the id of an earlier one. highestKnown is from the
// record. Without one the clock serves, since no hub draws a number every microsecond.
func (tx *Tx) jumpSequence(ctx context.Context, highestKnown int64) error {
	// The record does not wait for the disk, so it may be somewhat behind.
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
		// The saved counts may include those rows, so each inbox is counted afresh.
		`UPDATE members SET counted_seq = 0, counted_waiting = 0`,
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
