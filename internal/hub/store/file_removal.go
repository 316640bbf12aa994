package store

import "context"

// A file is removed in two steps. It is first marked, under its owner's lock, after which
// nothing can be added to it or post it. Its chunks then go, a few to a commit.

// FileCutoffs say which files have waited too long: those that were not posted
// by UnpostedAt, and the uploads that have had no bytes since StalledAt.
type FileCutoffs struct{ UnpostedAt, StalledAt int64 }

// isUnusedFile takes the owner as $1, and the cutoffs as $2 and $3. It spares the files of a held mail.
const isUnusedFile = `owner_id = $1 AND (
	state = 'posted' AND NOT ` + isOnKeptMessage + `
	OR state = 'unposted' AND written_at <= $2
		AND NOT EXISTS (SELECT 1 FROM held_mails h WHERE h.agent_id = files.agent_id AND h.files LIKE '%' || files.id || '%')
	OR state = 'arriving' AND written_at <= $3)`

// UnusedFiles lists the ids of the files that are on no message any more, or have waited too long.
// It reads all of the owner's files, and so is not for use under their lock.
func (r Reader) UnusedFiles(ctx context.Context, ownerID string, cutoffs FileCutoffs) ([]string, error) {
	return all(ctx, r.q, "list unused files", scanString, `SELECT id FROM files WHERE `+isUnusedFile, ownerID, cutoffs.UnpostedAt, cutoffs.StalledAt)
}

// MarkIfUnused marks those of the files that [Reader.UnusedFiles] would still list.
func (tx *Tx) MarkIfUnused(ctx context.Context, ids []string, cutoffs FileCutoffs) error {
	tx.Announce(TopicErasure)
	for _, id := range ids {
		err := tx.exec(ctx, "mark unused file", `UPDATE files SET state = 'removed' WHERE id = $4 AND `+isUnusedFile,
			tx.ownerID, cutoffs.UnpostedAt, cutoffs.StalledAt, id)
		if err != nil {
			return err
		}
	}
	return nil
}

// AbandonFile marks an upload that did not become whole.
func (tx *Tx) AbandonFile(ctx context.Context, id string) error {
	return tx.exec(ctx, "abandon file", `UPDATE files SET state = 'removed' WHERE id = $1 AND state = 'arriving'`, id)
}

// EraseSomeOfFile erases a few chunks of a marked file, and the file itself once it has none.
func (tx *Tx) EraseSomeOfFile(ctx context.Context, id string) (isGone bool, err error) {
	const chunksAtOnce = 4
	isMarked, err := exists(ctx, tx.db, "find marked file", `SELECT 1 FROM files WHERE id = $1 AND state = 'removed'`, id)
	if err != nil {
		return false, err
	}
	if !isMarked {
		return true, nil
	}
	mayHaveMore, err := tx.eraseDependents(ctx, id,
		dependents{table: "file_chunks", parent: "file_id", order: "position", key: "file_id, position", atOnce: chunksAtOnce},
		dependents{table: "message_files", parent: "file_id", order: "file_id", key: "message_id, file_id", atOnce: shortRowsAtOnce})
	if err != nil {
		return false, err
	}
	if mayHaveMore {
		return false, nil
	}
	return true, tx.exec(ctx, "erase file", `DELETE FROM files WHERE id = $1`, id)
}
