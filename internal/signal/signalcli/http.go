package signalcli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
	"time"
)

const noQuietLimit time.Duration = 0

// roundTrip makes one request on a new connection. net/http repeats a request only on a
// reused connection or over HTTP/2, and this transport has neither, nor a proxy or redirects.
// A read fails after quietLimit without data, unless that is noQuietLimit.
func roundTrip(req *http.Request, quietLimit time.Duration) (*http.Response, error) {
	if user := req.URL.User; user != nil {
		password, _ := user.Password()
		req.SetBasicAuth(user.Username(), password)
	}
	transport := &http.Transport{
		DisableKeepAlives:   true,
		DisableCompression:  true,
		TLSHandshakeTimeout: connectTimeout,
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := dial(ctx, network, address)
			if err != nil {
				return nil, err
			}
			if quietLimit == noQuietLimit {
				return conn, nil
			}
			return quietLimitConn{Conn: conn, limit: quietLimit}, nil
		},
	}
	return transport.RoundTrip(req)
}

// The URL may hold a password, so it stays out of the error.
var errBadURL = errors.New("its URL is malformed; write it like http://127.0.0.1:8080/api/v1/rpc")

// post makes a call, and returns the body of its reply.
func (c *Client) post(ctx context.Context, method string, params Params) (io.ReadCloser, error) {
	body, length, err := requestBody(method, c.withAccount(params))
	if err != nil {
		return nil, notSent(err)
	}
	// Once there is a connection, the daemon may have the request, unless some of that is sure not to have left.
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	outgoing := &sealableBody{source: body, unread: length}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.address, outgoing)
	if err != nil {
		return nil, notSent(errBadURL)
	}
	req.ContentLength = length
	req.Header.Set("Content-Type", "application/json")
	resp, err := roundTrip(req, noQuietLimit)
	if err != nil {
		switch {
		case !connected.Load():
			return nil, notSent(err)
		case outgoing.seal() > 0:
			return nil, notSent(fmt.Errorf("%w: %w", errRequestCut, err))
		}
		return nil, noReply(err)
	}
	if resp.StatusCode != http.StatusOK {
		_ = resp.Body.Close()
		return nil, c.refusalOf(ctx, resp.StatusCode)
	}
	return resp.Body, nil
}

func (c *Client) callHTTP(ctx context.Context, method string, params Params, result any) error {
	answer, err := c.post(ctx, method, params)
	if err != nil {
		return err
	}
	defer answer.Close()
	body, err := io.ReadAll(io.LimitReader(answer, MaxReply+1))
	if err != nil {
		return noReply(err)
	}
	if len(body) > MaxReply {
		return noReply(tooLong(MaxReply))
	}
	var parsed reply
	if err := json.Unmarshal(body, &parsed); err != nil {
		return noReply(errUnreadable)
	}
	return parsed.decode(result)
}

// statusError is the error for a status other than 200. It is [ErrNotSent] only for a status that is given
// before a call is carried out. Any other may come from a gateway that had passed the call on.
func statusError(status int) error {
	switch status {
	case http.StatusMisdirectedRequest:
		return notSent(errors.New("it refuses that host or port (HTTP 421); use the name and port that it listens on"))
	case http.StatusMovedPermanently, http.StatusFound, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return notSent(fmt.Errorf("its URL redirects (HTTP %d); give the final one", status))
	case http.StatusBadRequest:
		return notSent(errors.New("it refuses the request (HTTP 400); check that it has the account"))
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound, http.StatusMethodNotAllowed,
		http.StatusRequestEntityTooLarge, http.StatusUnsupportedMediaType:
		return notSent(fmt.Errorf("HTTP %d; check its URL, which usually ends in /api/v1/rpc", status))
	}
	return noReply(fmt.Errorf("HTTP %d", status))
}
