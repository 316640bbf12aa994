package oauth

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/hub"
)

const (
	// resourcePath is the one endpoint that tokens are issued for.
	resourcePath         = "/mcp"
	resourceMetadataPath = "/.well-known/oauth-protected-resource"
)

// Challenge is the WWW-Authenticate header for a request that has no valid key.
// At /mcp, it tells the client where to begin OAuth.
func Challenge(h *hub.Hub, r *http.Request) string {
	if strings.TrimSuffix(r.URL.Path, "/") != resourcePath {
		return "Bearer"
	}
	issuer, err := issuerOf(h, r)
	if err != nil {
		return "Bearer" // Clients then look for the metadata in its usual place.
	}
	challenge := fmt.Sprintf("Bearer resource_metadata=%q", issuer+resourceMetadataPath+r.URL.Path)
	if r.Header.Get("Authorization") == "" {
		return challenge
	}
	// This tells a client that has a token to refresh it (RFC 6750, 3.1).
	return challenge + `, error="invalid_token"`
}

// issuerOf returns the base URL at which the caller reaches the agents' endpoints. A client refuses
// metadata that names another URL than the one that it was given, even localhost in place of 127.0.0.1.
func issuerOf(h *hub.Hub, r *http.Request) (string, error) {
	addresses, err := h.Addresses(r.Context())
	if err != nil {
		return "", err
	}
	if addresses.Public != "" {
		return addresses.Public, nil
	}
	return "http://" + r.Host, nil
}

var defaultPorts = map[string]string{"http": ":80", "https": ":443"}

// normalResource gives one spelling to the ways in which people type a URL: with
// capitals in its host, its default port or a closing slash. What is no URL stays as it is.
func normalResource(resource string) string {
	parsed, err := url.Parse(resource)
	if err != nil {
		return resource
	}
	parsed.Host = strings.TrimSuffix(strings.ToLower(parsed.Host), defaultPorts[parsed.Scheme])
	if parsed.Path == resourcePath+"/" {
		parsed.Path = resourcePath
	}
	return parsed.String()
}
