package admission

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
)

const (
	// freeHeaderBytes fit in the buffer that baseBytes stands for.
	freeHeaderBytes = 4 << 10
	// headerGrowth is how many times their size very short headers take, once they are parsed.
	headerGrowth = 16
)

// Protect puts server behind the gate. It returns the listener to serve on. Wrap any TLS listener around that one.
//
// It turns HTTP/2 off. There net/http keeps streams that no handler sees, with their headers,
// for as long as the client grants no window, so their memory could not be accounted for.
func (g *Gate) Protect(server *http.Server, socket net.Listener) net.Listener {
	server.Protocols = new(http.Protocols)
	server.Protocols.SetHTTP1(true)
	server.Handler = g.limitCalls(server.Handler)
	server.ConnContext = withConnection
	return listener{Listener: socket, pool: g.connections}
}

type listener struct {
	net.Listener
	pool *pool
}

func (l listener) Accept() (net.Conn, error) {
	socket, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	c := &connection{Conn: socket, pool: l.pool}
	c.beginWaiting(baseBytes)
	return c, nil
}

// A connection takes memory from its pool while it is idle or sends headers, until it has once shown a key.
// During a call, it is the call that is accounted for.
type connection struct {
	net.Conn
	pool *pool
	// isTrusted says that a call on it has shown a valid key.
	isTrusted atomic.Bool

	mu sync.Mutex
	// hold is set while the hub waits for a call. It began at idleBytes, and bytesRead have come since.
	hold      *hold
	idleBytes int64
	bytesRead int64
	isClosed  bool
}

type connectionKey struct{}

func withConnection(ctx context.Context, conn net.Conn) context.Context {
	if secure, isTLS := conn.(*tls.Conn); isTLS {
		conn = secure.NetConn()
	}
	return context.WithValue(ctx, connectionKey{}, conn)
}

func connectionIn(ctx context.Context) *connection {
	return ctx.Value(connectionKey{}).(*connection)
}

func (c *connection) trust() { c.isTrusted.Store(true) }

func (c *connection) beginCall() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.endWaiting()
}

// endCall goes on accounting for r. net/http keeps it while it waits to send the answer, or for a body that nobody read.
func (c *connection) endCall(r *http.Request) {
	if !c.isTrusted.Load() {
		c.beginWaiting(weightOf(r))
	}
}

func (c *connection) beginWaiting(idleBytes int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.isClosed {
		return
	}
	c.hold = c.pool.newHold("", c.hangUp)
	c.idleBytes, c.bytesRead = idleBytes, 0
	_ = c.hold.growTo(idleBytes) // A hold that is cut off has been interrupted.
}

// hangUp does not wait for the connection's reader, as closing does.
func (c *connection) hangUp() { go c.Conn.Close() }

func (c *connection) endWaiting() {
	if c.hold != nil {
		c.hold.release()
		c.hold = nil
	}
}

func (c *connection) Read(into []byte) (int, error) {
	n, err := c.Conn.Read(into)
	if c.isTrusted.Load() {
		return n, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.hold == nil {
		return n, err
	}
	c.bytesRead += int64(n)
	headerBytes := headerGrowth * max(0, c.bytesRead-freeHeaderBytes)
	if refusal := c.hold.growTo(c.idleBytes + headerBytes); refusal != nil {
		return 0, net.ErrClosed
	}
	return n, err
}

func (c *connection) Close() error {
	c.mu.Lock()
	c.isClosed = true
	c.endWaiting()
	c.mu.Unlock()
	return c.Conn.Close()
}

// CloseWrite lets net/http end an answer so that a client which is still sending gets it.
func (c *connection) CloseWrite() error {
	if tcp, canHalfClose := c.Conn.(interface{ CloseWrite() error }); canHalfClose {
		return tcp.CloseWrite()
	}
	return nil
}
