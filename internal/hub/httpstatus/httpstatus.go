// Package httpstatus gives a fault its HTTP status, for owners and agents alike.
package httpstatus

import (
	"maps"
	"net/http"
	"slices"
	"strconv"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

// byCode is the status of each failure that is the caller's doing. Any other gets 500.
var byCode = map[fault.Code]int{
	fault.InvalidArgument: http.StatusBadRequest,
	fault.Unauthenticated: http.StatusUnauthorized,
	fault.Forbidden:       http.StatusForbidden,
	fault.NotFound:        http.StatusNotFound,
	fault.Conflict:        http.StatusConflict,
	fault.RateLimited:     http.StatusTooManyRequests,
}

// Codes lists those that have a status of their own.
func Codes() []fault.Code { return slices.Sorted(maps.Keys(byCode)) }

// Prepare returns what to show of err and under which status, and sets the headers that go with that.
func Prepare(header http.Header, err error) (status int, shown *fault.Error) {
	shown, isFitToShow := fault.As(err)
	if !isFitToShow {
		shown = fault.Hide(err)
	}
	if shown.Code == fault.Unauthenticated {
		header.Set("WWW-Authenticate", "Bearer")
	}
	if wait := shown.RetryAfter(); wait > 0 {
		header.Set("Retry-After", strconv.Itoa(int(wait.Seconds())))
	}
	if shown.IsTooLarge() {
		return http.StatusRequestEntityTooLarge, shown
	}
	if status, isCallers := byCode[shown.Code]; isCallers {
		return status, shown
	}
	return http.StatusInternalServerError, shown
}
