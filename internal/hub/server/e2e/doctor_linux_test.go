package e2e

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/doctor"
	"github.com/wigwag-mcp/wigwag/internal/hub/certificate"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// examine runs doctor's checks in this process, where a name can be led to a server of the test's.
func examine(t *testing.T, install *hubtest.Install, reach doctor.Reach) string {
	examined := doctor.Hub{Location: filepath.Join(stateDir(install), "hub.db"), StateDir: stateDir(install)}
	return fmt.Sprint(doctor.ExamineReach(t.Context(), examined, reach))
}

func TestDoctorChecksADomain(t *testing.T) {
	t.Parallel()
	ca, install := startPebble(t), hubtest.NewInstall(t, "")
	askPebblesDNS := func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "tcp", ca.nameServer)
	}
	reach := doctor.Reach{
		Domain:   &certificate.Config{Name: domain, Directory: ca.directory, StateDir: stateDir(install)},
		Resolver: &net.Resolver{PreferGo: true, Dial: askPebblesDNS}, Transport: ca.visitor().transport,
	}
	wantAll(t, examine(t, install, reach), "ok "+domain+" is at 127.0.0.1", "note There is none yet")

	hubProcess, _ := serve(t, install, ca.flags()...)
	hubProcess.await("HTTPS is ready")
	reach.Transport = ca.visitor().transport
	wantAll(t, examine(t, install, reach), "ok holds until", "ok "+publicURL+" leads to this hub")
	if accounts := testenv.Must(label.Home{Dir: stateDir(install)}.List()); len(accounts) > 0 {
		t.Errorf("the hub's folders pass for Signal accounts: %v", accounts)
	}

	ca.tellDNS("set-servfail")
	reach.Transport = transportTo(t, freeAddress(t), nil)
	wantAll(t, examine(t, install, reach), "A or AAAA record", "problem "+publicURL+" cannot be reached")
}

func TestDoctorChecksAProxy(t *testing.T) {
	t.Parallel()
	install := hubtest.NewInstall(t, "")
	serving := install.Serve("--public-url", "http://"+domain)
	signIn := httptest.NewServer(http.RedirectHandler("/login", http.StatusFound))
	defer signIn.Close()
	through := func(url string) doctor.Reach {
		return doctor.Reach{Transport: transportTo(t, strings.TrimPrefix(url, "http://"), nil)}
	}
	wantAll(t, examine(t, install, through(serving.Listening)), "ok http://"+domain+" leads to this hub")
	wantAll(t, examine(t, install, through(signIn.URL)), "note http://"+domain+" asks for a sign-in of its own")
	serving.Kill()
	wantAll(t, examine(t, install, through(serving.Listening)), "was not tried")
}

func TestDoctorChecksTailscaleWithTheFlagsOfItsService(t *testing.T) {
	t.Parallel()
	n := newTailnet(t)
	report := func() string {
		output, _ := n.Command("doctor").Output()
		return string(output)
	}
	// This systemctl agrees to everything, and starts nothing.
	check(t, os.Symlink(testenv.Program(t, "true"), filepath.Join(n.folder, "systemctl")))
	n.Run("service", "install", "hub", "--tailscale")
	wantAll(t, report(), "ready to serve "+tailnetURL)

	n.remove("status.json")
	wantAll(t, report(), "problem  tailscale")

	n.set("status.json", recorded("status.json"))
	hubProcess, _ := serve(t, n.Install, "--tailscale")
	n.remove("session-*")
	hubProcess.await("was told to stop")
	wantAll(t, report(), "does not serve "+tailnetURL)
}
