//go:build unix

package e2e

import (
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/page"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

// another starts a second server of the same host, in the same folder.
func (a *agent) another() *agent {
	b := &agent{t: a.t, server: exec.Command(a.server.Path, a.server.Args[1:]...)}
	b.server.Env, b.server.Dir = a.server.Env, a.server.Dir
	var err error
	b.session, err = mcp.NewClient(&mcp.Implementation{Name: "Test Host"}, nil).Connect(a.t.Context(), &mcp.CommandTransport{Command: b.server}, nil)
	if err != nil {
		a.t.Fatal(err)
	}
	a.t.Cleanup(b.kill)
	return b
}

func TestAnotherAgentsReadLeavesAnApprovalOpenToANo(t *testing.T) {
	t.Parallel()
	s := onLinkedDevice(t)
	asker := s.agent()
	permission := asker.asksPermission("Wipe production")
	s.taps(permission.Timestamp, "👍")
	for _, other := range []*agent{s.agent(), asker.another()} {
		other.awaits(permission, "approved")
		other.call("request_read", args{"request_id": permission.RequestID}, "do not act on it")
		other.call("check_replies", nil, `"count":0`)
		other.call("check_replies", args{"session_id": permission.Session}, `"request_status":"approved","asked_by_another_agent":true`)
	}
	s.Deliver(s.phone().Text("no"))
	s.phoneGets("is taken back")
	asker.finds(permission, "declined")
}

func TestARestartedServerIsStillTheAsker(t *testing.T) {
	t.Parallel()
	s := onLinkedDevice(t)
	first := s.agent()
	neighbour := first.another()
	note := first.call("send_message", args{"text": "Done.", "session_id": "build"})
	permission := first.asksPermission("Deploy")
	s.quotes(note.Timestamp, "thanks")
	s.catchUp(first)
	first.call("check_replies", nil, "thanks")
	first.kill()
	s.taps(permission.Timestamp, "👍")
	s.phoneGets("is approved")

	neighbour.call("check_replies", nil, `"count":0`)
	restarted := first.another()
	if got := restarted.call("check_replies", nil).bodies(); !slices.Equal(got, []string{"👍", "here", "thanks"}) {
		t.Errorf("after a restart, the replies are %q", got)
	}
	s.quotes(permission.Timestamp, "no")
	s.phoneGets("Too late")
}

func TestLongRepliesComeInPagesAndWhole(t *testing.T) {
	t.Parallel()
	s := onLinkedDevice(t)
	a := s.agent()
	call := func(tool string, with args) said {
		t.Helper()
		got := a.call(tool, with)
		if len(got.json) > page.MaxBytes {
			t.Fatalf("%s gave %d bytes", tool, len(got.json))
		}
		return got
	}
	permission := a.asksPermission("Deploy")
	var written []string
	for i := range 12 {
		written = append(written, fmt.Sprint(i, strings.Repeat("я", 1900)))
		s.quotes(permission.Timestamp, written[i])
	}
	question, long := a.asks("Why?"), strings.Repeat("因为\"", 8000)
	s.quotes(question.Timestamp, long)
	s.catchUp(a)

	var comments []string
	for more := true; more; {
		got := call("request_read", args{"request_id": permission.RequestID, "wait_seconds": 60})
		for _, comment := range got.Comments {
			if !slices.Contains(comments, comment.Body) {
				comments = append(comments, comment.Body)
			}
		}
		more = strings.Contains(got.json, `"more_comments"`)
	}
	if !slices.Equal(comments, written) {
		t.Errorf("read %d of %d comments, or out of order", len(comments), len(written))
	}

	listed := 0
	for with := (args{}); with != nil; {
		got := call("check_replies", with)
		listed += len(got.Messages)
		if with = nil; got.Next != "" {
			with = args{"cursor": got.Next}
		}
	}
	if want := len(written) + 2; listed != want {
		t.Errorf("listed %d replies, want %d", listed, want)
	}

	readOn := regexp.MustCompile(`signal_check_replies with cursor (\S+)`)
	got, answer := call("request_read", args{"request_id": question.RequestID}), ""
	for readOn.MatchString(got.json) {
		got = call("check_replies", args{"cursor": readOn.FindStringSubmatch(got.json)[1]})
		answer += got.Messages[0].Body
	}
	if answer != long {
		t.Errorf("the answer has %d of %d bytes", len(answer), len(long))
	}
	a.fails("send_question", args{"question": "Which?", "options": []string{strings.Repeat("因", 5000), "no"}}, fault.InvalidArgument)
}

func TestAHeldWriteGivesItsCommentsBeforeItLeaves(t *testing.T) {
	t.Parallel()
	s := onLinkedDevice(t)
	s.env = append(s.env, "WIGWAG_CONFIRM=owner")
	toBo := fmt.Sprintf(`{"text":"See you at 8","recipient":%q}`, fake.Bo.Number)
	cmd, _ := s.toolCommand(toBo, "run", "signal_send_message")
	held := s.start(cmd)
	request := s.nextRequest()
	s.quotes(request.Sent.Timestamp, "why?")
	held.exits(1)

	s.quotes(request.Sent.Timestamp, "yes, but do not write to him again")
	s.taps(request.Sent.Timestamp, "👍")
	s.phoneGets("is approved")
	s.tool(1, "do not write to him again", toBo, "run", "signal_send_message")
	if sent := s.writesTo(fake.Bo); len(sent) != 0 {
		t.Fatalf("Bo got %v", sent)
	}
	s.tool(0, `"ok":true`, toBo, "run", "signal_send_message")
}

func TestALateReplyIsMarkedForAnAgentThatReadsOnlyReplies(t *testing.T) {
	t.Parallel()
	s := onExistingDaemon(t)
	a := s.agent()
	question := a.asks("Which database shall I wipe?")
	s.deliverLate("2", time.Hour)
	s.phoneGets("written before")
	a.call("check_replies", args{"since": question.SentAt}, `"body":"2"`, `"late":`)

	s.quotes(question.Timestamp, "1")
	a.awaits(question, "answered")
	if newest := a.call("check_replies", args{"limit": 1}, `"body":"1"`); strings.Contains(newest.json, `"late"`) {
		t.Errorf("a prompt answer is marked: %s", newest.json)
	}
}
