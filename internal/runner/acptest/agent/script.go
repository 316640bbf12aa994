package main

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/runner/acptest"
)

// A turn follows the script of one prompt.
type turn struct {
	*agent
	ctx        context.Context
	messageID  string
	stopReason string
	failure    *sdk.RequestError
}

func (a *agent) prompt(ctx context.Context, given params) (any, *sdk.RequestError) {
	event := acptest.Event{Kind: "prompt", Session: given.SessionID, Texts: given.texts(), Pictures: given.pictures()}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	a.mu.Lock()
	a.cancel = cancel
	a.mu.Unlock()
	a.log(event)
	appendLine(given.SessionID+sessionSuffix, event.Last())
	for _, picture := range event.Pictures {
		a.update(object{"sessionUpdate": "user_message_chunk", "content": imageBlock(picture)})
	}

	t := &turn{agent: a, ctx: ctx, messageID: "msg_" + rand.Text(), stopReason: "end_turn"}
	for line := range strings.Lines(scriptOf(event.Last())) {
		if ctx.Err() == nil {
			t.do(strings.TrimSpace(line))
		}
	}
	a.mu.Lock()
	steered := a.steered
	a.cancel, a.steered = nil, nil
	a.mu.Unlock()
	if ctx.Err() != nil {
		return object{"stopReason": "cancelled"}, nil
	}
	for _, words := range steered {
		t.say(" Steered: " + words)
	}
	return object{"stopReason": t.stopReason}, t.failure
}

// scriptOf finds the text of a hand-off, which comes as JSON in the last line.
func scriptOf(block string) string {
	var handOff struct{ From, Text string }
	lastLine := block[strings.LastIndex(block, "\n")+1:]
	if json.Unmarshal([]byte(lastLine), &handOff) == nil && handOff.From != "" {
		return handOff.Text
	}
	return block
}

func (t *turn) say(text string) {
	t.update(object{"sessionUpdate": "agent_message_chunk", "messageId": t.messageID, "content": textBlock(text)})
}

func (t *turn) do(line string) {
	word, rest, _ := strings.Cut(line, " ")
	number, _ := strconv.Atoi(rest)
	switch word {
	case "SAY":
		t.say(strings.ReplaceAll(rest, `\n`, "\n"))
	case "SHOW":
		data, err := os.ReadFile(rest)
		must(err)
		t.update(object{"sessionUpdate": "agent_message_chunk", "messageId": t.messageID, "content": imageBlock(acptest.Picture{MIMEType: "image/png", Data: data})})
	case "RUN":
		input := object{"command": rest, "description": "Run the play"}
		t.useTool(object{"name": "Bash", "kind": "execute", "title": rest, "rawInput": input})
	case "EDIT":
		before, after := "    return sum(i.price for i in cart)\n", "    if not cart:\n        return 0\n    return sum(i.price * i.count for i in cart)\n"
		t.useTool(object{
			"name": "Edit", "kind": "edit", "title": "Edit " + rest,
			"rawInput": object{"file_path": rest, "old_string": before, "new_string": after, "replace_all": false},
			"content":  []object{{"type": "diff", "path": rest, "oldText": before, "newText": after}},
		})
	case "PLAN":
		input := object{"plan": "# Plan\n\n1. Add the column\n2. Fix `cart.py`\n"}
		t.useTool(object{"name": "ExitPlanMode", "kind": "switch_mode", "title": "Approve Plan", "rawInput": input})
	case "PERMIT":
		var permission object
		must(json.Unmarshal([]byte(rest), &permission))
		t.say(t.askPermission(permission))
	case "FORM":
		reply, _ := sdk.SendRequest[json.RawMessage](t.conn, context.Background(), "elicitation/create", json.RawMessage(rest))
		t.say(string(reply))
	case "TOOL":
		t.say(t.callTool(rest))
	case "UPDATE":
		t.update(json.RawMessage(rest))
	case "STREAM":
		t.stream(rest)
	case "SLEEP":
		loop.Sleep(t.ctx, time.Duration(number)*time.Millisecond)
	case "GATE":
		for _, err := os.Stat(rest); err != nil && loop.Sleep(t.ctx, 5*time.Millisecond); {
			_, err = os.Stat(rest)
		}
	case "HANG":
		<-t.ctx.Done()
	case "DEAF":
		select {}
	case "LATER":
		time.AfterFunc(500*time.Millisecond, func() { t.say(rest) })
	case "HISTORY":
		prompts := history(t.session)
		t.say("Earlier: " + strings.Join(prompts[:len(prompts)-1], " | "))
	case "ENV":
		t.say(strings.Join(os.Environ(), "\n"))
	case "QUIET", "":
	case "END":
		t.stopReason = rest
	case "FAIL":
		t.failure = &sdk.RequestError{Code: -32603, Message: "Internal error: " + rest}
	case "CRASH":
		fmt.Fprintln(os.Stderr, "out of memory")
		os.Exit(3)
	case "GARBAGE":
		fmt.Print(strings.Repeat("Loading…\n", number))
	case "ENDLESS":
		for piece := bytes.Repeat([]byte("x"), 1<<20); ; {
			_, err := os.Stdout.Write(piece)
			must(err)
		}
	default:
		t.say("You said: " + line)
	}
}

