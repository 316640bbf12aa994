package e2e

// This file holds the ways of setting up a hub and a runner that the tests kill.

import (
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/runner/acptest"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// A killSite is a hub, and a runner that has no agent yet.
type killSite struct {
	// owner is where the hub's API is called, and worker is where the agents run. They may be the same.
	owner, worker *desk
	runner        *upProcess
	// killHub kills a process of the hub, and starts another. It is nil where that is the runner's.
	killHub func(random *rand.Rand)
}

func killSiteInOneProcess(t *testing.T, location string) *killSite {
	d := newDesk(t, location)
	return &killSite{owner: d, worker: d}
}

func killSiteWithServe(t *testing.T, location string) *killSite {
	d := newDesk(t, location)
	serving := d.serve()
	return &killSite{owner: d, worker: d, killHub: func(*rand.Rand) {
		serving.Kill()
		serving = d.serve()
	}}
}

// killSiteWithReplicas sends each of the runner's calls to the next of two replicas, whether that is alive or not.
func killSiteWithReplicas(t *testing.T, location string) *killSite {
	s := &killSite{owner: newDesk(t, location), worker: newDesk(t, "")}
	var replicas [2]atomic.Pointer[hubtest.Serving]
	for i := range replicas {
		replicas[i].Store(s.owner.serve())
	}
	var calls atomic.Int64
	balancer := httptest.NewServer(&httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(testenv.Must(url.Parse(replicas[calls.Add(1)%2].Load().Listening)))
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) },
	})
	t.Cleanup(balancer.Close)
	s.worker.Setenv("WIGWAG_URL", balancer.URL)
	s.killHub = func(random *rand.Rand) {
		replica := &replicas[random.IntN(len(replicas))]
		replica.Load().Kill()
		replica.Store(s.owner.serve())
	}
	return s
}

// add runs the scripted agent in a project, and returns its one-on-one.
func (s *killSite) add(project string, agentFlags ...string) *chat {
	name := project + "-agent"
	if s.worker != s.owner {
		s.worker.Setenv("WIGWAG_KEY", api[hub.Setup](s.owner, "POST", "/agents", object{"name": name}).Key)
	}
	started := s.worker.up(project, s.worker.scripted(agentFlags...)...)
	if !started.HandedOver {
		s.runner = started
	}
	return s.owner.open(name)
}

func (s *killSite) restartRunner() {
	s.runner.kill()
	s.runner = s.worker.up("elsewhere")
}

// killHostsIn kills the hosts that have a session in a folder. It leaves their children to the runner.
func (d *desk) killHostsIn(folder string) {
	events := acptest.Events(d.t, folder, "")
	for _, pid := range d.hostsRunning() {
		hasSession := func(event acptest.Event) bool { return event.PID == pid && event.Session != "" }
		if slices.ContainsFunc(events, hasSession) {
			_ = testenv.Must(os.FindProcess(pid)).Kill() // It may just have ended.
		}
	}
}
