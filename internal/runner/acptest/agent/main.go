// Command agent is the scripted ACP agent that package acptest describes.
package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"flag"
	"log/slog"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/wigwag-mcp/wigwag/internal/runner/acptest"
)

var (
	steers    = flag.Bool("steer", false, "take messages in mid-turn")
	loadOnly  = flag.Bool("load-only", false, "have session/load, which replays, and neither session/resume nor session/list")
	noModes   = flag.Bool("no-modes", false, "offer no modes")
	blind     = flag.Bool("blind", false, "take no pictures")
	signedOut = flag.Bool("signed-out", false, "open no session")
	mute      = flag.Bool("mute", false, "never answer")
	stubborn  = flag.Bool("stubborn", false, "ignore SIGTERM and the end of input, and start a child that does so too")
)

// inUseMark is a file that makes a session count as open at the desk.
const inUseMark = "in-use"

type object = map[string]any

type agent struct {
	conn  *sdk.Connection
	ready chan struct{}

	mu          sync.Mutex
	session     string
	mode, model string
	server      mcpServer
	// cancel is nil between turns.
	cancel  context.CancelFunc
	steered []string
}

type mcpServer struct {
	URL     string
	Headers []struct{ Name, Value string }
}

type params struct {
	SessionID, ModeID, ConfigID, Value string
	Prompt                             []struct {
		Type, Text string
		acptest.Picture
	}
	MCPServers []mcpServer
}

func (p params) texts() (texts []string) {
	for _, block := range p.Prompt {
		if block.Type == "text" {
			texts = append(texts, block.Text)
		}
	}
	return texts
}

func (p params) pictures() (pictures []acptest.Picture) {
	for _, block := range p.Prompt {
		if block.Type == "image" {
			pictures = append(pictures, block.Picture)
		}
	}
	return pictures
}

