package hook

import (
	"encoding/json"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hosts"
)

// lookBackBytes is how far before the end of its transcript Claude Code has recorded a call, when it asks about that.
const lookBackBytes = 1 << 20

// A claudeRecord is a line of Claude Code's transcript, with its tool calls and their results.
type claudeRecord struct {
	Timestamp time.Time
	Message   struct {
		Content []struct {
			ID, Name string
			Input    any
			ResultOf string `json:"tool_use_id"`
		}
	}
}

// followCall returns a function that reports whether the prompt's call has its result. The event
// gives no id for the call, so it goes by the tool and its input.
func (v *invocation) followCall() (hasResult func() bool) {
	transcript := v.session.Transcript
	if v.event.Subagent != "" {
		transcript = filepath.Join(strings.TrimSuffix(transcript, ".jsonl"), "subagents", "agent-"+v.event.Subagent+".jsonl")
	}
	var input any
	_ = json.Unmarshal(v.event.Input, &input) // An event without one matches no call.
	from := max(hosts.TranscriptEnd(transcript)-lookBackBytes, 0)
	var callIDs []string
	return func() bool {
		for record, end := range hosts.ReadTranscript[claudeRecord](transcript, from) {
			for _, block := range record.Message.Content {
				if block.ID != "" && block.Name == v.event.Tool && reflect.DeepEqual(block.Input, input) {
					callIDs = append(callIDs, block.ID)
				}
				// An older result is that of an earlier call with the same input.
				if slices.Contains(callIDs, block.ResultOf) && record.Timestamp.After(v.began) {
					return true
				}
			}
			from = end
		}
		return false
	}
}
