package signalcli

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"time"
)

// listenHTTP opens the daemon's stream of server-sent events, which carries its notifications over HTTP.
// With a signal-cli before 0.14.4, that takes until the first keep-alive.
func (c *Client) listenHTTP(ctx context.Context, handle Handler) (*Stream, error) {
	// ctx can cancel the opening, but not the stream once it is open.
	streamCtx, endStream := context.WithCancel(context.WithoutCancel(ctx))
	stopWatching := context.AfterFunc(ctx, endStream)
	defer stopWatching()
	body, err := c.getEvents(streamCtx)
	if err != nil {
		endStream()
		return nil, err
	}

	stream := &Stream{client: c, readerExit: &readerExit{done: make(chan struct{})}, close: endStream}
	go func() {
		stream.err = readEvents(body, handle)
		if streamCtx.Err() != nil {
			stream.err = ErrClosed
		}
		endStream()
		close(stream.done)
	}()
	return stream, nil
}

// getEvents requests the event stream. The end of ctx closes the response's body, also after an error.
func (c *Client) getEvents(ctx context.Context) (io.Reader, error) {
	rpcURL, err := url.Parse(c.address)
	if err != nil {
		return nil, notSent(errBadURL)
	}
	eventsURL := rpcURL.JoinPath("..", "events")
	if c.account != "" {
		eventsURL.RawQuery = url.Values{"account": {c.account}}.Encode()
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, eventsURL.String(), nil)
	if err != nil {
		return nil, notSent(errBadURL)
	}
	resp, err := roundTrip(req, cmp.Or(c.QuietLimit, defaultQuietLimit)) //nolint:bodyclose // The end of ctx closes it.
	if err != nil {
		return nil, notSent(err)
	}
	if resp.StatusCode != http.StatusOK {
		return nil, c.refusalOf(ctx, resp.StatusCode)
	}
	return resp.Body, nil
}

// readEvents passes on each data line at once, since signal-cli puts a whole event on one.
func readEvents(body io.Reader, handle Handler) error {
	const prefix = "data:"
	lines := bufio.NewReaderSize(body, 64<<10)
	for {
		line, err := readLine(lines, len(prefix)+MaxNotification)
		if errors.Is(err, ErrTooLong) {
			handle(nil, err)
			continue
		}
		if err != nil {
			return err
		}
		if data, ok := bytes.CutPrefix(line, []byte(prefix)); ok {
			handle(bytes.TrimSpace(data), nil)
		}
	}
}

// quietLimitConn fails a read with [ErrSilent] if it waits too long. Time spent between reads does not count.
type quietLimitConn struct {
	net.Conn
	limit time.Duration
}

func (c quietLimitConn) Read(p []byte) (int, error) {
	if err := c.SetReadDeadline(time.Now().Add(c.limit)); err != nil {
		return 0, err
	}
	n, err := c.Conn.Read(p)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		err = ErrSilent
	}
	return n, err
}
