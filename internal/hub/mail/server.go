package mail

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/netip"
	"net/url"
	"strings"
	"time"
	"unicode"

	"github.com/wigwag-mcp/wigwag/internal/secret"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

const (
	dialTimeout = 20 * time.Second
	// maxErrorLength is how many characters of a server's error are kept.
	maxErrorLength = 200
)

var usualPorts = map[string]string{"smtp": "587", "smtps": "465", "imap": "143", "imaps": "993"}

// security is how a connection is encrypted.
type security int

const (
	startTLS security = iota
	implicitTLS
	// unencrypted is for loopback alone.
	unencrypted
)

// Server is a relay or a mailbox, and how to sign in there.
type Server struct {
	host, port     string
	user, password string
	security       security
	// roots are the trusted certificate authorities, or nil for the system's.
	roots *x509.CertPool
}

// NewServer takes an smtp, smtps, imap or imaps URL. The schemes without an s
// must switch to TLS with STARTTLS, unless the server is on this machine.
func NewServer(address *url.URL, password string) Server {
	server := Server{
		host:     address.Hostname(),
		port:     cmp.Or(address.Port(), usualPorts[address.Scheme]),
		user:     address.User.Username(),
		password: password,
	}
	switch {
	case address.Scheme == "smtps", address.Scheme == "imaps":
		server.security = implicitTLS
	case isLoopback(server.host):
		server.security = unencrypted
	default:
		server.security = startTLS
	}
	return server
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	if err != nil {
		return strings.EqualFold(host, "localhost")
	}
	return ip.IsLoopback()
}

func (s Server) address() string { return net.JoinHostPort(s.host, s.port) }

func (s Server) tlsConfig() *tls.Config {
	return &tls.Config{ServerName: s.host, RootCAs: s.roots, MinVersion: tls.VersionTLS12}
}

// dial returns a connection that ends with ctx, since neither protocol's client takes one.
func (s Server) dial(ctx context.Context) (net.Conn, error) {
	dialer := net.Dialer{Timeout: dialTimeout}
	conn, err := dialer.DialContext(ctx, "tcp", s.address())
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	if s.security == implicitTLS {
		return tls.Client(conn, s.tlsConfig()), nil
	}
	return conn, nil
}

// describe makes an error in the server's words fit to store and show: one short
// line without secrets, since a server may repeat what it was sent.
func (s Server) describe(err error) string {
	line := s.hidePassword(err.Error())
	isBreak := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	line = strings.Join(strings.FieldsFunc(strings.ToValidUTF8(line, "?"), isBreak), " ")
	return text.Cut(secret.HideMailTokens(line), maxErrorLength)
}

func (s Server) hidePassword(line string) string {
	if s.password == "" {
		return line
	}
	return strings.ReplaceAll(line, s.password, "…")
}
