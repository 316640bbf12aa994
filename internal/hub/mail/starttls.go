package mail

// The SMTP library's own STARTTLS always greets as "localhost", which Google
// Workspace's relay refuses. So the steps before TLS are taken here.

import (
	"bufio"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/textproto"
	"strings"
)

// maxPlainBytes bounds what a relay may say before TLS begins.
const maxPlainBytes = 64 << 10

// switchToTLS greets the relay as domain, and returns the connection encrypted.
// Whatever else the relay sent in the clear is dropped.
func switchToTLS(conn net.Conn, domain string, config *tls.Config) (net.Conn, error) {
	answers := textproto.NewReader(bufio.NewReader(io.LimitReader(conn, maxPlainBytes)))
	command := func(line string, wantCode int) error {
		if _, err := io.WriteString(conn, line+"\r\n"); err != nil {
			return err
		}
		_, _, err := answers.ReadResponse(wantCode)
		return err
	}
	if _, _, err := answers.ReadResponse(220); err != nil {
		return nil, err
	}
	if err := command("EHLO "+domain, 250); err != nil {
		return nil, fmt.Errorf("EHLO: %w", err)
	}
	if err := command("STARTTLS", 220); err != nil {
		return nil, fmt.Errorf("STARTTLS: %w", err)
	}
	encrypted := tls.Client(conn, config)
	return greetedConn{encrypted, io.MultiReader(strings.NewReader("220 ready\r\n"), encrypted)}, nil
}

// A greetedConn starts with the greeting that the library waits for, which a relay does not repeat after STARTTLS.
type greetedConn struct {
	net.Conn
	incoming io.Reader
}

func (c greetedConn) Read(p []byte) (int, error) { return c.incoming.Read(p) }
