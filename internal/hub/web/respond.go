package web

import (
	"encoding/json"
	"net/http"
	"strconv"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

var statuses = map[fault.Code]int{
	fault.InvalidArgument: http.StatusBadRequest,
	fault.Unauthenticated: http.StatusUnauthorized,
	fault.Forbidden:       http.StatusForbidden,
	fault.NotFound:        http.StatusNotFound,
	fault.Conflict:        http.StatusConflict,
	fault.RateLimited:     http.StatusTooManyRequests,
}

type errorBody struct {
	Error *fault.Error `json:"error"`
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	// A client that has gone cannot be told so.
	_ = json.NewEncoder(w).Encode(body)
}

// writeResult compresses long answers to reads. Keys and tokens come only in
// answers to writes, so no size gives one away.
func writeResult(w http.ResponseWriter, r *http.Request, result any) error {
	const worthZipping = 1 << 10
	body, err := json.Marshal(result)
	if err != nil {
		return err
	}
	body = append(body, '\n')
	w.Header().Set("Content-Type", "application/json")
	if r.Method == http.MethodGet && len(body) > worthZipping && acceptsGzip(r) {
		w.Header().Set("Content-Encoding", "gzip")
		writeGzip(w, body)
	} else {
		_, _ = w.Write(body)
	}
	return nil
}

// fail answers with err: as JSON to a program, and as a page to a person.
func (s *server) fail(w http.ResponseWriter, r *http.Request, err error) {
	s.logInternal(r, err)
	failure, ok := fault.As(err)
	if !ok {
		failure = fault.Hide(err)
	}
	status, ok := statuses[failure.Code]
	if !ok {
		status = http.StatusInternalServerError
	}
	if status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	if wait := failure.RetryAfter(); wait > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int(wait.Seconds())))
	}
	// The sign-in page's script posts, and reads the answer.
	if inAPI(r) || r.Method == http.MethodPost {
		writeJSON(w, status, errorBody{failure})
	} else {
		s.render(w, status, "problem", failure)
	}
}

// logInternal logs err, unless it is the caller's doing or the caller has gone.
func (s *server) logInternal(r *http.Request, err error) {
	if _, callers := fault.As(err); !callers && r.Context().Err() == nil {
		// The pattern, since a path can hold a sign-in token.
		s.log.Error("owner's request failed", "route", r.Pattern, "error", err)
	}
}
