package chattools

import (
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/tool/tooltest"
)

func TestEveryToolLeavesOutEmptyArguments(t *testing.T) {
	for _, declared := range (Chat{}).tools(nil) {
		tooltest.WantEmptiesLeftOut(t, declared)
	}
}
