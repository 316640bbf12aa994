package acp

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/wigwag-mcp/wigwag/internal/files/picture"
	"github.com/wigwag-mcp/wigwag/internal/loop"
)

// initializeReply is what a host says that it can do. A capability is there if it is not nil.
type initializeReply struct {
	ProtocolVersion int `json:"protocolVersion"`
	AgentInfo       struct{ Name string }
	Capabilities    struct {
		LoadSession bool                       `json:"loadSession"`
		MCP         struct{ HTTP bool }        `json:"mcpCapabilities"`
		Prompt      struct{ Image bool }       `json:"promptCapabilities"`
		Session     struct{ Resume, List any } `json:"sessionCapabilities"`
	} `json:"agentCapabilities"`
	Meta struct {
		Steering struct{ Supported bool }
	} `json:"_meta"`
}

const protocolVersion = 1

// Initialize greets the host. version is wigwag's.
func (h *Host) Initialize(ctx context.Context, version string) error {
	reply, err := call[initializeReply](ctx, h, sdk.AgentMethodInitialize, object{
		"protocolVersion":    protocolVersion,
		"clientInfo":         object{"name": "wigwag", "version": version},
		"clientCapabilities": object{"elicitation": object{"form": object{}}},
	})
	if err != nil {
		return err
	}
	if reply.ProtocolVersion != protocolVersion {
		return &Refusal{Message: fmt.Sprintf("it speaks version %d of ACP, and wigwag speaks %d", reply.ProtocolVersion, protocolVersion)}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.initialized = reply
	return nil
}

// description is what the host said of itself in [Host.Initialize].
func (h *Host) description() initializeReply {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.initialized
}

// Place is where a session works, and the MCP server that it gets.
type Place struct {
	Folder string
	// ToolsName, ToolsURL and ToolsToken may be empty, and are left out for a host that cannot reach a server over HTTP.
	ToolsName, ToolsURL, ToolsToken string
}

func (h *Host) placeParams(place Place) object {
	servers := []object{}
	if place.ToolsURL != "" && h.description().Capabilities.MCP.HTTP {
		headers := []object{{"name": "Authorization", "value": "Bearer " + place.ToolsToken}}
		servers = append(servers, object{"type": "http", "name": place.ToolsName, "url": place.ToolsURL, "headers": headers})
	}
	return object{"cwd": place.Folder, "mcpServers": servers, "_meta": askWhilePlanning}
}

// NewSession opens a session with no history.
func (h *Host) NewSession(ctx context.Context, place Place) error {
	reply, err := call[sessionReply](ctx, h, sdk.AgentMethodSessionNew, h.placeParams(place))
	if err != nil {
		return err
	}
	if reply.SessionID == "" {
		return &Refusal{Message: "it gave the session no id"}
	}
	h.opened(reply.SessionID, reply)
	return nil
}

// Resume opens an earlier session. The client is not told of its history.
func (h *Host) Resume(ctx context.Context, sessionID string, place Place) error {
	var method string
	switch can := h.description().Capabilities; {
	case can.Session.Resume != nil:
		method = sdk.AgentMethodSessionResume
	case can.LoadSession:
		method = sdk.AgentMethodSessionLoad
	default:
		return &Refusal{Message: "it keeps no sessions"}
	}
	params := h.placeParams(place)
	params["sessionId"] = sessionID
	reply, err := call[sessionReply](ctx, h, method, params)
	if err != nil {
		return err
	}
	if method == sdk.AgentMethodSessionLoad {
		h.awaitEndOfReplay(ctx)
	}
	h.opened(sessionID, reply)
	return nil
}

// Fork opens a new session that starts with the history of another.
func (h *Host) Fork(ctx context.Context, sessionID string, place Place) error {
	params := h.placeParams(place)
	params["sessionId"] = sessionID
	reply, err := call[sessionReply](ctx, h, sdk.AgentMethodSessionFork, params)
	if err != nil {
		return err
	}
	if reply.SessionID == "" || reply.SessionID == sessionID {
		return &Refusal{Message: "it gave the copy no id of its own"}
	}
	h.opened(reply.SessionID, reply)
	return nil
}

// awaitEndOfReplay waits for a pause, since some hosts go on replaying after they have answered.
func (h *Host) awaitEndOfReplay(ctx context.Context) {
	const pause, patience = 250 * time.Millisecond, 10 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for h.Silence() < pause && ctx.Err() == nil {
		loop.Sleep(ctx, pause-h.Silence())
	}
}

func (h *Host) opened(sessionID string, reply sessionReply) {
	h.change(func(s *State) {
		s.SessionID = sessionID
		s.applySession(reply)
	})
}

// Listed is a session that a host has kept.
type Listed struct {
	ID        string `json:"sessionId"`
	Folder    string `json:"cwd"`
	Title     string `json:"title"`
	UpdatedAt string `json:"updatedAt"`
}

// CanList reports whether the host has [Host.List].
func (h *Host) CanList() bool { return h.description().Capabilities.Session.List != nil }

// List returns the first page of the sessions of a folder.
func (h *Host) List(ctx context.Context, folder string) ([]Listed, error) {
	reply, err := call[struct{ Sessions []Listed }](ctx, h, sdk.AgentMethodSessionList, object{"cwd": folder})
	return reply.Sessions, err
}

// Block is a part of a prompt: a text or, if that is set, a picture.
type Block struct {
	Text    string
	Picture *picture.Copy
}

func (b Block) content() sdk.ContentBlock {
	if b.Picture == nil {
		return sdk.TextBlock(b.Text)
	}
	return sdk.ImageBlock(base64.StdEncoding.EncodeToString(b.Picture.Data), b.Picture.Type)
}

// TakesPictures reports whether a prompt may hold any. OpenCode says so whatever
// its model, and then passes them on only to one that it lists as taking them.
func (h *Host) TakesPictures() bool { return h.description().Capabilities.Prompt.Image }

func (h *Host) promptParams(blocks []Block) object {
	prompt := make([]sdk.ContentBlock, len(blocks))
	for i, block := range blocks {
		prompt[i] = block.content()
	}
	return object{"sessionId": h.State().SessionID, "prompt": prompt}
}

// Prompt runs a turn, and returns the host's word for why it ended, such as "end_turn".
// The client has had all of the turn's updates by then.
func (h *Host) Prompt(ctx context.Context, blocks []Block) (stopReason string, err error) {
	h.mu.Lock()
	h.prompted, h.codexFailure = true, codexFailure{}
	h.mu.Unlock()
	h.touch()
	reply, err := call[struct{ StopReason string }](ctx, h, sdk.AgentMethodSessionPrompt, h.promptParams(blocks))
	if err != nil {
		return "", err
	}
	return reply.StopReason, h.hiddenFailure()
}

// Cancel asks the host to end its turn. It returns once that is written, or the host is gone.
func (h *Host) Cancel() {
	_ = h.conn.SendNotification(context.Background(), sdk.AgentMethodSessionCancel, object{"sessionId": h.State().SessionID})
}

// CanSteer reports whether the host has [Host.Steer], and is still there to hear it.
func (h *Host) CanSteer() bool {
	select {
	case <-h.process.exited:
		return false
	default:
		return !h.outputEnded.Load() && h.description().Meta.Steering.Supported
	}
}

// Steering is what came of [Host.Steer].
type Steering int

const (
	Steered Steering = iota
	NotSteered
	// MaybeSteered says that the host gave no answer.
	MaybeSteered
)

// Steer adds to the turn that is running.
func (h *Host) Steer(ctx context.Context, blocks []Block) Steering {
	params := h.promptParams(blocks)
	// Without this, a host whose turn has just ended would start one that nobody waits for.
	params["_meta"] = json.RawMessage(`{"steering": {"idleBehavior": "promptRequired"}}`)
	reply, err := call[struct{ Outcome string }](ctx, h, "_session/steering", params)
	_, refused := AsRefusal(err)
	switch {
	case refused, reply.Outcome == "promptRequired", reply.Outcome == "failed":
		return NotSteered
	case err != nil:
		return MaybeSteered
	}
	return Steered
}
