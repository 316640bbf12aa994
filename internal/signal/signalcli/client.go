package signalcli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

const (
	// MaxReply is the longest reply that is read, in bytes. A 100 MiB attachment takes 134 MiB as base64.
	MaxReply = 160 << 20

	connectTimeout = 5 * time.Second
	// A call whose context has no deadline gets one of these.
	answerTimeout = time.Minute
	fileTimeout   = 5 * time.Minute
	// An event stream has a keep-alive every 15 s, so this much silence means that three are missing.
	defaultQuietLimit = 50 * time.Second
)

// Client calls a daemon, in single- or multi-account mode. It holds no connection,
// needs no closing and is safe for concurrent use.
//
// Each call opens a connection of its own, so a stale one never leaves a write in doubt.
// Unless the daemon's receive mode is manual, it hands messages to every socket and TCP
// connection, and a call drops them: call such a daemon over HTTP.
type Client struct {
	// QuietLimit is how long an HTTP event stream may be silent before it counts as dead. Zero means 50 s.
	QuietLimit time.Duration

	network, address, account string
	observer                  Observer
}

// overHTTP is the one value of Client.network that is not a network of package net.
const overHTTP = "http"

// OverSocket returns a client for the daemon on a Unix socket. The account
// is a number, and may be empty if the daemon has only one.
func OverSocket(path, account string) *Client {
	return &Client{network: "unix", address: path, account: account}
}

// OverTCP is [OverSocket] for a host:port.
func OverTCP(address, account string) *Client {
	return &Client{network: "tcp", address: address, account: account}
}

// OverHTTP is [OverSocket] for a URL such as http://127.0.0.1:8080/api/v1/rpc.
// The event stream is expected at /events in place of /rpc. No proxy is used and no redirect followed.
func OverHTTP(rpcURL, account string) *Client {
	return &Client{network: overHTTP, address: rpcURL, account: account}
}

// Params are a call's arguments. The daemon ignores keys that it does not know.
type Params map[string]any

// Call makes any call, adding the account, and decodes its result into result unless that is nil.
func (c *Client) Call(ctx context.Context, method string, params Params, result any) error {
	err := c.exchange(ctx, method, params, result)
	c.observe(ctx, observationOf(method, result, err))
	return err
}

func (c *Client) exchange(ctx context.Context, method string, params Params, result any) error {
	ctx, cancel := withDefaultTimeout(ctx, answerTimeout)
	defer cancel()
	if c.network == overHTTP {
		return c.callHTTP(ctx, method, params, result)
	}
	conn, err := c.connect(ctx, MaxReply, discardNotifications)
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.call(ctx, method, c.withAccount(params), result)
}

// withAccount returns a copy of params that names the client's account, if it has one.
func (c *Client) withAccount(params Params) Params {
	all := Params{}
	maps.Copy(all, params)
	if c.account != "" {
		all["account"] = c.account
	}
	return all
}

// withDefaultTimeout applies timeout only if ctx has no deadline of its own.
func withDefaultTimeout(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	if _, ok := ctx.Deadline(); ok {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, timeout)
}

func dial(ctx context.Context, network, address string) (net.Conn, error) {
	return (&net.Dialer{Timeout: connectTimeout}).DialContext(ctx, network, address)
}

func encodeRequest(id int64, method string, params Params) ([]byte, error) {
	return json.Marshal(map[string]any{"jsonrpc": "2.0", "id": id, "method": method, "params": params})
}

// reply is the daemon's answer to one request.
type reply struct {
	// ID is null when the daemon could not read the request.
	ID     json.RawMessage `json:"id"`
	Result json.RawMessage `json:"result"`
	Error  *struct {
		Code    int             `json:"code"`
		Message string          `json:"message"`
		Data    json.RawMessage `json:"data"`
	} `json:"error"`
}

var errUnreadable = errors.New("its reply could not be read")

// decode returns the reply's error, or else decodes its result into result unless that is nil.
func (r reply) decode(result any) error {
	if r.Error != nil {
		return r.rpcError()
	}
	if r.Result == nil {
		return noReply(errUnreadable)
	}
	if result == nil {
		return nil
	}
	if err := json.Unmarshal(r.Result, result); err != nil {
		return noReply(errUnreadable) // The decoder's own error could quote the reply.
	}
	return nil
}

func (r reply) rpcError() *RPCError {
	refusal := &RPCError{Code: r.Error.Code, Message: text.RedactPhones(cmp.Or(r.Error.Message, "no reason given"))}
	var data struct{ Response *Sent }
	if err := json.Unmarshal(r.Error.Data, &data); err == nil { // Only a failed write has data of this shape.
		refusal.Response = data.Response
	}
	return refusal
}
