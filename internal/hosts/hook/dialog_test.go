package hook_test

// The files in these tests have the shapes that the real hosts write, which package livetest checks.

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/hosts/hook"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// A desk is a session in a terminal, in fake time, whose owner is not away.
type desk struct {
	*phone
	hook.Hook
	t                   *testing.T
	profile, transcript string
}

func atDesk(t *testing.T, hostName string, test func(d *desk)) {
	d := &desk{phone: &phone{presence: atTheDesk}, profile: t.TempDir()}
	d.Hook, d.transcript = d.newHook(t, hostName), filepath.Join(d.profile, "transcript.jsonl")
	d.Timeout = time.Hour
	d.Getenv = func(name string) string {
		return map[string]string{"CLAUDE_CONFIG_DIR": d.profile, "CLAUDE_PID": "1"}[name]
	}
	testenv.Check(t, os.Mkdir(filepath.Join(d.profile, "sessions"), 0o700))
	synctest.Test(t, func(t *testing.T) {
		d.t = t
		d.record("{}")
		d.setStatus("cli", "waiting")
		test(d)
	})
}

func (d *desk) setStatus(entrypoint, status string) {
	content := fmt.Sprintf(`{"pid":%d,"sessionId":"s","entrypoint":%q,"status":%q,"statusUpdatedAt":%d}`, os.Getpid(), entrypoint, status, time.Now().UnixMilli())
	testenv.Check(d.t, os.WriteFile(hosts.ClaudeProcessFile(d.profile, "1"), []byte(content), 0o600))
}

func (d *desk) record(line string) {
	file := testenv.Must(os.OpenFile(d.transcript, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600))
	defer file.Close()
	testenv.Must(file.WriteString(line + "\n"))
}

func (d *desk) say(away bool) {
	testenv.Check(d.t, hook.AwayFileIn(d.StateDir).Write(request.Presence{Away: away, Since: time.Now()}))
	time.Sleep(time.Second)
}

func (d *desk) inSession(event string) *strings.Reader {
	return strings.NewReader(fmt.Sprintf(`{"session_id":"s","transcript_path":%q,`, d.transcript) + event[1:])
}

// start runs the hook for a second. Its result waits for the end, and gives what it printed.
func (d *desk) start(event string) (printed func() string) {
	done := make(chan string, 1)
	go func() {
		var out strings.Builder
		if err := d.Run(d.t.Context(), d.inSession(event), &out); err != nil {
			d.t.Error(err)
		}
		done <- out.String()
	}()
	time.Sleep(time.Second)
	return func() string { return <-done }
}

func (d *desk) expect(asked, notes, watchers int) {
	d.t.Helper()
	synctest.Wait()
	if d.timesAsked() != asked || len(d.notes) != notes || d.watchers != watchers {
		d.t.Fatalf("asked %d times, told %q and left %d watchers; want %d, %d and %d", len(d.asked), d.notes, d.watchers, asked, notes, watchers)
	}
}

const (
	reminder = `{"hook_event_name":"Notification","cwd":"/shop","notification_type":"permission_prompt","message":"Claude needs your permission"}`
	finished = `{"hook_event_name":"Stop","last_assistant_message":"Done."}`
)

var ofSubagent = strings.Replace(listing, `"cwd"`, `"agent_id":"a","cwd"`, 1)

func TestADialogGoesOutAfterAMinuteOnlyIfAskedFor(t *testing.T) {
	for after, asked := range map[time.Duration]int{0: 0, time.Minute: 1} {
		atDesk(t, "claude", func(d *desk) {
			d.After = after
			printed := d.start(listing)
			time.Sleep(58 * time.Second)
			d.expect(0, 0, 0)
			time.Sleep(2 * time.Second)
			d.expect(asked, 0, 0)

			// After /back, only another /away brings it up.
			d.say(false)
			time.Sleep(5 * time.Minute)
			d.expect(asked, 0, 0)
			d.say(true)
			d.start(reminder)()
			d.expect(asked+1, 0, 0)

			// The next dialog is open before the hook looks again.
			d.setStatus("cli", "waiting")
			if out := printed(); out != "" || d.cancelled != asked+1 || !d.atDesk {
				t.Errorf("printed %q, and cancelled %d times", out, d.cancelled)
			}
			// No hook was called for that one, so its reminder is news.
			d.start(reminder)()
			d.expect(asked+1, 1, 0)
		})
	}
}

