package server

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

const (
	// healthPath answers 200 while the database can be read.
	healthPath = "/healthz"
	// readyPath does too, unless the hub is stopping.
	readyPath = "/readyz"

	pingTimeout = 5 * time.Second
)

func isProbe(r *http.Request) bool { return r.URL.Path == healthPath || r.URL.Path == readyPath }

func (s *Server) addProbes(mux *http.ServeMux) {
	mux.HandleFunc("GET "+healthPath, s.health)
	mux.HandleFunc("GET "+readyPath, s.ready)
}

func (s *Server) health(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), pingTimeout)
	defer cancel()
	err := s.hub.Ping(ctx)
	if err == nil {
		fmt.Fprintln(w, "ok")
		return
	}
	message := "The database cannot be read. Check that it is up."
	if storage := fault.OfStorage(err); storage != nil {
		message = storage.Message
	}
	http.Error(w, message, http.StatusServiceUnavailable)
}

func (s *Server) ready(w http.ResponseWriter, r *http.Request) {
	if s.hub.Draining() {
		http.Error(w, "The hub is stopping. Use another replica, or wait for it to start again.", http.StatusServiceUnavailable)
		return
	}
	s.health(w, r)
}
