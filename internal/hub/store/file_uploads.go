package store

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/db/sqlite"
)

// This file writes a file, a chunk to a commit, so that no other write waits long.
// Nobody can read or post it before [Tx.FinishFile].

// Storage is what files take, in bytes.
type Storage struct {
	// OfOwner includes what all their agents have uploaded.
	OfOwner, OfUploader int64
	// Arriving counts the uploader's files that are not yet whole.
	Arriving int
}

// Storage leaves out the uploads that have had no bytes since stalledAt.
func (r Reader) Storage(ctx context.Context, uploader Person, stalledAt int64) (Storage, error) {
	const q = `SELECT CAST(coalesce(sum(size), 0) AS BIGINT), CAST(coalesce(sum(size) FILTER (WHERE agent_id = $2), 0) AS BIGINT),
			count(*) FILTER (WHERE agent_id = $2 AND state = 'arriving')
		FROM files WHERE owner_id = $1 AND (state IN ('unposted', 'posted') OR state = 'arriving' AND written_at > $3)`
	fields := func(s *Storage) []any { return []any{&s.OfOwner, &s.OfUploader, &s.Arriving} }
	return one(ctx, r.q, "add up storage", fields, q, uploader.OwnerID, uploader.AgentID, stalledAt)
}

// BeginFile adds a file that is about to arrive, and sets its Size aside.
func (tx *Tx) BeginFile(ctx context.Context, uploader Person, file File, now int64) error {
	if err := tx.engine.checkRoom(ctx, tx.db, file.Size); err != nil {
		return err
	}
	const q = `INSERT INTO files (id, owner_id, agent_id, state, written_at, process, name, size) VALUES ($1, $2, $3, 'arriving', $4, $5, $6, $7)`
	return tx.exec(ctx, "begin file", q, file.ID, uploader.OwnerID, uploader.AgentID, now, tx.engine.processKey(), file.Name, file.Size)
}

// AddChunk fails with [ErrNotFound] if the file was given up meanwhile. It
// takes no owner's lock, and leaves the wait for the disk to [Tx.FinishFile].
func (s *Store) AddChunk(ctx context.Context, fileID string, position int64, data []byte, now int64) error {
	sizeSoFar := position*ChunkBytes + int64(len(data))
	return s.write(ctx, sqlite.Relaxed, func(tx *Tx) error {
		if err := tx.engine.checkRoom(ctx, tx.db, int64(len(data))); err != nil {
			return err
		}
		const touch = `UPDATE files SET written_at = $2, size = CASE WHEN size < $3 THEN $3 ELSE size END
			WHERE id = $1 AND state = 'arriving' RETURNING 1`
		if _, err := one(ctx, tx.db, "continue file", scanInt, touch, fileID, now, sizeSoFar); err != nil {
			return err
		}
		return tx.exec(ctx, "add chunk", `INSERT INTO file_chunks (file_id, position, data) VALUES ($1, $2, $3)`, fileID, position, data)
	})
}

// FinishFile makes a file readable. It fails with [ErrNotFound] if the file was given
// up, or lacks a chunk, as it may after a crash of PostgreSQL. thumbnail may be empty.
func (tx *Tx) FinishFile(ctx context.Context, file File, thumbnail Thumbnail, now int64) error {
	const q = `UPDATE files SET state = 'unposted', written_at = $2, type = $3, size = $4, width = $5, height = $6, digest = $7, name = $9
		WHERE id = $1 AND state = 'arriving' AND (SELECT count(*) FROM file_chunks WHERE file_id = $1) = $8 RETURNING 1`
	chunks := (file.Size + ChunkBytes - 1) / ChunkBytes
	if _, err := one(ctx, tx.db, "finish file", scanInt, q, file.ID, now, file.Type, file.Size, file.Width, file.Height, file.Digest, chunks, file.Name); err != nil {
		return err
	}
	if len(thumbnail.Data) == 0 {
		return nil
	}
	return tx.exec(ctx, "add thumbnail", `INSERT INTO thumbnails (file_id, type, data) VALUES ($1, $2, $3)`, file.ID, thumbnail.Type, thumbnail.Data)
}
