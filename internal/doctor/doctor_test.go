package doctor

import (
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/settings"
)

func TestContainerHosts(t *testing.T) {
	for host, want := range map[string]bool{
		"host.docker.internal": true, "Host.Containers.Internal": true, "signal-cli": true,
		"localhost": false, "127.0.0.1": false, "[::1]": false, "signal.example.com": false,
	} {
		if advice := unreachableAdvice("http://" + host + ":8080/api/v1/rpc"); strings.Contains(advice, "only containers") != want {
			t.Errorf("%s: %s", host, advice)
		}
	}
}

func TestSecretsAreConcealed(t *testing.T) {
	for text, want := range map[string]string{
		"/srv/hub.db":                       "/srv/hub.db",
		"http://127.0.0.1:8080/api/v1/rpc":  "http://127.0.0.1:8080/api/v1/rpc",
		"postgres://me:pw@db/hub":           "postgres://db (the rest is hidden)",
		"postgres://db/hub?password=pw":     "postgres://db (the rest is hidden)",
		"https://hub.example.com/mcp/a-key": "https://hub.example.com (the rest is hidden)",
		"postgres://me:12/34@db/hub":        hidden,
		"postgres://me:p%w@db/hub":          hidden,
		"host=db password=pw":               hidden,
	} {
		if got := conceal(settings.DB.Spec, text); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestDiskLevels(t *testing.T) {
	for free, want := range map[uint64]Level{63 << 20: Problem, 64 << 20: Notice, 1 << 30: OK} {
		var c checker
		if c.judgeDisk("/state", free); c.findings[0].Level != want {
			t.Errorf("%d bytes: got %+v", free, c.findings[0])
		}
	}
}
