package hub

import (
	"errors"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// orMissing puts a refusal in the place of [store.ErrNotFound].
func orMissing(err error, refusal *fault.Error) error {
	if errors.Is(err, store.ErrNotFound) {
		return refusal
	}
	return err
}

func unlessMissing(err error) error { return store.IgnoreNotFound(err) }
