package signalcli

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// Handler takes each notification in order, as a line for [ParseNotification] that it may keep.
// For one past [MaxNotification] it gets [ErrTooLong] instead, and the stream goes on.
//
// While it runs nothing is read, which soon stalls the whole daemon, so it
// must not wait for a method of its [Stream].
type Handler func(line []byte, err error)

func discardNotifications([]byte, error) {}

// onlyFor returns a handler that drops what a multi-account daemon receives for its other accounts.
// A line whose account cannot be read is passed on, since it may be ours.
func (h Handler) onlyFor(account string) Handler {
	return func(line []byte, err error) {
		notification, _ := ParseNotification(line)
		if notification.Account == "" || notification.Account == account {
			h(line, err)
		}
	}
}

// Stream is a lasting connection on which notifications arrive. It never reconnects.
type Stream struct {
	*readerExit
	client *Client
	conn   *connection // nil for an event stream
	close  func()
}

// Listen opens a stream of the client's account, which lasts until it is closed: ctx bounds
// only the opening. A nil handle discards the notifications.
//
// Messages come at once over HTTP. On a socket or TCP, a daemon in manual mode sends
// none until [Stream.Subscribe], and a daemon in any other mode sends each twice after it.
func (c *Client) Listen(ctx context.Context, handle Handler) (*Stream, error) {
	if handle == nil {
		handle = discardNotifications
	} else if c.account != "" {
		handle = handle.onlyFor(c.account)
	}
	if c.network == overHTTP {
		return c.listenHTTP(ctx, handle)
	}
	conn, err := c.connect(ctx, MaxNotification, handle)
	if err != nil {
		return nil, err
	}
	return &Stream{readerExit: &conn.readerExit, client: c, conn: conn, close: func() { _ = conn.Close() }}, nil
}

// Subscribe switches receiving on, and returns the subscription's id, which may be 0.
// An event stream is subscribed while it is open, so there it does nothing.
func (s *Stream) Subscribe(ctx context.Context) (id int, err error) {
	if s.conn == nil {
		return 0, nil
	}
	err = s.call(ctx, "subscribeReceive", s.client.withAccount(nil), &id)
	return id, err
}

// Unsubscribe ends a subscription. Once it returns, the daemon has printed all that it took
// for this subscriber. An event stream is closed instead, with no such promise.
func (s *Stream) Unsubscribe(ctx context.Context, id int) error {
	if s.conn == nil {
		s.Close()
		return nil
	}
	return s.call(ctx, "unsubscribeReceive", Params{"subscription": id}, nil)
}

// Ping checks that the daemon still answers.
func (s *Stream) Ping(ctx context.Context) error {
	if s.conn == nil {
		return s.client.Call(ctx, "version", nil, nil)
	}
	return s.call(ctx, "version", Params{}, nil)
}

func (s *Stream) call(ctx context.Context, method string, params Params, result any) error {
	ctx, cancel := withDefaultTimeout(ctx, answerTimeout)
	defer cancel()
	return s.conn.call(ctx, method, params, result)
}

// Done is closed once the stream has ended and its handler has returned.
func (s *Stream) Done() <-chan struct{} { return s.done }

// Err says why the stream ended, and is nil until then.
func (s *Stream) Err() error {
	select {
	case <-s.done:
		return text.RedactPhonesInError(s.err)
	default:
		return nil
	}
}

// Close ends the stream, and waits for its handler to return.
func (s *Stream) Close() {
	s.close()
	<-s.done
}
