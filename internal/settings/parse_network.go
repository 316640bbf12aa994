package settings

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

// parseAddress reads an address to listen on. A port alone means loopback, and port 0 means any free one.
func parseAddress(text string) (string, error) {
	if text == "" {
		return "", nil
	}
	address := text
	if !strings.Contains(text, ":") {
		address = "127.0.0.1:" + text
	}
	notAddress := fmt.Errorf("%q is not an address; write it like 127.0.0.1:8787", text)
	_, port, err := net.SplitHostPort(address)
	if err != nil {
		return "", notAddress
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return "", notAddress
	}
	return address, nil
}

func parsePort(text string) (string, error) {
	if _, ok := parsePositive16(text); !ok {
		return "", fmt.Errorf("%q is not a port; give a number from 1 to 65535", text)
	}
	return text, nil
}

// webURL parses an http or https URL that has a host.
func webURL(text string) (u *url.URL, ok bool) {
	u, err := url.Parse(text)
	if err != nil {
		return nil, false
	}
	isWeb := u.Scheme == "http" || u.Scheme == "https"
	return u, isWeb && u.Host != ""
}

func parseHTTPURL(text string) (string, error) {
	if _, ok := webURL(text); !ok {
		return "", errors.New("give a full URL, such as http://127.0.0.1:8080/api/v1/rpc")
	}
	return text, nil
}

// plainHost has no character that a shell acts on, since the public URL goes into commands that people paste.
var plainHost = regexp.MustCompile(`^([a-z0-9._-]+|\[[0-9a-f:.]+\])(:[0-9]{1,5})?$`)

var errNotOrigin = errors.New("give a scheme and an ASCII host with no path, such as https://hub.example.com")

// parsePublicURL returns the origin as a browser spells it, or "none", which makes the hub forget its URL.
func parsePublicURL(text string) (string, error) {
	text = strings.ToLower(text)
	if text == "" || text == "none" {
		return text, nil
	}
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	u, ok := webURL(strings.TrimRight(text, "/"))
	if !ok {
		return "", errNotOrigin
	}
	hasMoreThanOrigin := u.User != nil || u.Path != "" || u.RawQuery != "" || u.Fragment != ""
	if hasMoreThanOrigin || !plainHost.MatchString(u.Host) {
		return "", errNotOrigin
	}
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return u.Scheme + "://" + strings.TrimSuffix(u.Host, defaultPort), nil
}

// parsePrefixes reads a list of address ranges.
func parsePrefixes(text string) ([]netip.Prefix, error) {
	var prefixes []netip.Prefix
	for _, item := range splitAtCommasAndSpaces(text) {
		prefix, err := parsePrefix(item)
		if err != nil {
			return nil, fmt.Errorf("%q is not an address range; write it like 192.168.1.0/24", item)
		}
		prefixes = append(prefixes, prefix.Masked())
	}
	return prefixes, nil
}

// parsePrefix also takes a single address, as a range of one.
func parsePrefix(text string) (netip.Prefix, error) {
	if address, err := netip.ParseAddr(text); err == nil {
		return address.Prefix(address.BitLen())
	}
	return netip.ParsePrefix(text)
}
