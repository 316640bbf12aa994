package signalclitest

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// replyDelay holds back every other reply on a connection, so that the next overtakes it.
const replyDelay = 3 * time.Millisecond

// serveLines serves JSON-RPC on a socket, TCP or stdio: one request on each line, each in a goroutine of its own.
func (d *daemon) serveLines(in io.Reader, out io.Writer, hangUp func()) {
	client := &peer{out: out, hangUp: hangUp}
	stopWatching := context.AfterFunc(d.ctx, hangUp)
	defer stopWatching()
	if d.mode != Manual {
		d.subscribe(client, allAccounts, automaticFrame)
	}

	var running sync.WaitGroup
	lines := bufio.NewReader(in)
	for count := 0; ; count++ {
		line, _ := lines.ReadBytes('\n') // A last line with no end is run too.
		if len(line) == 0 {
			break
		}
		running.Go(func() {
			answer := errorReply(nil, refuse(signalcli.CodeParse, "Empty input line"))
			if len(bytes.TrimSpace(line)) > 0 {
				answer = d.handle(line, client, hangUp)
			}
			if count%2 == 0 {
				time.Sleep(replyDelay)
			}
			if answer != nil {
				client.printf("%s\n", answer)
			}
		})
	}
	d.unsubscribePeer(client)
	running.Wait()
	d.unsubscribePeer(client) // One of the last calls may have subscribed.
	hangUp()
}

func errorReply(id any, rpcError any) []byte {
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","error":%s,"id":%s}`, encode(rpcError), encode(id))
}

// handle returns the reply to a request or a batch, or nil if it gets none. Over HTTP, client is nil.
func (d *daemon) handle(body []byte, client *peer, hangUp func()) []byte {
	var request any
	if len(body) > 0 {
		if !json.Valid(body) {
			return errorReply(nil, refuse(signalcli.CodeParse, "Malformed JSON"))
		}
		_ = decode(body, &request) // Valid JSON always decodes into an any.
	}
	switch request := request.(type) {
	case object:
		return d.handleOne(request, client, hangUp)
	case []any:
		return d.handleBatch(request, client, hangUp)
	}
	return errorReply(nil, refuse(signalcli.CodeInvalidRequest, "unexpected type: "+jacksonTypeOf(request)))
}

// jacksonTypeOf names a JSON scalar's type as signal-cli's JSON library does.
func jacksonTypeOf(scalar any) string {
	switch scalar.(type) {
	case string:
		return "STRING"
	case json.Number:
		return "NUMBER"
	case bool:
		return "BOOLEAN"
	}
	return "MISSING"
}

// handleBatch answers in reverse, since the real one keeps no order.
func (d *daemon) handleBatch(batch []any, client *peer, hangUp func()) []byte {
	if len(batch) == 0 {
		return errorReply(nil, refuse(signalcli.CodeInvalidRequest, "invalid request"))
	}
	var answers [][]byte
	for _, item := range slices.Backward(batch) {
		if answer := d.handleOne(item, client, hangUp); answer != nil {
			answers = append(answers, answer)
		}
	}
	if answers == nil {
		return nil
	}
	return fmt.Appendf(nil, "[%s]", bytes.Join(answers, []byte(",")))
}

func (d *daemon) handleOne(item any, client *peer, hangUp func()) []byte {
	id, call, refused := parseRequest(item)
	if refused != nil {
		return errorReply(id, refused)
	}
	response := d.dispatch(call, client)
	switch {
	case response.HangUp:
		hangUp()
		return nil
	case id == nil:
		return nil // A request with no id is carried out, and gets no reply.
	case response.Error != nil:
		return errorReply(id, json.RawMessage(response.Error))
	}
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","result":%s,"id":%s}`, response.Result, encode(id))
}

// parseRequest also returns the id of a request that it refuses.
func parseRequest(item any) (id any, call Call, refused *refusal) {
	request, isObject := item.(object)
	id = request["id"]
	for key := range request {
		if !slices.Contains([]string{"jsonrpc", "id", "method", "params"}, key) {
			return id, Call{}, refuse(signalcli.CodeInvalidRequest, "Unrecognized field")
		}
	}
	method, _ := request["method"].(string)
	params, paramsAreObject := request["params"].(object)
	paramsAreMalformed := request["params"] != nil && !paramsAreObject
	switch {
	case !isObject || paramsAreMalformed:
		return id, Call{}, refuse(signalcli.CodeInvalidRequest, "Cannot deserialize value")
	case request["jsonrpc"] != "2.0":
		return id, Call{}, refuse(signalcli.CodeInvalidRequest, "only jsonrpc version 2.0 is supported")
	case method == "":
		return id, Call{}, refuse(signalcli.CodeInvalidRequest, "method field must be set")
	}
	return id, Call{Method: method, Params: params}, nil
}
