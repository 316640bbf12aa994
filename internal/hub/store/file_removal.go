package store

import "context"

// A file is removed in two steps. It is first marked, under its owner's lock, after which
// nothing can be added to it or post it. Its chunks then go, a few to a commit.

// MarkUnusedFiles marks the files that are on no message any more, those that were
// not posted by unpostedAt, and the uploads that have had no bytes since stalledAt.
// It spares those of a held mail.
func (tx *Tx) MarkUnusedFiles(ctx context.Context, unpostedAt, stalledAt int64) error {
	const q = `UPDATE files SET state = 'removed' WHERE owner_id = $1 AND (
		state = 'posted' AND NOT EXISTS (SELECT 1 FROM message_files WHERE file_id = files.id)
		OR state = 'unposted' AND written_at <= $2
			AND NOT EXISTS (SELECT 1 FROM held_mails h WHERE h.agent_id = files.agent_id AND h.files LIKE '%' || files.id || '%')
		OR state = 'arriving' AND written_at <= $3)`
	return tx.exec(ctx, "mark unused files", q, tx.ownerID, unpostedAt, stalledAt)
}

// AbandonFile marks an upload that did not become whole.
func (tx *Tx) AbandonFile(ctx context.Context, id string) error {
	return tx.exec(ctx, "abandon file", `UPDATE files SET state = 'removed' WHERE id = $1 AND state = 'arriving'`, id)
}

// MarkedFiles lists the ids of an owner's files that are still to be deleted.
func (r Reader) MarkedFiles(ctx context.Context, ownerID string) ([]string, error) {
	return all(ctx, r.q, "list marked files", scanString, `SELECT id FROM files WHERE owner_id = $1 AND state = 'removed'`, ownerID)
}

// DeleteSomeOfFile deletes a few chunks of a marked file, and the file itself once it has none.
func (tx *Tx) DeleteSomeOfFile(ctx context.Context, id string) (isGone bool, err error) {
	const chunksAtOnce = 4
	const q = `DELETE FROM file_chunks WHERE file_id = $1 AND position IN
		(SELECT position FROM file_chunks WHERE file_id = $1 LIMIT $2 + 0) RETURNING 1`
	deleted, err := all(ctx, tx.db, "delete chunks", scanInt, q, id, chunksAtOnce)
	if err != nil {
		return false, err
	}
	if len(deleted) == chunksAtOnce {
		return false, nil
	}
	return true, tx.exec(ctx, "delete file", `DELETE FROM files WHERE id = $1`, id)
}
