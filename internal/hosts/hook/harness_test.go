package hook_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/hosts/hook"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// phone is an owner's line that gives one outcome, or stays silent. It also stands in for the hook's sessions.
type phone struct {
	presence func(context.Context) (request.Presence, error)
	outcome  request.Outcome
	// answers, unless empty, answer one question each.
	answers                       []string
	notifyErr, waitErr, cancelErr error
	refuses                       func(request.Spec) error

	mu        sync.Mutex
	notes     []string
	asked     []request.Spec
	cancelled int
	atDesk    bool
	following hosts.Following
	watchers  int
}

func (p *phone) Notify(_ context.Context, text string) error {
	if strings.Contains(text, "SECRET") || len([]rune(text)) > work.MaxDeskText {
		return fault.Invalid("cannot be sent")
	}
	if p.notifyErr != nil {
		return p.notifyErr
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.notes = append(p.notes, text)
	return nil
}

func (p *phone) Open(_ context.Context, spec request.Spec) (string, error) {
	if p.refuses != nil && p.refuses(spec) != nil {
		return "", p.refuses(spec)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.asked = append(p.asked, spec)
	return "id", nil
}

func (p *phone) timesAsked() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.asked)
}

func (p *phone) Wait(ctx context.Context, _ string) (request.Outcome, error) {
	select {
	case <-time.After(time.Second):
	case <-ctx.Done():
		return request.Outcome{}, ctx.Err()
	}
	if len(p.asked) <= len(p.answers) {
		return request.Outcome{Status: request.Answered, Answer: p.answers[len(p.asked)-1]}, nil
	}
	outcome := p.outcome
	outcome.Status = cmp.Or(outcome.Status, request.Pending)
	return outcome, p.waitErr
}

func (p *phone) Cancel(_ context.Context, _ string, why request.Withdrawal) error {
	p.cancelled++
	p.atDesk = why == request.AnsweredAtDesk
	return p.cancelErr
}

func (p *phone) Presence(ctx context.Context) (request.Presence, error) {
	if p.presence == nil {
		return request.Presence{Away: true, Since: time.Unix(100, 0)}, nil
	}
	return p.presence(ctx)
}

func (p *phone) AwaitPresence(ctx context.Context, _ request.Presence) (request.Presence, error) {
	return p.Presence(ctx)
}

func (p *phone) Report(context.Context, work.Report) error {
	return errors.New("a hook reports nothing")
}

func (p *phone) Remember(context.Context, hosts.Session) error { return nil }

func (p *phone) Following(context.Context, hosts.Session) (hosts.Following, error) {
	return p.following, nil
}

func (p *phone) Follow(context.Context, hosts.Session) error {
	p.following.Since = time.Now()
	return nil
}

func (p *phone) Unfollow(context.Context, hosts.Session) error {
	p.following = hosts.Following{}
	return nil
}

func atTheDesk(context.Context) (request.Presence, error) { return unsaid, nil }

// newHook returns a hook with a new state folder, and an empty environment.
func (p *phone) newHook(t *testing.T, hostName string) hook.Hook {
	return hook.Hook{
		Host: testenv.Must(hosts.Find(hostName)), StateDir: t.TempDir(), Timeout: time.Minute, Sessions: p,
		Getenv:       func(string) string { return "" },
		Connect:      func(string) (work.Line, error) { return p, nil },
		LeaveWatcher: func([]byte, int64) error { p.watchers++; return nil },
	}
}

// hook runs one event in fake time. typed is the owner's last `wigwag away`.
func (p *phone) hook(t *testing.T, hostName, event string, typed request.Presence) (out string, took time.Duration, err error) {
	h := p.newHook(t, hostName)
	testenv.Check(t, hook.AwayFileIn(h.StateDir).Write(typed))
	synctest.Test(t, func(t *testing.T) {
		var written strings.Builder
		start := time.Now()
		err = h.Run(t.Context(), strings.NewReader(event), &written)
		out, took = written.String(), time.Since(start)
	})
	return out, took, err
}

func prompt(tool, input string) string {
	return fmt.Sprintf(`{"hook_event_name":"PermissionRequest","cwd":"/shop","tool_name":%q,"tool_input":%s}`, tool, input)
}

var (
	listing  = prompt("Bash", `{"command":"ls"}`)
	approved = request.Outcome{Status: request.Approved}
	unsaid   request.Presence
)

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, part := range wanted {
		if !strings.Contains(text, part) {
			t.Errorf("%.600q lacks %q", text, part)
		}
	}
}
