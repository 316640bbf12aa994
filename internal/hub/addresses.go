package hub

import (
	"cmp"
	"context"
	"net/netip"
	"net/url"
	"strings"
)

// DefaultListen is where a hub listens unless told otherwise.
const DefaultListen = "127.0.0.1:8787"

// Addresses are base URLs without a closing slash. They are kept in the
// database, so that the command line prints the right ones.
type Addresses struct {
	// Public is the URL of a proxy or tunnel, if one was given.
	Public string
	// Agent goes into setup messages, and Owner into sign-in links.
	Agent, Owner string
}

// Addresses returns those that were last saved.
func (h *Hub) Addresses(ctx context.Context) (Addresses, error) {
	settings, err := h.store.Settings(ctx)
	return Addresses{
		Public: settings["public_url"],
		Agent:  cmp.Or(settings["agent_url"], "http://"+DefaultListen),
		Owner:  cmp.Or(settings["owner_url"], "http://"+DefaultListen),
	}, err
}

// SaveAddresses remembers where the hub is served.
func (h *Hub) SaveAddresses(ctx context.Context, addresses Addresses) error {
	return h.store.SaveSettings(ctx, map[string]string{
		"public_url": addresses.Public,
		"agent_url":  addresses.Agent,
		"owner_url":  addresses.Owner,
	})
}

var (
	privateSuffixes = []string{".localhost", ".local", ".lan", ".internal", ".home.arpa"}
	carrierNAT      = netip.MustParsePrefix("100.64.0.0/10") // VPNs such as Tailscale
)

// reachWarning says why an agent in the cloud cannot use base, judging by its spelling alone.
func reachWarning(base string) string {
	const advice = " For cloud agents, put a tunnel or TLS proxy in front of the hub and start it with --public-url https://…"
	unreachable := "An agent in the cloud cannot reach " + base + ": only this machine or its network can." + advice
	parsed, err := url.Parse(base)
	if err != nil {
		return unreachable
	}
	if isPrivateHost(parsed.Hostname()) {
		return unreachable
	}
	if parsed.Scheme != "https" {
		return base + " is not encrypted, so keys would travel in the clear, and most cloud agents refuse it." + advice
	}
	return ""
}

// isPrivateHost reports whether a name or an IP address works only on a machine or its own network.
func isPrivateHost(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		return !ip.IsGlobalUnicast() || ip.IsPrivate() || carrierNAT.Contains(ip.Unmap())
	}
	for _, suffix := range privateSuffixes {
		if strings.HasSuffix(host, suffix) {
			return true
		}
	}
	return !strings.Contains(host, ".")
}
