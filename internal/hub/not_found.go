package hub

import (
	"errors"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// refuseNotFound puts a refusal in the place of [store.ErrNotFound].
func refuseNotFound(err error, refusal *fault.Error) error {
	if errors.Is(err, store.ErrNotFound) {
		return refusal
	}
	return err
}
