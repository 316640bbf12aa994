// Package server puts a hub on the network: listeners, deadlines and an orderly stop.
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/metrics"
	"github.com/wigwag-mcp/wigwag/internal/hub/tools"
	"github.com/wigwag-mcp/wigwag/internal/hub/wake"
	"github.com/wigwag-mcp/wigwag/internal/hub/web"
	"github.com/wigwag-mcp/wigwag/internal/tool"
)

// drainTimeout outlasts the slowest call that is not a wait.
const drainTimeout = wake.Timeout + 5*time.Second

// ForgetPublicURL, as [Config.PublicURL], drops the one that the hub remembers.
const ForgetPublicURL = "none"

// Config says where to serve.
type Config struct {
	Listen string
	// AgentListen, if set, serves the agent endpoints alone. PublicURL then leads to it.
	AgentListen string
	// MetricsListen, if set, serves the metrics.
	MetricsListen string
	// PublicURL is the remembered one when empty.
	PublicURL string
	Version   string
	Log       *slog.Logger
}

// Server is a hub whose addresses are open.
type Server struct {
	Addresses hub.Addresses
	// Local is the URL of the main listener itself.
	Local string
	// MetricsURL is empty unless they are served.
	MetricsURL string

	hub   *hub.Hub
	doors []door
}

type door struct {
	listener net.Listener
	server   *http.Server
	// monitoring says that it stays open while the others drain.
	monitoring bool
}

// Listen opens the listeners and saves their addresses in the hub. Calls queue until [Server.Serve].
func Listen(ctx context.Context, h *hub.Hub, c Config) (*Server, error) {
	s := &Server{hub: h}
	if err := s.open(ctx, c); err != nil {
		for _, d := range s.doors {
			_ = d.listener.Close()
		}
		return nil, err
	}
	return s, nil
}

func (s *Server) open(ctx context.Context, c Config) error {
	remembered, err := s.hub.Addresses(ctx)
	if err != nil {
		return err
	}
	public := cmp.Or(c.PublicURL, remembered.Public)
	if public == ForgetPublicURL {
		public = ""
	}

	agents := tools.Handler(s.hub, c.Version, c.Log)
	agentRoutes := func() *http.ServeMux {
		mux := http.NewServeMux()
		mux.Handle("/mcp", agents)
		mux.Handle("/mcp/", agents)
		return mux
	}
	everything := agentRoutes()
	owners := web.Handler(s.hub, c.Log)
	// With --agent-listen, the public URL leads there instead.
	if public == "" || c.AgentListen != "" {
		owners = markLocalCallers(owners)
	}
	everything.Handle("/", owners)
	s.addProbes(everything)
	if s.Local, err = s.addDoor("--listen", c.Listen, public, everything, c.Log); err != nil {
		return err
	}
	s.Addresses = hub.Addresses{Public: public, Agent: cmp.Or(public, s.Local), Owner: cmp.Or(public, s.Local)}
	if c.AgentListen != "" {
		agentLocal, err := s.addDoor("--agent-listen", c.AgentListen, public, agentRoutes(), c.Log)
		if err != nil {
			return err
		}
		s.Addresses.Agent, s.Addresses.Owner = cmp.Or(public, agentLocal), s.Local
	}
	if c.MetricsListen != "" {
		if err := s.addMetrics(c); err != nil {
			return err
		}
	}
	return s.hub.SaveAddresses(ctx, s.Addresses)
}

// addMetrics counts what comes through the doors so far, and adds one that shows it.
func (s *Server) addMetrics(c Config) error {
	m := metrics.New(s.hub, c.Version)
	observed := tool.WithObserver(context.Background(), m.ToolCalled)
	for _, d := range s.doors {
		d.server.Handler = m.CountRoutes(d.server.Handler)
		d.server.BaseContext = func(net.Listener) context.Context { return observed }
	}
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", m)
	s.addProbes(mux)
	local, err := s.addDoor("--metrics-listen", c.MetricsListen, "", mux, c.Log)
	if err == nil {
		s.MetricsURL, s.doors[len(s.doors)-1].monitoring = local+"/metrics", true
	}
	return err
}

func (s *Server) addDoor(flag, address, publicURL string, handler http.Handler, log *slog.Logger) (localURL string, err error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return "", fmt.Errorf("%w; stop what uses that address, or choose another with %s", err, flag)
	}
	localURL = urlOf(listener.Addr().(*net.TCPAddr).AddrPort())
	s.doors = append(s.doors, door{listener: impatientListener{listener}, server: &http.Server{
		Handler:           checkHost(handler, publicURL),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       clientTimeout, // it ends with the request's body, so waits outlast it
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}})
	return localURL, nil
}

// Serve answers until ctx ends. It then ends the open waits and lets the other calls finish.
func (s *Server) Serve(ctx context.Context) error {
	background, stopBackground := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	defer running.Wait()
	defer stopBackground()
	running.Go(func() { s.hub.Run(background) })

	failed := make(chan error, len(s.doors))
	for _, d := range s.doors {
		running.Go(func() { failed <- d.server.Serve(d.listener) })
	}
	var err error
	select {
	case <-ctx.Done():
	case err = <-failed:
	}

	s.hub.Drain()
	patience, cancel := context.WithTimeout(background, drainTimeout)
	defer cancel()
	var closing sync.WaitGroup
	for _, d := range s.doors {
		if d.monitoring {
			defer d.server.Close()
			continue
		}
		closing.Go(func() {
			if errors.Is(d.server.Shutdown(patience), context.DeadlineExceeded) {
				_ = d.server.Close()
			}
		})
	}
	closing.Wait()
	return err
}
