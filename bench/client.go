package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
)

// The clients are bare JSON-RPC. They share the processor with the servers,
// so a heavier one would bring every ratio nearer to 1.

const protocol = "2025-11-25"

type object = map[string]any

// An exchange sends one message and decodes its answer.
type exchange func(message, answer any) error

func request(method string, params object) object {
	return object{"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
}

// call returns a tool's result, if good accepts it.
func call[T any](send exchange, tool string, args object, good func(T) bool) (T, error) {
	var answer struct {
		Error  json.RawMessage
		Result struct {
			IsError           bool
			Content           json.RawMessage
			StructuredContent T
		}
	}
	var none T
	if err := send(request("tools/call", object{"name": tool, "arguments": args}), &answer); err != nil {
		return none, err
	}
	refused := answer.Error != nil || answer.Result.IsError
	if refused || !good(answer.Result.StructuredContent) {
		return none, fmt.Errorf("wrong answer to %s %v: %s%.500s", tool, args, answer.Error, answer.Result.Content)
	}
	return answer.Result.StructuredContent, nil
}

// A session is an MCP server on stdio.
type session struct {
	process
	in  io.WriteCloser
	out *bufio.Reader
}

func openSession(p process) (*session, error) {
	in, err := p.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := p.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := p.Start(); err != nil {
		return nil, err
	}
	s := &session{p, in, bufio.NewReader(out)}
	if err := s.initialize(); err != nil {
		s.stop()
		return nil, err
	}
	return s, nil
}

func (s *session) initialize() error {
	hello := object{"protocolVersion": protocol, "capabilities": object{}, "clientInfo": object{"name": "bench", "version": "1"}}
	if err := s.send(request("initialize", hello), &struct{}{}); err != nil {
		return err
	}
	return json.NewEncoder(s.in).Encode(object{"jsonrpc": "2.0", "method": "notifications/initialized"})
}

func (s *session) send(message, answer any) error {
	if err := json.NewEncoder(s.in).Encode(message); err != nil {
		return err
	}
	line, err := s.out.ReadBytes('\n')
	if err != nil {
		return err
	}
	return json.Unmarshal(line, answer)
}

// A server is the hub or the baseline, on loopback.
type server struct {
	process
	Listening string
	client    *http.Client
}

func startServer(p process) (*server, error) {
	out, err := p.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := p.Start(); err != nil {
		return nil, err
	}
	s := &server{process: p, client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: busyAgents}}}
	if err := json.NewDecoder(out).Decode(s); err != nil {
		s.stop()
		return nil, fmt.Errorf("start %s: %w", p.Path, err)
	}
	return s, nil
}

func (s *server) stop() {
	s.client.CloseIdleConnections()
	s.process.stop()
}

// at posts to a path with a key or token.
func (s *server) at(ctx context.Context, path, secret string) exchange {
	return func(message, answer any) error {
		body, err := json.Marshal(message)
		if err != nil {
			return err
		}
		req, err := http.NewRequestWithContext(ctx, http.MethodPost, s.Listening+path, bytes.NewReader(body))
		if err != nil {
			return err
		}
		req.Header = http.Header{
			"Authorization": {"Bearer " + secret}, "Mcp-Protocol-Version": {protocol},
			"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
		}
		res, err := s.client.Do(req)
		if err != nil {
			return err
		}
		defer res.Body.Close()
		if body, err = io.ReadAll(res.Body); err != nil {
			return err
		}
		if res.StatusCode != http.StatusOK {
			return fmt.Errorf("POST %s: %s: %s", path, res.Status, body)
		}
		return json.Unmarshal(body, answer)
	}
}
