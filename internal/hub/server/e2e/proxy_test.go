package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// recipe returns that file of examples/proxy, with each old text of the pairs replaced by the new.
func recipe(t *testing.T, file string, pairs ...string) string {
	t.Helper()
	config := string(testenv.Must(os.ReadFile("../../../../examples/proxy/" + file)))
	for i := 0; i < len(pairs); i += 2 {
		// Otherwise the proxy would use a port or a file that is not the test's.
		if !strings.Contains(config, pairs[i]) {
			t.Fatalf("%s has no %q", file, pairs[i])
		}
	}
	return strings.NewReplacer(pairs...).Replace(config)
}

const caddyOptions = `{
	admin off
	auto_https off
	skip_install_trust
	ocsp_stapling off
	https_port %s
	servers {
		protocols h1 h2
	}
}
`

func startCaddy(t *testing.T, upstream string) http.RoundTripper {
	address, certificate := freeAddress(t), newSelfSigned(t)
	site := recipe(t, "Caddyfile", "127.0.0.1:8787", upstream,
		domain+" {", fmt.Sprintf("%s {\n\tbind 127.0.0.1\n\ttls %s %s", domain, certificate.certFile, certificate.keyFile))
	config := writeFile(t, fmt.Appendf(nil, caddyOptions+"%s", portOf(address), site))
	startProgram(t, address, nil, "caddy", "run", "--adapter", "caddyfile", "--config", config)
	return transportTo(t, address, certificate.roots)
}

// nginxFrame shortens the timeout that the recipe must override, so that a wait of seconds shows what one of minutes would.
const nginxFrame = `daemon off; master_process off; pid %[1]s/pid; error_log stderr;
events {}
http {
	access_log off;
	client_body_temp_path %[1]s/body; proxy_temp_path %[1]s/proxy;
	fastcgi_temp_path %[1]s/fastcgi; uwsgi_temp_path %[1]s/uwsgi; scgi_temp_path %[1]s/scgi;
	proxy_read_timeout 1s;
	%[2]s
}`

func startNginx(t *testing.T, upstream string) http.RoundTripper {
	address, certificate, folder := freeAddress(t), newSelfSigned(t), t.TempDir()
	const live = "/etc/letsencrypt/live/" + domain
	site := recipe(t, "nginx.conf", "127.0.0.1:8787", upstream, "listen 443", "listen "+address,
		live+"/fullchain.pem", certificate.certFile, live+"/privkey.pem", certificate.keyFile)
	startProgram(t, address, nil, "nginx", "-e", "stderr", "-p", folder, "-c", writeFile(t, fmt.Appendf(nil, nginxFrame, folder, site)))
	return transportTo(t, address, certificate.roots)
}

func TestTheProxyRecipes(t *testing.T) {
	t.Parallel()
	for name, startProxy := range map[string]func(*testing.T, string) http.RoundTripper{"caddy": startCaddy, "nginx": startNginx} {
		t.Run(name+" carries the hub", func(t *testing.T) {
			install := hubtest.NewInstall(t, "")
			serving := install.Serve("--public-url", publicURL)
			useTheHub(t, install, startProxy(t, strings.TrimPrefix(serving.Listening, "http://")), 2*time.Second)
		})
		t.Run(name+" tells the caller's address", func(t *testing.T) {
			echo := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				_, _ = io.WriteString(w, strings.Join(r.Header.Values("X-Forwarded-For"), ","))
			}))
			defer echo.Close()
			liar := visitor{t: t, transport: startProxy(t, echo.Listener.Addr().String())}.with("X-Forwarded-For", "192.0.2.1")
			if got := liar.call("GET", publicURL, nil, http.StatusOK).text; got != "127.0.0.1" {
				t.Errorf("X-Forwarded-For is %q", got)
			}
		})
	}
}

func TestTheNginxRecipeAllowsTheLongestWaitAndTheLargestFile(t *testing.T) {
	number := func(pattern string) int {
		return testenv.Must(strconv.Atoi(regexp.MustCompile(pattern).FindStringSubmatch(recipe(t, "nginx.conf"))[1]))
	}
	if seconds := number(`proxy_read_timeout (\d+)s;`); seconds <= 300 {
		t.Errorf("a wait is cut after %d s", seconds)
	}
	if size := number(`client_max_body_size (\d+)m;`) << 20; size < attachment.MaxBytes {
		t.Errorf("a file may have only %d bytes", size)
	}
}
