package signal

import (
	"encoding/json"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/signal/ask/relay"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

func TestFilesOfAMessageThatWasQueuedWithoutTheirListAreNamedAsMissing(t *testing.T) {
	var queued relay.OwnerMessage
	testenv.Check(t, json.Unmarshal([]byte(`{"text":"@Scout see this","has_files":true}`), &queued))
	if got := incomingFiles(queued); len(got) != 1 || got[0].Problem == "" {
		t.Errorf("got %+v", got)
	}
}
