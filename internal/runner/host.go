package runner

import (
	"cmp"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/runner/acp"
	"github.com/wigwag-mcp/wigwag/internal/runner/chattools"
	"github.com/wigwag-mcp/wigwag/internal/runner/launch"
	"github.com/wigwag-mcp/wigwag/internal/runner/store"
	"github.com/wigwag-mcp/wigwag/internal/runner/transcript"
)

// lateOutputPause is how long a host must have been quiet before what it said outside a turn is posted.
const lateOutputPause = 3 * time.Second

// A host is a chat's running host. It is that host's [acp.Client].
type host struct {
	*acp.Host
	chat *chat
	plan launch.Plan
	// tools is nil for a desk session.
	tools *chattools.Server
	// grants are those that it was started under.
	grants store.Grants
	// ready says that its session is open, and in the right mode. Until then its state is not stored.
	ready atomic.Bool
	// choosingMode says that the runner is changing the mode, and so will itself say what comes of that.
	choosingMode atomic.Bool
	// unaskedWarning tells the owner what its own settings let it do without asking. It is set before ready, and may be empty.
	unaskedWarning string
	// requests counts its open requests. Once closing is set, under the chat's lock, it can open no more.
	requests sync.WaitGroup
	closing  bool

	// lateOutput is what it says between turns, as when work in the background has ended.
	lateOutputMu    sync.Mutex
	lateOutput      *transcript.Transcript
	lateOutputTimer *time.Timer
}

// closeHost ends the chat's host, if it has one. Only the worker calls it.
func (c *chat) closeHost() {
	c.mu.Lock()
	h := c.host
	c.host = nil
	if h != nil {
		h.closing = true
	}
	c.mu.Unlock()
	if h == nil {
		return
	}
	h.Close()
	h.closeTools()
	h.requests.Wait()
	h.postLateOutput()
}

func (h *host) hasEnded() bool {
	select {
	case <-h.Ended():
		return true
	default:
		return false
	}
}

// transcriptNow is that of the turn that the host is in, or else that of its late output.
func (h *host) transcriptNow() *transcript.Transcript {
	if t := h.promptedTurn(); t != nil {
		return &t.transcript
	}
	h.lateOutputMu.Lock()
	defer h.lateOutputMu.Unlock()
	return h.lateOutputLocked()
}

func (h *host) lateOutputLocked() *transcript.Transcript {
	if h.lateOutput == nil {
		h.lateOutput = &transcript.Transcript{}
	}
	return h.lateOutput
}

// promptedTurn is nil between turns, and while a turn is still being prepared.
func (h *host) promptedTurn() *turn {
	h.chat.mu.Lock()
	defer h.chat.mu.Unlock()
	if t := h.chat.turn; t != nil && t.prompted {
		return t
	}
	return nil
}

// Text implements [acp.Client].
func (h *host) Text(messageID, chunk string) {
	if t := h.promptedTurn(); t != nil {
		t.transcript.AddText(messageID, chunk)
		loop.Nudge(h.chat.progressChanged)
		return
	}
	h.lateOutputMu.Lock()
	defer h.lateOutputMu.Unlock()
	h.lateOutputLocked().AddText(messageID, chunk)
	if h.lateOutputTimer == nil {
		h.lateOutputTimer = time.AfterFunc(lateOutputPause, h.postLateOutput)
	}
	h.lateOutputTimer.Reset(lateOutputPause)
}

// Picture implements [acp.Client]. It takes none outside a turn.
func (h *host) Picture(messageID string, data []byte) (taken bool) {
	t := h.promptedTurn()
	if t == nil {
		return false
	}
	defer loop.Nudge(h.chat.progressChanged)
	return t.transcript.AddPicture(messageID, data)
}

// postLateOutput posts what the host has said outside a turn, if anything.
func (h *host) postLateOutput() {
	h.lateOutputMu.Lock()
	defer h.lateOutputMu.Unlock()
	said := h.lateOutput
	h.lateOutput = nil
	if said == nil {
		return
	}
	answer, record := said.Answer(), said.Record()
	if strings.TrimSpace(answer) == "" {
		if record == nil || len(record.Files) == 0 {
			return
		}
		answer = "Files were changed after the turn had ended."
	}
	posts := h.chat.posts(answer, nil)
	posts[len(posts)-1].Record = record
	h.chat.run.enqueue(posts...)
}

// Remark implements [acp.Client].
func (h *host) Remark(remark string) { h.transcriptNow().AddRemark(remark) }

// Thought implements [acp.Client].
func (h *host) Thought() {
	if t := h.promptedTurn(); t != nil {
		t.transcript.Think()
		loop.Nudge(h.chat.progressChanged)
	}
}

// ToolCall implements [acp.Client].
func (h *host) ToolCall(call acp.ToolCall) {
	h.transcriptNow().AddToolCall(call)
	loop.Nudge(h.chat.progressChanged)
}

// Changed implements [acp.Client].
func (h *host) Changed() {
	if !h.ready.Load() {
		return
	}
	c, state := h.chat, h.State()
	if state.Commands != nil {
		c.run.offerHostCommands(state.Commands)
	}
	modeChanged := false
	err := c.run.editSession(c.id, func(s *store.Session) {
		modeChanged = s.Mode != state.Mode.Current
		s.Mode, s.ModeName = state.Mode.Current, h.modeName(state)
		s.Unattended = h.unaskedWarning != "" || !isAttended(state.Mode.Current)
	})
	if modeChanged && !isAttended(state.Mode.Current) && !h.choosingMode.Load() {
		c.say(h.warning() + " /mode changes that.")
	}
	if err != nil && c.ctx.Err() == nil {
		c.run.log.Warn("could not keep a session's mode", "error", err)
	}
}

func (h *host) modeName(state acp.State) string {
	return cmp.Or(transcript.Line(state.Mode.CurrentName(), maxName), "its own settings")
}
