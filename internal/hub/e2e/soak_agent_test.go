//go:build linux

package e2e

// This file is the soak's load from agents that call the hub's tools.

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/hub"
)

// soakAgent is the life of one agent, from its key to the deletion of its chat and files.
func soakAgent(owner caller, name, wakeLink string, turns *pace, until time.Time) error {
	var setup hub.Setup
	if err := owner.json("POST", "/api/v1/agents", object{"name": name}, &setup); err != nil {
		return err
	}
	agent := caller{base: owner.base, secret: setup.Key}
	if err := agent.tool("set_wake_link", object{"url": wakeLink}, &object{}); err != nil {
		return err
	}
	err := turns.repeat(until, func() error { return soakTurn(owner, agent, setup.ChatID) })
	return errors.Join(err,
		owner.json("DELETE", "/api/v1/agents/"+setup.AgentID, nil, &object{}),
		owner.json("DELETE", "/api/v1/chats/"+setup.ChatID, nil, &object{}))
}

// soakTurn makes some calls, passes a file, and drops four connections.
func soakTurn(owner, agent caller, chatID string) error {
	text := fmt.Sprint("**turn** ", rand.Text())
	var asked hub.RequestState
	_, err := owner.post(chatID, text)
	return errors.Join(err,
		passFile(owner, agent, chatID),
		agent.tool("wait_for_messages", object{}, &object{}),
		agent.tool("request_approval", object{"action": text}, &asked),
		owner.json("POST", "/api/v1/requests/"+asked.ID+"/answer", object{"decision": "approve"}, &object{}),
		agent.tool("get_request", object{"request_id": asked.ID}, &object{}),
		agent.tool("read_chat", object{"chat_id": chatID}, &object{}),
		agent.tool("search_messages", object{"query": "turn"}, &object{}),
		agent.tool("reply", object{"chat_id": chatID, "text": text}, &object{}),
		agent.tool("check_messages", object{}, &object{}),
		owner.json("GET", "/api/v1/chats/"+chatID+"/messages?limit=20", nil, &object{}),
		hangUp(agent, "POST", "/files?name=endless.txt", nil, neverEnding{}),
		hangUp(agent, "POST", "/mcp", toolCall("wait_for_messages", object{"timeout_seconds": 300}), nil),
		hangUp(owner, "GET", "/api/v1/events", nil, nil),
		hangUp(agent, "POST", "/mcp", nil, neverEnding{}),
	)
}

// passFile has the owner post a file of two chunks, and the agent download it.
func passFile(owner, agent caller, chatID string) error {
	content := bytes.Repeat([]byte(rand.Text()), 12_000)
	id, err := postFile(owner, chatID, "", "notes.txt", content)
	if err != nil {
		return err
	}
	return compareDownload(agent, "/files/"+id, content)
}

// postFile uploads a file as the owner, and posts it with text.
func postFile(owner caller, chatID, text, name string, content []byte) (fileID string, err error) {
	req, err := owner.request("POST", "/api/v1/files?name="+name, nil)
	if err != nil {
		return "", err
	}
	req.Body, req.GetBody, req.ContentLength = io.NopCloser(bytes.NewReader(content)), nil, int64(len(content))
	res, err := browser.Do(req)
	if err != nil {
		return "", err
	}
	defer res.Body.Close()
	if res.StatusCode != http.StatusOK {
		return "", fmt.Errorf("the upload of %s gave %s", name, res.Status)
	}
	var file attachment.File
	if err := json.NewDecoder(res.Body).Decode(&file); err != nil {
		return "", err
	}
	return file.ID, owner.json("POST", "/api/v1/chats/"+chatID+"/messages", object{"text": text, "files": []string{file.ID}}, &object{})
}

// compareDownload downloads a file, and compares it with what was sent.
func compareDownload(reader caller, path string, sent []byte) error {
	status, content, err := reader.send("GET", path, nil)
	if err != nil {
		return err
	}
	if !bytes.Equal(content, sent) {
		return fmt.Errorf("%s gave %d and %d bytes, which are not the %d that were sent", path, status, len(content), len(sent))
	}
	return nil
}

// neverEnding is a request body that trickles.
type neverEnding struct{}

func (neverEnding) Read(p []byte) (int, error) {
	time.Sleep(time.Millisecond)
	return copy(p, " "), nil
}

// hangUp drops a connection in the middle of its request or its answer.
func hangUp(c caller, method, path string, body any, instead io.Reader) error {
	req, err := c.request(method, path, body)
	if err != nil {
		return err
	}
	if instead != nil {
		req.Body, req.GetBody, req.ContentLength = io.NopCloser(instead), nil, -1
	}
	ctx, cancel := context.WithTimeout(context.Background(), 15*time.Millisecond)
	defer cancel()
	res, err := browser.Do(req.WithContext(ctx))
	if err == nil {
		_, err = io.Copy(io.Discard, res.Body)
		_ = res.Body.Close()
	}
	if ctx.Err() == nil {
		return fmt.Errorf("%s %s ended before it was dropped: %w", method, path, err)
	}
	return nil
}
