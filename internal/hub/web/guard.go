package web

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

var securityHeaders = map[string]string{
	// Files need the sign-in's header, so the app fetches them, and shows pictures and plays sound from blobs.
	"Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; media-src blob:; connect-src 'self'; " +
		"manifest-src 'self'; worker-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
	"Cache-Control":                "no-store",
	"Cross-Origin-Opener-Policy":   "same-origin",
	"Cross-Origin-Resource-Policy": "same-origin",
	"Permissions-Policy":           "camera=(), geolocation=(), microphone=()",
	// Under no-referrer, browsers would send our own forms with "Origin: null".
	"Referrer-Policy":        "same-origin",
	"X-Content-Type-Options": "nosniff",
	"X-Frame-Options":        "DENY",
	"X-Robots-Tag":           "noindex",
}

var errCrossOrigin = fault.New(fault.Forbidden,
	"Other sites' pages may not write to this hub. If you came through a proxy, start the hub with that address as --public-url.")

// guard sets the security headers on every response, and refuses writes from other sites' pages.
func (s *server) guard(next http.Handler) http.Handler {
	origins := http.NewCrossOriginProtection()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range securityHeaders {
			w.Header().Set(name, value)
		}
		if origins.Check(r) != nil {
			// It looks cross-origin, but so does our own page behind a proxy that rewrites Host.
			if err := s.checkOwnOrigin(r); err != nil {
				s.fail(w, r, err)
				return
			}
		}
		next.ServeHTTP(w, r)
	})
}

// checkOwnOrigin refuses a request unless its Origin is the URL at which owners reach the hub.
func (s *server) checkOwnOrigin(r *http.Request) error {
	own, err := s.ownerURL(r)
	if err != nil {
		return err
	}
	if !strings.EqualFold(r.Header.Get("Origin"), own.Scheme+"://"+own.Host) {
		return errCrossOrigin
	}
	return nil
}

// ownerURL is where owners reach the hub. It is read each time because another replica may change it.
func (s *server) ownerURL(r *http.Request) (*url.URL, error) {
	addresses, err := s.hub.Addresses(r.Context())
	if err != nil {
		return nil, err
	}
	return url.Parse(addresses.Owner)
}
