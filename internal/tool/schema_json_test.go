package tool_test

import (
	"encoding/json"
	"testing"

	hubtools "github.com/wigwag-mcp/wigwag/internal/hub/tools"
	signaltools "github.com/wigwag-mcp/wigwag/internal/signal/tools"
)

// A tool whose types need another keyword fails here, until schemaJSON writes it.
func TestListedSchemasAreTheLibrarys(t *testing.T) {
	all := hubtools.All()
	for _, declared := range new(signaltools.Provider).All() {
		all = append(all, declared.Tool)
	}
	for _, declared := range all {
		listed := declared.Definition()
		got, err := json.Marshal([]any{listed.InputSchema, listed.OutputSchema})
		want, _ := json.Marshal([]any{declared.InputSchema(), declared.OutputSchema()})
		if err != nil || string(got) != string(want) {
			t.Errorf("%s: %v\n got %s\nwant %s", declared.Name, err, got, want)
		}
	}
}