func (t *turn) stream(arguments string) {
	var count, size, milliseconds int
	_, _ = fmt.Sscan(arguments, &count, &size, &milliseconds)
	for range count {
		start := fmt.Sprint(time.Now().UnixNano(), " ")
		t.say(start + strings.Repeat("x", max(0, size-len(start)-1)) + "\n")
		if milliseconds > 0 && !loop.Sleep(t.ctx, time.Duration(milliseconds)*time.Millisecond) {
			return
		}
	}
}

// useTool announces a call with no input, fills that in, and asks. The wider option comes first, as Gemini CLI has it.
func (t *turn) useTool(call object) {
	id := "toolu_" + rand.Text()
	t.update(object{"sessionUpdate": "tool_call", "toolCallId": id, "name": call["name"], "kind": call["kind"], "title": "Terminal", "status": "pending", "rawInput": object{}})
	call["toolCallId"], call["sessionUpdate"] = id, "tool_call_update"
	t.update(call)
	delete(call, "sessionUpdate")
	given := t.askPermission(object{"toolCall": call, "options": []object{
		{"optionId": "always", "name": "Yes, and don't ask again", "kind": "allow_always"},
		{"optionId": "once", "name": "Yes", "kind": "allow_once"},
		{"optionId": "reject", "name": "No", "kind": "reject_once"},
	}})
	status, said := "completed", map[string]string{"once": "ran", "always": "ran always"}[given]
	if said == "" {
		status, said = "failed", "refused"
	}
	t.update(object{"sessionUpdate": "tool_call_update", "toolCallId": id, "status": status})
	t.messageID = "msg_" + rand.Text()
	if given != "cancelled" {
		t.say(fmt.Sprintf("%s: %s", said, call["title"]))
	}
}

// askPermission waits for the answer even if the turn is cancelled, as the protocol has it.
func (t *turn) askPermission(permission object) (optionID string) {
	permission["sessionId"] = t.session
	type outcome struct{ Outcome, OptionID string }
	reply, _ := sdk.SendRequest[struct{ Outcome outcome }](t.conn, context.Background(), "session/request_permission", permission)
	optionID = cmp.Or(reply.Outcome.OptionID, "cancelled")
	call, _ := permission["toolCall"].(object)
	t.log(acptest.Event{Kind: "permission", Session: t.session, Texts: []string{fmt.Sprint(call["title"])}, Value: optionID})
	return optionID
}

func (t *turn) callTool(nameAndArguments string) string {
	name, arguments, _ := strings.Cut(nameAndArguments, " ")
	body, err := json.Marshal(object{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": object{"name": name, "arguments": json.RawMessage(arguments)}})
	must(err)
	request, err := http.NewRequestWithContext(t.ctx, http.MethodPost, t.server.URL, bytes.NewReader(body))
	must(err)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	for _, header := range t.server.Headers {
		request.Header.Set(header.Name, header.Value)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "The tool failed."
	}
	defer response.Body.Close()
	var reply struct {
		Result struct{ Content []struct{ Text string } }
	}
	if json.NewDecoder(response.Body).Decode(&reply) != nil || len(reply.Result.Content) == 0 {
		return "The tool failed."
	}
	return reply.Result.Content[0].Text
}
