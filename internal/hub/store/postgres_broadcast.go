package store

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/db/sqlite"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// A note may be longer than a notification, so it goes in pieces. Those of one
// transaction arrive together and in order. Each is "SENDER NUMBER TEXT". The number
// keeps PostgreSQL from folding two equal pieces into one, and is lastPiece at the end.
const (
	broadcastChannel = "wigwag_notes"
	lastPiece        = "last"
	maxPiece         = maxNotifyPayload - 100
)

func (e *postgresEngine) broadcast(ctx context.Context, value any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	note := string(encoded)
	return e.write(ctx, sqlite.Relaxed, func(tx execer) ([]string, error) {
		for index := 0; note != ""; index++ {
			piece := text.CutBytes(note, maxPiece)
			note = note[len(piece):]
			number := fmt.Sprint(index)
			if note == "" {
				number = lastPiece
			}
			if _, err := tx.ExecContext(ctx, `SELECT pg_notify($1, $2)`, broadcastChannel, e.instance+" "+number+" "+piece); err != nil {
				return nil, fmt.Errorf("broadcast: %w", err)
			}
		}
		return nil, nil
	})
}

// A noteJoiner puts the pieces that arrive on one connection together again.
type noteJoiner struct{ pieces strings.Builder }

// add takes "NUMBER TEXT", and returns the note if that completes it.
func (j *noteJoiner) add(payload string) (note string, complete bool) {
	number, piece, _ := strings.Cut(payload, " ")
	j.pieces.WriteString(piece)
	if number != lastPiece {
		return "", false
	}
	note = j.pieces.String()
	j.pieces.Reset()
	return note, true
}
