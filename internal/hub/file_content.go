package hub

import (
	"context"
	"io"

	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// FileContent is a file with its bytes.
type FileContent struct {
	attachment.File
	// Digest is the SHA-256 of the bytes, in hex.
	Digest string
	// Bytes reads from the database, a chunk at a time, for one goroutine. It needs no closing.
	// It fails once the context that opened it has ended, or the file was removed.
	Bytes *io.SectionReader
}

func (h *Hub) contentOf(ctx context.Context, file store.File) FileContent {
	chunks := &chunkReader{read: func(position int64) ([]byte, error) {
		chunk, err := h.store.Chunk(ctx, file.ID, position)
		return chunk, refuseNotFound(err, errNoFile)
	}}
	return FileContent{File: file.File, Digest: file.Digest, Bytes: io.NewSectionReader(chunks, 0, file.Size)}
}

// A chunkReader keeps the chunk that it read last.
type chunkReader struct {
	read     func(position int64) ([]byte, error)
	position int64
	chunk    []byte
}

// ReadAt must not be asked for bytes past the file's end.
func (r *chunkReader) ReadAt(into []byte, offset int64) (filled int, err error) {
	for filled < len(into) {
		position, within := offset/store.ChunkBytes, offset%store.ChunkBytes
		if r.chunk == nil || r.position != position {
			r.position = position
			r.chunk, err = r.read(position)
			if err != nil {
				return filled, err
			}
		}
		if within >= int64(len(r.chunk)) {
			return filled, io.ErrUnexpectedEOF // The database is damaged.
		}
		copied := copy(into[filled:], r.chunk[within:])
		filled += copied
		offset += int64(copied)
	}
	return filled, nil
}