func TestAnAnswerThatTheDeskOvertookIsNotPassedOn(t *testing.T) {
	// The phone answers a second after it is asked, and the hook looks at the desk four times in that.
	for _, tt := range []struct {
		outcome   request.Outcome
		deskAfter time.Duration
	}{
		{approved, 900 * time.Millisecond},
		{request.Outcome{Status: request.Declined}, 900 * time.Millisecond},
		{approved, 400 * time.Millisecond},
	} {
		atDesk(t, "claude", func(d *desk) {
			d.outcome, d.cancelErr = tt.outcome, request.ErrAnsweredFirst
			d.say(true)
			time.AfterFunc(tt.deskAfter, func() { d.setStatus("cli", "busy") })
			if out := d.start(listing)(); out != "" {
				t.Errorf("%+v: printed %q", tt, out)
			}
			d.expect(1, 1, 0)
			contains(t, d.notes[0], "Your answer did not reach Claude Code")
		})
	}
}

func TestAHostThatWaitsForItsHookIsNotHeldUp(t *testing.T) {
	for _, tt := range []struct {
		name, host, entrypoint, status, event string
		watchers                              int
	}{
		{"no terminal", "claude", "sdk-cli", "busy", listing, 0},
		{"a subagent in the background", "claude", "cli", "busy", ofSubagent, 1},
		{"the same, behind another's dialog", "claude", "cli", "waiting", ofSubagent, 1},
		{"Codex", "codex", "cli", "waiting", listing, 1},
	} {
		atDesk(t, tt.host, func(d *desk) {
			d.After = time.Minute
			d.setStatus(tt.entrypoint, tt.status)
			time.Sleep(time.Second)
			began := time.Now()
			d.start(tt.event)()
			if took := time.Since(began); took > time.Second {
				t.Errorf("%s: held for %s", tt.name, took)
			}
			d.expect(0, 0, tt.watchers)
		})
	}
}

func TestAWatcherTellsOnlyOfAPromptThatIsStillOpen(t *testing.T) {
	for record, notes := range map[string]int{
		`{"payload":{"type":"token_count"}}`:          1,
		`{"payload":{"type":"function_call_output"}}`: 0,
		`{"payload":{"type":"turn_aborted"}}`:         0,
	} {
		atDesk(t, "codex", func(d *desk) {
			end := hosts.TranscriptEnd(d.transcript)
			time.AfterFunc(time.Minute, func() { d.record(record) })
			time.AfterFunc(time.Hour, func() { d.say(true) })
			testenv.Check(t, d.Watch(d.t.Context(), d.inSession(listing), end))
			time.Sleep(2 * time.Hour)
			d.expect(0, notes, 0)
		})
	}
}

func TestOneTurnIsFollowedForEachThatTheOwnerGave(t *testing.T) {
	atDesk(t, "claude", func(d *desk) {
		d.After, d.outcome = time.Minute, approved
		contains(t, d.start(listing)(), `"allow"`)
		d.start(finished)()
		d.start(finished)()
		d.expect(1, 1, 0)
	})
	atDesk(t, "codex", func(d *desk) {
		// The count stays as it is, as it does while `wigwag up` is off.
		d.following = hosts.Following{Since: time.Now(), Turns: 1, From: hosts.TranscriptEnd(d.transcript)}
		const starts, ends = `{"payload":{"type":"task_started"}}`, `{"payload":{"type":"task_complete"}}`
		d.record(ends) // This turn was running when the reply was queued.
		d.record(starts)
		d.start(finished)()
		d.record(ends)
		d.record(starts)
		d.start(listing)()
		d.start(finished)()
		d.expect(0, 1, 1)
	})
}

func TestFollowingNeverKeepsADialogFromTheDesk(t *testing.T) {
	atDesk(t, "claude", func(d *desk) {
		d.following.Since = time.Now()
		d.setStatus("cli", "busy")
		d.start(ofSubagent)()
		d.expect(0, 0, 1)

		d.setStatus("cli", "waiting")
		printed := d.start(listing)
		d.setStatus("cli", "busy")
		printed()
		d.start(finished)()
		d.expect(1, 0, 1)
	})
}

func TestAPromptOutlastsAChannelThatIsDown(t *testing.T) {
	atDesk(t, "claude", func(d *desk) {
		backAt := time.Now().Add(5 * time.Minute)
		d.After, d.outcome = time.Minute, approved
		d.refuses = func(request.Spec) error {
			if time.Now().Before(backAt) {
				return errors.New("connection refused")
			}
			return nil
		}
		contains(t, d.start(listing)(), `"allow"`)
	})
}

func TestAHostThatWaitsIsHeldNoLongerThanUsual(t *testing.T) {
	atDesk(t, "claude", func(d *desk) {
		d.After, d.Timeout = time.Minute, 24*time.Hour
		d.setStatus("sdk-cli", "busy")
		d.say(true)
		began := time.Now()
		d.start(listing)()
		if took := time.Since(began); took != hook.UsualTimeout {
			t.Errorf("held for %s", took)
		}
	})
}
