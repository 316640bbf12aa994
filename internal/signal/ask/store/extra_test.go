package store

import (
	"encoding/json"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

func TestAnExtraIsStoredByItsKindAndNotItsWords(t *testing.T) {
	var arrival Arrival
	arrival.Kind = mirror.Posted
	arrival.Content.Sticker = true
	stored, err := json.Marshal(arrival.Extra())
	if err != nil {
		t.Fatal(err)
	}
	if string(stored) != `{"kind":"sticker"}` {
		t.Errorf("stored %s", stored)
	}
}
