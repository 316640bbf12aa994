package signalcli

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net"
	"strconv"
	"sync"
)

// connection is a socket or TCP connection to the daemon, with one JSON-RPC message on each line.
// Replies come in any order, between notifications, so a goroutine reads them and matches each to its call by id.
type connection struct {
	net.Conn
	readerExit

	writeMu sync.Mutex

	// mu guards the fields below.
	mu     sync.Mutex
	lastID int64
	// pending has, by id, a channel for each call that awaits its reply.
	pending map[string]chan callResult
}

// callResult is a call's reply, or why it has none.
type callResult struct {
	reply reply
	err   error
}

// readerExit tells when and why a reading goroutine stopped. Read err only after done is closed.
type readerExit struct {
	done chan struct{}
	err  error
}

// connect opens a connection that reads lines of up to lineLimit bytes, and passes those that are not replies to handle.
func (c *Client) connect(ctx context.Context, lineLimit int, handle Handler) (*connection, error) {
	netConn, err := dial(ctx, c.network, c.address)
	if err != nil {
		return nil, notSent(err)
	}
	conn := &connection{
		Conn:       netConn,
		readerExit: readerExit{done: make(chan struct{})},
		pending:    map[string]chan callResult{},
	}
	go func() {
		conn.err = conn.readUntilClosed(lineLimit, handle)
		_ = conn.Close()
		close(conn.done)
	}()
	return conn, nil
}

// resultPrefix is how signal-cli begins a successful reply. The id comes last, so it is lost with an oversized one.
var resultPrefix = []byte(`{"jsonrpc":"2.0","result"`)

func (c *connection) readUntilClosed(lineLimit int, handle Handler) error {
	lines := bufio.NewReaderSize(c.Conn, 64<<10)
	for {
		line, err := readLine(lines, lineLimit)
		switch {
		case err == nil:
			c.routeLine(line, handle)
		case errors.Is(err, ErrTooLong) && bytes.HasPrefix(line, resultPrefix):
			c.finishCall(nil, callResult{err: noReply(err)})
		case errors.Is(err, ErrTooLong):
			handle(nil, err)
		case errors.Is(err, net.ErrClosed):
			return ErrClosed
		default:
			return err
		}
	}
}

// routeLine passes a reply to its call, and any other line that is not blank to handle.
func (c *connection) routeLine(line []byte, handle Handler) {
	if len(bytes.TrimSpace(line)) == 0 {
		return
	}
	var answer reply
	if err := json.Unmarshal(line, &answer); err != nil {
		handle(line, nil) // It may be a damaged message, which the handler has to count.
		return
	}
	if answer.ID == nil {
		handle(line, nil)
		return
	}
	c.finishCall(answer.ID, callResult{reply: answer})
}

// finishCall ends the call with this id. A result with no id ends the only pending call, and is dropped if there are several.
func (c *connection) finishCall(id json.RawMessage, result callResult) {
	c.mu.Lock()
	defer c.mu.Unlock()
	hasNoID := id == nil || string(id) == "null"
	isForOnlyCall := hasNoID && len(c.pending) == 1
	for key, waiter := range c.pending {
		if key == string(id) || isForOnlyCall {
			waiter <- result
			delete(c.pending, key)
			return
		}
	}
}

// registerCall returns a new call's id and the channel for its result. Call forget when the wait is over.
func (c *connection) registerCall() (id int64, waiter chan callResult, forget func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastID++
	key := strconv.FormatInt(c.lastID, 10)
	waiter = make(chan callResult, 1)
	c.pending[key] = waiter
	return c.lastID, waiter, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.pending, key)
	}
}

func (c *connection) call(ctx context.Context, method string, params Params, result any) error {
	id, waiter, forget := c.registerCall()
	defer forget()
	request, err := encodeRequest(id, method, params)
	if err != nil {
		return notSent(err)
	}
	if err := c.writeLine(ctx, request); err != nil {
		return err
	}

	var got callResult
	select {
	case got = <-waiter:
	case <-c.done:
		got.err = noReply(c.err)
	case <-ctx.Done():
		got.err = noReply(ctx.Err())
	}
	if len(waiter) > 0 { // The reply came just before the connection or ctx ended, and it counts.
		got = <-waiter
	}
	if got.err != nil {
		return got.err
	}
	return got.reply.decode(result)
}

func (c *connection) writeLine(ctx context.Context, request []byte) error {
	c.writeMu.Lock()
	defer c.writeMu.Unlock()
	if err := ctx.Err(); err != nil {
		return notSent(err)
	}
	// Half a line spoils the connection, so a cancelled write closes it.
	stopWatching := context.AfterFunc(ctx, func() { _ = c.Close() })
	defer stopWatching()
	written, err := c.Write(append(request, '\n'))
	if err == nil {
		return nil
	}
	if written < len(request) {
		return notSent(err)
	}
	return noReply(err) // Only the line end is missing, and the daemon also runs a last line that has none.
}
