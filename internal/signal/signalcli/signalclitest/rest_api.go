package signalclitest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
)

// ServeRestAPI stands in for the container bbernhard/signal-cli-rest-api, and returns its URL with no path. It follows
// that project's source: /v1/about describes it, a send that lacks its fields is a 400, and signal-cli's own paths are a 404.
func ServeRestAPI(t testing.TB) (url string) {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /v1/about", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"versions":["v1","v2"],"build":2,"mode":"json-rpc","version":"unset","capabilities":{"v2/send":["quotes","mentions"]}}`)
	})
	routes.HandleFunc("POST /v2/send", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadRequest) })
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	return server.URL
}