func main() {
	flag.Parse()
	a := &agent{ready: make(chan struct{}), mode: "auto", model: "default"}
	a.log(acptest.Event{Kind: "start"})
	if *stubborn {
		signal.Ignore(syscall.SIGTERM, syscall.SIGPIPE)
	}
	if *stubborn && !*mute {
		must(exec.Command(os.Args[0], "-stubborn", "-mute").Start())
	}
	if !*mute {
		a.conn = sdk.NewConnection(a.handle, os.Stdout, os.Stdin)
		a.conn.SetLogger(slog.New(slog.DiscardHandler))
		close(a.ready)
		<-a.conn.Done()
		a.logExit()
	}
	if *stubborn || *mute {
		time.Sleep(5 * time.Minute) // Even a test that fails leaves nothing behind for long.
	}
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func appendLine(path string, value any) {
	line, err := json.Marshal(value)
	must(err)
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	must(err)
	_, err = file.Write(append(line, '\n'))
	must(err)
	must(file.Close())
}

func (a *agent) log(event acptest.Event) {
	event.PID, event.AtNanos = os.Getpid(), time.Now().UnixNano()
	appendLine(acptest.LogName, event)
}

// logExit does not mind a folder that a test has removed already, and makes no file in one that it is removing.
func (a *agent) logExit() {
	file, err := os.OpenFile(acptest.LogName, os.O_APPEND|os.O_WRONLY, 0)
	if err != nil {
		return
	}
	defer file.Close()
	_ = json.NewEncoder(file).Encode(acptest.Event{Kind: "exit", PID: os.Getpid(), AtNanos: time.Now().UnixNano()})
}

func (a *agent) handle(ctx context.Context, method string, raw json.RawMessage) (any, *sdk.RequestError) {
	<-a.ready
	var given params
	must(json.Unmarshal(raw, &given))
	if method == "session/prompt" {
		return a.prompt(ctx, given)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	switch method {
	case "initialize":
		return hello(), nil
	case "session/new":
		return a.open("new", rand.Text(), given)
	case "session/resume", "session/load":
		return a.resume(method, given)
	case "session/fork":
		copied := rand.Text()
		for _, prompt := range history(given.SessionID) {
			appendLine(copied+sessionSuffix, prompt)
		}
		return a.open("fork", copied, given)
	case "session/list":
		return object{"sessions": listSessions()}, nil
	case "session/set_mode":
		a.mode = given.ModeID
		a.log(acptest.Event{Kind: "mode", Session: a.session, Value: a.mode})
		return object{}, nil
	case "session/set_config_option":
		a.model = given.Value
		a.log(acptest.Event{Kind: "model", Session: a.session, Value: a.model})
		return object{"configOptions": a.configOptions()}, nil
	case "session/cancel":
		a.log(acptest.Event{Kind: "cancel", Session: a.session})
		if a.cancel != nil {
			a.cancel()
		}
		return nil, nil
	case "_session/steering":
		if a.cancel == nil {
			return object{"outcome": "promptRequired", "reason": "noRunningTurn"}, nil
		}
		a.log(acptest.Event{Kind: "steer", Session: a.session, Texts: given.texts(), Pictures: given.pictures()})
		a.steered = append(a.steered, given.texts()...)
		return object{"outcome": "injected"}, nil
	}
	return nil, sdk.NewMethodNotFound(method)
}

func hello() object {
	capabilities := object{"loadSession": true, "mcpCapabilities": object{"http": true}, "promptCapabilities": object{"image": !*blind}}
	if !*loadOnly {
		capabilities["sessionCapabilities"] = object{"list": object{}, "resume": object{}}
	}
	return object{
		"protocolVersion": 1, "agentCapabilities": capabilities, "agentInfo": object{"name": "scripted", "version": "1"},
		"authMethods": []object{}, "_meta": object{"steering": object{"supported": *steers}},
	}
}

func (a *agent) open(kind, session string, given params) (any, *sdk.RequestError) {
	if *signedOut {
		return nil, sdk.NewAuthRequired(nil)
	}
	a.session = session
	if len(given.MCPServers) > 0 {
		a.server = given.MCPServers[0]
	}
	a.log(acptest.Event{Kind: kind, Session: session})
	a.update(object{"sessionUpdate": "available_commands_update", "availableCommands": []object{
		{"name": "compact", "description": "Shorten the history"}, {"name": "review", "description": "Review the changes"}, {"name": "model"},
	}})
	reply := object{"sessionId": session, "configOptions": a.configOptions()}
	if !*noModes {
		reply["modes"] = object{"currentModeId": a.mode, "availableModes": []object{
			{"id": "default", "name": "Manual", "description": "Always ask before making changes"},
			{"id": "acceptEdits", "name": "Accept edits", "description": "Automatically accept all file edits"},
			{"id": "plan", "name": "Plan", "description": "Create a plan before making changes"},
			{"id": "auto", "name": "Auto", "description": "The model handles permission decisions"},
			{"id": "bypassPermissions", "name": "Bypass permissions", "description": "Accepts all permissions"},
		}}
	}
	return reply, nil
}

func (a *agent) configOptions() []object {
	return []object{{"id": "model", "name": "Model", "category": "model", "type": "select", "currentValue": a.model,
		"options": []object{{"value": "default", "name": "Default"}, {"value": "small", "name": "Small"}}}}
}

func (a *agent) resume(method string, given params) (any, *sdk.RequestError) {
	if _, err := os.Stat(inUseMark); err == nil {
		return nil, sdk.NewInvalidRequest(object{"reason": "thread_active_writer"})
	}
	earlier := history(given.SessionID)
	if len(earlier) == 0 {
		return nil, &sdk.RequestError{Code: -32002, Message: "Resource not found"}
	}
	if method == "session/load" {
		a.session = given.SessionID
		for _, prompt := range earlier {
			a.update(object{"sessionUpdate": "user_message_chunk", "content": textBlock(prompt)})
			a.update(object{"sessionUpdate": "agent_message_chunk", "content": textBlock("Replayed.")})
		}
	}
	return a.open("resume", given.SessionID, given)
}

const sessionSuffix = ".session"

// history is the last block of each of a session's prompts.
func history(session string) (prompts []string) {
	stored, _ := os.ReadFile(session + sessionSuffix)
	for line := range strings.Lines(string(stored)) {
		var prompt string
		must(json.Unmarshal([]byte(line), &prompt))
		prompts = append(prompts, prompt)
	}
	return prompts
}

func listSessions() (sessions []object) {
	files, _ := filepath.Glob("*" + sessionSuffix)
	folder, err := os.Getwd()
	must(err)
	for _, file := range slices.Backward(files) {
		info, err := os.Stat(file)
		must(err)
		id := strings.TrimSuffix(file, sessionSuffix)
		sessions = append(sessions, object{"sessionId": id, "cwd": folder, "title": history(id)[0], "updatedAt": info.ModTime().Format(time.RFC3339Nano)})
	}
	return sessions
}

func textBlock(text string) object { return object{"type": "text", "text": text} }

func imageBlock(picture acptest.Picture) object {
	return object{"type": "image", "mimeType": picture.MIMEType, "data": picture.Data}
}

func (a *agent) update(update any) {
	_ = a.conn.SendNotification(context.Background(), "session/update", object{"sessionId": a.session, "update": update})
}
