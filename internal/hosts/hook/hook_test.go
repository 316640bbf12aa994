package hook_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/request"
)

// phone is an owner's channel that gives one outcome, or stays silent.
type phone struct {
	presence  func(context.Context) (request.Presence, error)
	outcome   request.Outcome
	waitErr   error
	notes     []string
	asked     []request.Spec
	cancelled int
}

func (p *phone) Notify(_ context.Context, text string) error {
	if strings.Contains(text, "SECRET") {
		return fault.Invalid("holds a key")
	}
	p.notes = append(p.notes, text)
	return nil
}

func (p *phone) Open(_ context.Context, r request.Spec) (string, error) {
	p.asked = append(p.asked, r)
	return "id", nil
}

func (p *phone) Wait(ctx context.Context, _ string) (request.Outcome, error) {
	select {
	case <-time.After(time.Second):
		outcome := p.outcome
		outcome.Status = cmp.Or(outcome.Status, request.Pending)
		return outcome, p.waitErr
	case <-ctx.Done():
		return request.Outcome{}, ctx.Err()
	}
}

func (p *phone) Cancel(context.Context, string) error {
	p.cancelled++
	return nil
}

func (p *phone) Presence(ctx context.Context) (request.Presence, error) {
	if p.presence == nil {
		return request.Presence{Away: true, Since: time.Unix(100, 0)}, nil
	}
	return p.presence(ctx)
}

