package tools_test

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

const keyedSend = `{"chat":"$alice","text":"hi","idempotency_key":"k"}`

func TestAWriteThatReachedNobody(t *testing.T) {
	f := newFixture(t)
	const identity, limit, gone = signalcli.IdentityFailure, signalcli.RateLimitFailure, signalcli.UnregisteredFailure
	for _, tt := range []struct {
		alice  signalcli.Result
		others string
		code   fault.Code
		saying string
	}{
		{signalcli.Result{Type: signalcli.NetworkFailure}, identity, fault.Uncertain, "Do not send it again"},
		{signalcli.Result{Type: "NEW_FAILURE"}, gone, fault.Uncertain, "Do not send it again"},
		{signalcli.Result{Type: identity}, limit, fault.Forbidden, "wigwag trust " + fake.Alice.UUID},
		{signalcli.Result{Type: limit, RetryAfterSeconds: 90}, gone, fault.RateLimited, "90 s"},
		{signalcli.Result{Type: signalcli.ProofRequiredFailure, Token: "t0ken"}, gone, fault.RateLimited, "wigwag captcha"},
		{signalcli.Result{Type: gone}, gone, fault.NotFound, "not on Signal"},
	} {
		f.SetResult(fake.Alice, tt.alice)
		for _, p := range []fake.Person{fake.Bo, fake.Chen, fake.Dee} {
			f.SetOutcome(p, tt.others)
		}
		f.call("message_send", `{"chat":"$crew","text":"hi"}`).fails(tt.code, tt.saying)
	}
	f.wantWrites(6)

	codes := map[int]fault.Code{
		-1: fault.InvalidArgument, -32602: fault.InvalidArgument, -4: fault.Forbidden, -5: fault.RateLimited, -6: fault.RateLimited,
		-32601: fault.Upstream, -32700: fault.Internal, -32600: fault.Internal, -3: fault.Uncertain, -32603: fault.Uncertain, 7: fault.Uncertain,
	}
	for code, want := range codes {
		f.FailNext("send", code, "no")
		f.call("message_send", `{"chat":"$crew","text":"hi"}`).fails(want)
	}
	f.wantWrites(6 + len(codes))

	f.SetGroups(fake.Group(fake.TrailCrew.ID, "emptied", fake.Robin))
	f.call("message_send", `{"chat":"$crew","text":"hi"}`).fails(fault.Uncertain, "no recipient")
	f.call("chat_read", `{"method":"view","chat":"$crew"}`).has(`{"messages":[]}`)
}

func TestAPartialGroupSendNamesWhoWasMissedAndIsNotRepeated(t *testing.T) {
	f := newFixture(t)
	f.SetOutcome(fake.Bo, signalcli.IdentityFailure)
	f.SetResult(fake.Dee, signalcli.Result{Type: signalcli.RateLimitFailure, RetryAfterSeconds: 30})
	const send = `{"chat":"$crew","text":"hi","idempotency_key":"k"}`
	const want = `{"reached":2,"note":"~Do not send it again","not_reached":[
		{"id":"$bo","name":"Bo Lindqvist","reason":"~safety number"},{"id":"$dee","name":"Dee","reason":"~30 s"}]}`
	id := f.call("message_send", send).has(want).has(`{"repeated":"-"}`).text("id")
	f.call("message_send", send).has(want).has(`{"id":%q,"repeated":true}`, id)
	f.call("chat_read", `{"method":"view","chat":"$crew"}`).has(`{"messages":[{"id":%q}]}`, id)
	f.wantWrites(1)
}

func TestAnUnansweredSendIsUncertainAndItsKeySendsNothingMore(t *testing.T) {
	for name, firstCall := range map[string]func(*fixture){
		"connection lost": func(f *fixture) {
			f.HangUpNext("send")
			f.call("message_send", keyedSend).fails(fault.Uncertain, "Do not send it again")
		},
		"error after sending": func(f *fixture) {
			f.FailAfterSendingNext("send")
			f.call("message_send", keyedSend).fails(fault.Uncertain)
		},
		"silence until the caller gives up": func(f *fixture) {
			f.HangNext("send")
			ctx, cancel := context.WithCancel(f.t.Context())
			var calling sync.WaitGroup
			calling.Go(func() {
				_, _ = f.session.CallTool(ctx, &mcp.CallToolParams{Name: "signal_message_send", Arguments: f.answerOf("", names.Replace(keyedSend)).value})
			})
			f.AwaitCall("send")
			f.call("message_send", keyedSend).fails(fault.Uncertain, "under way")
			cancel()
			calling.Wait()
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			firstCall(f)
			f.connect(oldProtocol, nil)
			f.call("message_send", keyedSend).fails(fault.Uncertain, "sent nothing")
			f.call("message_send", `{"chat":"$alice","text":"other","idempotency_key":"k"}`).fails(fault.InvalidArgument, "different write")
			f.call("message_send", `{"chat":"$bo","text":"hi","idempotency_key":"k"}`).fails(fault.InvalidArgument, "different write")
			f.wantWrites(1)
		})
	}
}

func TestAKeyIsFreeAgainAfterASureFailure(t *testing.T) {
	f := newFixture(t)
	f.daemon.Stop()
	f.call("message_send", keyedSend).fails(fault.Upstream, "nothing was sent")
	f.daemon.Start()
	f.FailNext("send", signalcli.CodeRateLimit, "slow down")
	f.call("message_send", keyedSend).fails(fault.RateLimited)
	f.call("message_send", keyedSend).has(`{"repeated":"-"}`)

	f.Unlink(fake.Robin)
	f.call("message_send", keyedSend).has(`{"repeated":true}`)
	f.call("message_send", `{"chat":"$alice","text":"hi"}`).fails(fault.Upstream, "wigwag link")
	f.wantWrites(2)
}

func TestCallsAtOnceWithOneKeySendOnce(t *testing.T) {
	f := newFixture(t)
	var calls sync.WaitGroup
	for range 8 {
		calls.Go(func() {
			if a := f.call("message_send", keyedSend); a.failure != nil {
				a.fails(fault.Uncertain, "under way")
			}
		})
	}
	calls.Wait()
	f.wantWrites(1)
}

func TestAnExistingDaemonOffersOnlyWhatIsTurnedOn(t *testing.T) {
	f := newFixture(t)
	existing := label.Label{Dir: filepath.Join(f.StateDir, label.DaemonName)}
	f.ok(os.Mkdir(existing.Dir, 0o700))
	f.openMirror(existing)
	f.provider.Home.Daemon = f.Serve(fake.Options{Multi: true}).Daemon()
	f.daemon.Stop()
	f.call("message_send", keyedSend).has(`{"chat":"$alice"}`)
	f.wrote("send", `{"account":%q}`, fake.Robin.Number)

	f.provider.Selection.Toolsets = nil
	f.call("chat_read", `{"method":"list"}`).fails(fault.InvalidArgument, "off for the account daemon")
	f.call("chat_read", `{"method":"search","query":"hi","account":"default"}`).has(`{"messages":[]}`)
}
