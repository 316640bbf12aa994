package client_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/hub/client"
	"github.com/wigwag-mcp/wigwag/internal/secret"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// A refusal is not tried again, and that of a proxy must not read as a file that is gone.
func TestAProxysRefusalOfAFileNamesTheProxy(t *testing.T) {
	for status, isRefusal := range map[int]bool{403: true, 404: true, 405: true, 413: true, 502: false} {
		proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "<html>", status) }))
		agent := testenv.Must(client.New(proxy.URL, secret.New(secret.AgentKey)))
		_, err := agent.Upload(t.Context(), attachment.Upload{Name: "a", Size: 1, Body: strings.NewReader("a")})
		proxy.Close()
		refusal, refused := fault.As(err)
		if err == nil || refused != isRefusal {
			t.Fatalf("%d gave %v", status, err)
		}
		if refused && (refusal.Code == fault.NotFound || !strings.Contains(refusal.Message, "proxy")) {
			t.Errorf("%d gave %+v", status, refusal)
		}
	}
}
