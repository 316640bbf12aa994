package server

import (
	"net"
	"time"
)

// clientTimeout is how long a client has to send a request, or to take one write.
const clientTimeout = 30 * time.Second

// writeTimeoutListener gives each write a deadline, which drops clients that
// stop reading. A deadline on the whole response, as net/http offers, would cut
// waits and event streams short.
type writeTimeoutListener struct{ net.Listener }

func (l writeTimeoutListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return writeTimeoutConn{conn.(*net.TCPConn)}, nil
}

type writeTimeoutConn struct{ *net.TCPConn }

func (c writeTimeoutConn) Write(p []byte) (int, error) {
	if err := c.SetWriteDeadline(time.Now().Add(clientTimeout)); err != nil {
		return 0, err
	}
	return c.TCPConn.Write(p)
}
