package cli

import (
	"fmt"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/settings"
)

// defaultTimeout is how long `ask` and `permit` wait.
const defaultTimeout = 10 * time.Minute

// timeoutFlag is the value of --timeout: how long the owner has to answer. A bare number is seconds.
type timeoutFlag time.Duration

func (f *timeoutFlag) String() string { return time.Duration(*f).String() }

func (f *timeoutFlag) Type() string { return "duration" }

func (f *timeoutFlag) Set(text string) error {
	badTimeout := fmt.Errorf("write it like 90s, 10m or 2h, up to %gh", request.MaxTimeout.Hours())
	timeout, err := settings.ParseDuration(text)
	if err != nil {
		return badTimeout
	}
	if timeout <= 0 || timeout > request.MaxTimeout {
		return badTimeout
	}
	*f = timeoutFlag(timeout)
	return nil
}
