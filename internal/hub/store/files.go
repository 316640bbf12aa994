package store

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
)

// This file finds and reads the files that are whole.

// ChunkBytes is the size of every chunk but a file's last. Stored files depend on it.
const ChunkBytes = 256 << 10

// Person is an owner, or one of their agents.
type Person struct {
	OwnerID string
	// AgentID is empty for the owner.
	AgentID string
}

// File is a file that is whole.
type File struct {
	attachment.File
	// Digest is the SHA-256 of its bytes, in hex.
	Digest string
}

func (f *File) fields() []any {
	return []any{&f.ID, &f.Name, &f.Type, &f.Size, &f.Width, &f.Height, &f.Digest}
}

// ReadableFile finds a file that reader has uploaded and not yet posted, or that is on a message
// which they can read. An agent gets an aside only as its author, or for one of its desk sessions.
func (r Reader) ReadableFile(ctx context.Context, reader Person, id string) (File, error) {
	const q = `SELECT f.id, f.name, f.type, f.size, f.width, f.height, f.digest FROM files f
		WHERE f.id = $1 AND f.owner_id = $2 AND (
			f.state = 'unposted' AND f.agent_id = $3
			OR EXISTS (SELECT 1 FROM message_files p JOIN ` + keptMessages + ` m ON m.id = p.message_id WHERE p.file_id = f.id AND (
				$3 = ''
				OR EXISTS (SELECT 1 FROM members WHERE chat_id = m.chat_id AND agent_id = $3)
					AND (NOT m.aside OR m.agent_id = $3 OR m.session <> ''))))`
	return one(ctx, r.q, "find file", (*File).fields, q, id, reader.OwnerID, reader.AgentID)
}

// Chunk reads one piece of a file that is not marked for removal. position counts from 0.
func (r Reader) Chunk(ctx context.Context, fileID string, position int64) ([]byte, error) {
	return one(ctx, r.q, "read chunk", func(data *[]byte) []any { return []any{data} },
		`SELECT data FROM file_chunks WHERE file_id = $1 AND position = $2 AND (SELECT state FROM files WHERE id = $1) <> 'removed'`, fileID, position)
}

// Thumbnail is a small copy of a picture.
type Thumbnail struct {
	Type string
	Data []byte
}

func (r Reader) Thumbnail(ctx context.Context, fileID string) (Thumbnail, error) {
	return one(ctx, r.q, "read thumbnail", func(t *Thumbnail) []any { return []any{&t.Type, &t.Data} },
		`SELECT type, data FROM thumbnails WHERE file_id = $1`, fileID)
}

// attachFiles records that a message carries its files.
func (tx *Tx) attachFiles(ctx context.Context, message Message) error {
	for _, file := range message.Files {
		if err := tx.exec(ctx, "attach file", `INSERT INTO message_files (message_id, file_id) VALUES ($1, $2)`, message.ID, file.ID); err != nil {
			return err
		}
		if err := tx.exec(ctx, "mark file as posted", `UPDATE files SET state = 'posted' WHERE id = $1`, file.ID); err != nil {
			return err
		}
	}
	return nil
}
