// Package outbound makes HTTP calls to addresses that the hub's users chose.
//
// The address is checked when it is dialled, after any DNS answer, and neither
// redirects nor proxies are followed.
package outbound

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"syscall"

	"code.dny.dev/ssrf"
)

// Client reaches public addresses and the ranges in allow. It refuses others with [ssrf.ErrProhibitedIP].
func Client(allow []netip.Prefix) *http.Client {
	dialer := &net.Dialer{Control: guard(allow)}
	return &http.Client{
		Transport: &http.Transport{
			DialContext:            dialer.DialContext,
			ForceAttemptHTTP2:      true,
			DisableKeepAlives:      true,
			MaxResponseHeaderBytes: 64 << 10,
		},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

func guard(allow []netip.Prefix) func(network, address string, _ syscall.RawConn) error {
	var v4, v6 []netip.Prefix
	for _, prefix := range allow {
		if prefix.Addr().Is4() {
			v4 = append(v4, prefix)
		} else {
			v6 = append(v6, prefix)
		}
	}
	return ssrf.New(ssrf.WithAnyPort(), ssrf.WithAllowedV4Prefixes(v4...), ssrf.WithAllowedV6Prefixes(v6...)).Safe
}

// MaxURL is the limit on an address to call, in characters.
const MaxURL = 2_000

// IsWebAddress reports whether link is a full http or https address. Where it leads is checked when it is dialled.
func IsWebAddress(link string) bool {
	address, err := url.Parse(link)
	if err != nil {
		return false
	}
	isWeb := address.Scheme == "http" || address.Scheme == "https"
	return isWeb && address.Hostname() != ""
}
