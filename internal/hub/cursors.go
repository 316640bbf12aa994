package hub

// A cursor is a place in an owner's sequence, as callers see it: a "c", a checksum
// of 8 hex digits, and the seq in hex. The checksum ties the cursor to its holder,
// so that a mangled or borrowed one is refused before it skips anything.

import (
	"context"
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

const cursorPrefixLength = len("c00000000")

var (
	errBadCursor = fault.Invalid("That cursor did not come from this hub for you. " +
		"Pass back the last cursor exactly as you got it, or leave it out to start afresh.")
	errUndoneCursor = fault.Invalid("The hub was restored from a backup that is older than that cursor. Leave the cursor out to start afresh.")
)

// newCursor returns the cursor at seq for an agent or an owner.
func newCursor(holderID string, seq int64) string {
	checksum := crc32.ChecksumIEEE(fmt.Appendf(nil, "%s %d", holderID, seq))
	return fmt.Sprintf("c%08x%x", checksum, seq)
}

// parseCursor returns the seq of a cursor that [newCursor] made for this holder.
func parseCursor(holderID, cursor string) (int64, error) {
	cursor = strings.TrimSpace(cursor)
	if len(cursor) < cursorPrefixLength {
		return 0, errBadCursor
	}
	seq, err := strconv.ParseInt(cursor[cursorPrefixLength:], 16, 64)
	if err != nil {
		return 0, errBadCursor
	}
	if cursor != newCursor(holderID, seq) {
		return 0, errBadCursor
	}
	return seq, nil
}

// readCursor is [parseCursor], and also refuses a cursor from a time that a restore has undone.
func (h *Hub) readCursor(ctx context.Context, ownerID, holderID, cursor string) (int64, error) {
	seq, err := parseCursor(holderID, cursor)
	if err != nil {
		return 0, err
	}
	sequence, err := h.store.Sequence(ctx, ownerID)
	if err != nil {
		return 0, err
	}
	// A restore makes the sequence jump past the numbers that were lost with it.
	jumpedOver := sequence.JumpedFrom < seq && seq < sequence.JumpedTo
	if jumpedOver || seq > sequence.Last {
		return 0, errUndoneCursor
	}
	return seq, nil
}
