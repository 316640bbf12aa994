package server

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/hub"
)

var proxyHeaders = []string{"Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-Ip"}

// markLocalCallers tells the hub which calls come from a browser on its own machine. It is for
// a listener that no public URL leads to: behind a proxy, any call may look like a local one.
func markLocalCallers(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !isLocal(r) {
			next.ServeHTTP(w, r)
			return
		}
		marked := r.WithContext(hub.WithLocalCaller(r.Context()))
		// The mux sets the pattern on our copy, but the metrics read it from the original.
		defer func() { r.Pattern = marked.Pattern }()
		next.ServeHTTP(w, marked)
	})
}

func isLocal(r *http.Request) bool {
	if slices.ContainsFunc(proxyHeaders, func(name string) bool { return r.Header.Get(name) != "" }) {
		return false
	}
	peer, _, _ := net.SplitHostPort(r.RemoteAddr)
	return isLoopback(peer) && isLoopback((&url.URL{Host: r.Host}).Hostname())
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	if err != nil {
		return host == "localhost"
	}
	return ip.Unmap().IsLoopback()
}