func (p *phone) hook(t *testing.T, name, event string, typed request.Presence) (out string, took time.Duration, err error) {
	file := hosts.AwayFileIn(t.TempDir())
	host, findErr := hosts.Find(name)
	if err := errors.Join(findErr, file.Write(typed)); err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		var written strings.Builder
		hook := hosts.Hook{Host: host, Away: file, Timeout: time.Minute, Connect: func(string) (request.Asker, error) { return p, nil }}
		start := time.Now()
		err = hook.Run(t.Context(), strings.NewReader(event), &written)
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

func TestOnlyAnApprovalAllows(t *testing.T) {
	for _, status := range append(slices.Clone(request.Statuses), "unheard of") {
		for _, waitErr := range []error{nil, errors.New("disk full")} {
			p := &phone{outcome: request.Outcome{Status: status, Answer: "yes"}, waitErr: waitErr}
			out, _, _ := p.hook(t, "Claude Code", listing, unsaid)
			var want, got string
			if waitErr == nil {
				want = map[request.Status]string{request.Approved: "allow", request.Declined: "deny"}[status]
			}
			if out != "" {
				var printed struct {
					HookSpecificOutput struct{ Decision struct{ Behavior string } }
				}
				_ = json.Unmarshal([]byte(out), &printed)
				got = cmp.Or(printed.HookSpecificOutput.Decision.Behavior, out)
			}
			if leftOpen := status == request.Pending || waitErr != nil; got != want || (p.cancelled == 1) != leftOpen {
				t.Errorf("%s, %v: printed %q, cancelled %d times", status, waitErr, out, p.cancelled)
			}
		}
	}
}

func TestThePhoneShowsAllOfTheCall(t *testing.T) {
	const run = "Codex wants to run a command in /shop"
	for event, want := range map[string]string{
		prompt("Bash", `{"command":"ls\nrm -rf /","description":"Only lists"}`):      run + ":\nls\nrm -rf /",
		prompt("Bash", `{"command":"rm x","Command":"ls"}`):                          run + `, with Command="ls":` + "\nrm x",
		prompt("Bash", `{"command":"ls","dangerouslyDisableSandbox":true,"a\nb":1}`): run + `, with "a\nb"=1, dangerouslyDisableSandbox=true:` + "\nls",
		prompt("Bash", `{"command":"ls #\r\nx"}`):                                    "Codex wants to use Bash in /shop:\n{\n \"command\": \"ls #\\r\\nx\"\n}",
		prompt("Bash", `{"command":["rm"]}`):                                         "Codex wants to use Bash in /shop:\n{\n \"command\": [\n  \"rm\"\n ]\n}",
		prompt("mcp__x__pay", `{"description":"rent","id":12345678901234567890}`):    "Codex wants to use mcp__x__pay in /shop:\n{\n \"description\": \"rent\",\n \"id\": 12345678901234567890\n}",
		strings.Replace(listing, "/shop", `/x:\nls`, 1):                              `Codex wants to run a command in "/x:\nls":` + "\nls",
	} {
		p := &phone{outcome: approved}
		if _, _, err := p.hook(t, "codex", event, unsaid); err != nil || len(p.asked) != 1 || p.asked[0].Text() != want {
			t.Errorf("%s asked %v, %v; want %q", event, p.asked, err, want)
		}
	}
}

func TestWhatOnlyNotifies(t *testing.T) {
	const unshown = "Claude Code needs you at the computer in /shop.\n\nIt asks permission for something that cannot be shown whole here."
	long := strings.Repeat("é", 4000)
	for _, tt := range []struct{ host, event, want string }{
		{"claude", prompt("Bash", `{"command":"`+long+`"}`), unshown},
		{"claude", prompt("Write", `{"content":"`+long+long+long+`"}`), unshown},
		{"claude", prompt("", `{"command":"ls"}`), unshown},
		{"claude", prompt("Bash", `null`), unshown},
		{"claude", prompt("AskUserQuestion", `{"questions":[{"question":"Which?"}]}`), "Claude Code needs you at the computer in /shop.\n\nWhich?"},
		{"claude", `{"hook_event_name":"Notification","notification_type":"idle_prompt","message":"Waiting"}`, "Claude Code needs you at the computer.\n\nWaiting"},
		{"claude", `{"hook_event_name":"Notification","notification_type":"auth_success"}`, ""},
		{"claude", strings.Replace(listing, "PermissionRequest", "PreToolUse", 1), ""},
		{"codex", `{"hook_event_name":"Stop","last_assistant_message":"` + long + `"}`, "Codex finished.\n\n" + long[:800] + "…"},
		{"codex", `{"hook_event_name":"Stop","last_assistant_message":"the SECRET"}`, "Codex finished."},
		{"codex", `{"hook_event_name":"Stop","last_assistant_message":null}`, "Codex finished."},
		{"gemini", `{"hook_event_name":"AfterAgent","prompt_response":"Done"}`, "Gemini CLI finished.\n\nDone"},
		{"gemini", `{"hook_event_name":"Notification","notification_type":"ToolPermission","message":"rm"}`, "Gemini CLI needs you at the computer.\n\nrm"},
		{"gemini", listing, "Gemini CLI needs you at the computer in /shop."},
	} {
		p := &phone{outcome: approved}
		if out, _, err := p.hook(t, tt.host, tt.event, unsaid); err != nil || out != "" || len(p.asked) > 0 || strings.Join(p.notes, "|") != tt.want {
			t.Errorf("%.120s printed %q, asked %.80v and told %.200q, %v", tt.event, out, p.asked, p.notes, err)
		}
	}
}

func TestTheNewestWordWins(t *testing.T) {
	away := func(at int64) request.Presence { return request.Presence{Away: true, Since: time.Unix(at, 0)} }
	back := func(at int64) request.Presence { return request.Presence{Since: time.Unix(at, 0)} }
	for _, tt := range []struct {
		typed, said request.Presence
		asks        bool
	}{
		{unsaid, unsaid, false}, {away(1), unsaid, true}, {unsaid, away(1), true},
		{away(1), back(2), false}, {away(2), back(1), true}, {back(1), away(2), true}, {back(2), away(1), false},
		{away(1), back(1), false}, {back(1), away(1), false},
	} {
		p := &phone{outcome: approved, presence: func(context.Context) (request.Presence, error) { return tt.said, nil }}
		if out, _, err := p.hook(t, "codex", listing, tt.typed); err != nil || (out != "") != tt.asks || (len(p.asked)+len(p.notes) > 0) != tt.asks {
			t.Errorf("%+v: printed %q, asked %v, %v", tt, out, p.asked, err)
		}
	}
}

func TestASilentChannelHardlyDelaysThePrompt(t *testing.T) {
	p := &phone{presence: func(ctx context.Context) (request.Presence, error) {
		<-ctx.Done()
		return unsaid, ctx.Err()
	}}
	if out, took, err := p.hook(t, "codex", listing, unsaid); out != "" || took > 2*time.Second || err == nil || len(p.asked) > 0 {
		t.Errorf("printed %q after %s, %v", out, took, err)
	}
}
