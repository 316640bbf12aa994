// Command go-bot is a small wigwag agent, built on the MCP Go SDK.
//
// It echoes what it is told. Told "deploy", it asks for approval first.
//
//	WIGWAG_URL=http://127.0.0.1:8787 WIGWAG_KEY=wgk_... go run ./examples/go-bot
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type message struct {
	ChatID           string `json:"chat_id"`
	ID               string `json:"message_id"`
	FromRole         string `json:"from_role"`
	Text             string `json:"text"`
	ExpectsYourReply bool   `json:"expects_your_reply"`
	// Request is set by the hub alone, so no text can pass for an approval.
	Request *struct{ Status string } `json:"request"`
}

// args are the arguments of one tool call.
type args map[string]any

func main() {
	url, key := os.Getenv("WIGWAG_URL"), os.Getenv("WIGWAG_KEY")
	if url == "" || key == "" {
		log.Fatal("Set WIGWAG_URL and WIGWAG_KEY from the agent's setup message.")
	}
	log.Fatal(run(context.Background(), url, key))
}

func run(ctx context.Context, url, key string) error {
	client := mcp.NewClient(&mcp.Implementation{Name: "go-bot", Version: "1"}, nil)
	transport := &mcp.StreamableClientTransport{
		// The address may be given with or without /mcp.
		Endpoint:   strings.TrimSuffix(strings.TrimRight(url, "/"), "/mcp") + "/mcp",
		HTTPClient: &http.Client{Transport: bearer(key)},
	}
	session, err := client.Connect(ctx, transport, nil)
	if err != nil {
		return fmt.Errorf("connect (check WIGWAG_URL and WIGWAG_KEY): %w", err)
	}
	defer session.Close()
	b := bot{session}

	// The bot first answers what came while it was off, and then waits for more.
	tool := "get_new_messages"
	for {
		var page struct {
			Messages []message
			More     bool
		}
		if err := b.call(ctx, tool, args{"limit": 100}, &page); err != nil {
			return err
		}
		answered := false
		for _, m := range page.Messages {
			if err := b.handle(ctx, m); err != nil {
				return err
			}
			answered = answered || m.ExpectsYourReply
		}
		// What expects a reply comes first, so a page without any ends the backlog.
		if !page.More || !answered {
			tool = "wait_for_messages"
		}
	}
}

type bot struct{ session *mcp.ClientSession }

// handle answers one message, if it expects a reply. The outcome of a request arrives as such a message too.
func (b bot) handle(ctx context.Context, m message) error {
	reply := func(text string) error {
		return b.call(ctx, "reply", args{"chat_id": m.ChatID, "replying_to": m.ID, "text": text}, new(any))
	}
	switch {
	case !m.ExpectsYourReply:
		return nil
	case m.Request != nil && m.Request.Status == "approved":
		return reply("Deployed.")
	case m.Request != nil:
		return reply("Not deployed: the request was " + m.Request.Status + ".")
	case m.FromRole == "owner" && strings.EqualFold(strings.TrimSpace(m.Text), "deploy"):
		// The answer comes back as a message, so the bot is free meanwhile.
		if err := b.call(ctx, "request_approval", args{"chat_id": m.ChatID, "action": "Deploy the demo", "wait_seconds": 0}, new(any)); err != nil {
			return err
		}
		return b.call(ctx, "mark_read", args{"chat_id": m.ChatID}, new(any))
	}
	return reply(fmt.Sprintf("You said: %.1000s", m.Text))
}

// call runs a tool, and waits out rate limits.
func (b bot) call(ctx context.Context, tool string, arguments args, result any) error {
	for {
		answer, err := b.session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments})
		if err != nil {
			return fmt.Errorf("%s: %w", tool, err)
		}
		text := []byte(answer.Content[0].(*mcp.TextContent).Text)
		if !answer.IsError {
			return json.Unmarshal(text, result)
		}
		var failure struct {
			Error struct {
				Code, Message string
				Details       struct {
					RetryAfter int `json:"retry_after_seconds"`
				}
			}
		}
		if err := json.Unmarshal(text, &failure); err != nil {
			return err
		}
		if failure.Error.Code != "rate_limited" {
			return errors.New(tool + ": " + failure.Error.Message)
		}
		time.Sleep(time.Duration(failure.Error.Details.RetryAfter) * time.Second)
	}
}

// bearer signs every request with the agent's key.
type bearer string

func (key bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(key))
	return http.DefaultTransport.RoundTrip(r)
}
