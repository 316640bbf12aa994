package hub

import (
	"context"
	"crypto/rand"
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

// newID returns an id with 80 random bits, which says nothing about other rows.
func newID(prefix string) string { return prefix + "_" + strings.ToLower(rand.Text()[:16]) }

// A cursor is a place in an owner's sequence. Its checksum ties it to its
// holder, so that a mangled or borrowed one is refused before it skips anything.
func newCursor(holderID string, seq int64) string {
	return fmt.Sprintf("c%08x%x", crc32.ChecksumIEEE(fmt.Appendf(nil, "%s %d", holderID, seq)), seq)
}

const cursorHeadLength = len("c00000000")

var errBadCursor = fault.Invalid("That cursor did not come from this hub for you. " +
	"Pass back the last cursor exactly as you got it, or leave it out to start afresh.")

var errUndoneCursor = fault.Invalid("The hub was restored from a backup that is older than that cursor. Leave the cursor out to start afresh.")

func parseCursor(holderID, cursor string) (int64, error) {
	cursor = strings.TrimSpace(cursor)
	seq, err := strconv.ParseInt(cursor[min(cursorHeadLength, len(cursor)):], 16, 64)
	if err != nil || cursor != newCursor(holderID, seq) {
		return 0, errBadCursor
	}
	return seq, nil
}

func (h *Hub) readCursor(ctx context.Context, ownerID, holderID, cursor string) (int64, error) {
	seq, err := parseCursor(holderID, cursor)
	if err != nil {
		return 0, err
	}
	sequence, err := h.store.Sequence(ctx, ownerID)
	if err != nil {
		return 0, err
	}
	// A number that this database never drew is from a time that a restore has undone.
	jumpedOver := sequence.JumpedFrom < seq && seq < sequence.JumpedTo
	if jumpedOver || seq > sequence.Last {
		return 0, errUndoneCursor
	}
	return seq, nil
}
