package hook_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/request"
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
	const unshown = "Claude Code needs you at the computer in /shop. It asks for something that cannot be shown whole here."
	const heading = "Claude Code wants to run a command in /shop:\n"
	long := strings.Repeat("é", request.MaxLongAction)
	const geminiPrompt = `{"hook_event_name":"Notification","notification_type":"ToolPermission","message":"Confirm","details":`
	for _, tt := range []struct{ host, event, want string }{
		{"claude", prompt("Bash", `{"command":"`+long+`"}`), unshown + "\n\n```\n" + heading + long[:2*(2000-len(heading))] + "…\n```"},
		{"claude", prompt("Write", `{"content":"`+strings.Repeat(long, 4)+`"}`), unshown},
		{"claude", prompt("", `{"command":"ls"}`), unshown},
		{"claude", prompt("Bash", `null`), unshown},
		{"claude", prompt("AskUserQuestion", `{"questions":[]}`), unshown},
		{"claude", `{"hook_event_name":"Notification","notification_type":"auth_success"}`, ""},
		{"claude", strings.Replace(listing, "PermissionRequest", "PreToolUse", 1), ""},
		{"claude", `{"hook_event_name":"Stop","background_tasks":[{"type":"shell","status":"running"},{"type":"subagent","status":"completed"}]}`,
			"Claude Code finished. Something that it started still runs in the background."},
		{"claude", `{"hook_event_name":"StopFailure","agent_id":"a","error":"rate_limit"}`, ""},
		{"codex", `{"hook_event_name":"Stop","last_assistant_message":"the SECRET"}`, "Codex finished. Its words cannot be shown here."},
		{"codex", `{"hook_event_name":"Stop","last_assistant_message":null}`, "Codex finished."},
		{"gemini", `{"hook_event_name":"AfterAgent","prompt_response":"Done"}`, "Gemini CLI finished.\n\nDone"},
		{"gemini", geminiPrompt + "{\"command\":\"rm ```\"}}", "Gemini CLI needs you at the computer.\n\nConfirm\n\n````\nrm ```\n````"},
		{"gemini", geminiPrompt + `{"fileDiff":"+a\n"}}`, "Gemini CLI needs you at the computer.\n\nConfirm\n\n```\n+a\n```"},
		{"gemini", geminiPrompt + `7}`, "Gemini CLI needs you at the computer.\n\nConfirm"},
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
