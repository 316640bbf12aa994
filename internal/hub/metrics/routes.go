package metrics

import (
	"cmp"
	"fmt"
	"net/http"
	"time"
)

// CountRoutes counts the requests to next, under the pattern that its mux matched.
func (m *Metrics) CountRoutes(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		began := time.Now()
		response := &statusWriter{ResponseWriter: w, status: http.StatusOK}
		defer func() {
			route := cmp.Or(r.Pattern, "none")
			m.calls.GetOrCreateCounter(fmt.Sprintf(`wigwag_http_requests_total{route=%q,status="%d"}`, route, response.status)).Inc()
			m.calls.GetOrCreatePrometheusHistogramExt(fmt.Sprintf("wigwag_http_request_seconds{route=%q}", route), buckets).UpdateDuration(began)
		}()
		next.ServeHTTP(response, r)
	})
}

// A statusWriter remembers the status that a handler sent.
type statusWriter struct {
	http.ResponseWriter
	status int
}

func (w *statusWriter) WriteHeader(status int) {
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

// Unwrap lets streams flush and set deadlines.
func (w *statusWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
