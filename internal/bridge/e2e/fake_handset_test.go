//go:build unix

package e2e

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/bridge"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/channels"
	"github.com/wigwag-mcp/wigwag/internal/hub/server"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// fakeHubVariable holds a hub's location. It turns the test binary into [serveFakePhones].
const fakeHubVariable = "WIGWAG_TEST_FAKE_PHONE_HUB"

// serveFakePhones is what `wigwag serve` would be with these phones. It runs until it is killed.
func serveFakePhones(location string, files []string) {
	ctx, log := context.Background(), slog.Default()
	database := testenv.Must(store.Open(ctx, location))
	if err := database.Listen(ctx); err != nil {
		panic(err)
	}
	rules := channels.NewHub(database, hub.Options{Log: log}, channels.Config{})
	owner := testenv.Must(rules.LocalOwner(ctx, ""))
	for _, file := range files {
		phone := newFakePhone(stateFile(file))
		go bridge.Supervise(ctx, testenv.Must(bridge.Open(ctx, owner, phone, log)), owner, phone, log)
	}
	listening := testenv.Must(server.Listen(ctx, rules, server.Config{Listen: "127.0.0.1:0", Log: log}))
	fmt.Println("the hub is listening on", listening.Local)
	panic(listening.Serve(ctx))
}

// fakeHandset is the owner's side of a [fakePhone].
type fakeHandset struct {
	t    *testing.T
	file stateFile
}

func newFakeHandset(t *testing.T, channel string) *fakeHandset {
	path := filepath.Join(t.TempDir(), channel)
	check(t, os.WriteFile(path, []byte("{}"), 0o600))
	return &fakeHandset{t: t, file: stateFile(path)}
}

// serveTogether starts one process with the bridges of all these phones.
func serveTogether(t *testing.T, location string, phones ...*fakeHandset) *process {
	cmd := exec.Command(testenv.Must(os.Executable()))
	cmd.Env = []string{fakeHubVariable + "=" + location, "HOME=" + os.Getenv("HOME")}
	for _, phone := range phones {
		cmd.Args = append(cmd.Args, string(phone.file))
	}
	serving := start(t, cmd)
	for _, phone := range phones {
		serving.awaitLog("the bridge to " + phone.channel() + " is up")
	}
	return serving
}

func (f *fakeHandset) channel() string                { return filepath.Base(string(f.file)) }
func (f *fakeHandset) serve(location string) *process { return serveTogether(f.t, location, f) }
func (f *fakeHandset) screen() []shown                { return f.file.read().Screen }

func (f *fakeHandset) typingSigns() []bool { return f.file.read().Typing }

func (f *fakeHandset) queue(message bridge.OwnerMessage) {
	f.file.update(func(state *phoneState) {
		state.Written++
		message.ID = strconv.Itoa(state.Written)
		state.Inbox = append(state.Inbox, message)
	})
}

func (f *fakeHandset) write(text string) { f.queue(bridge.OwnerMessage{Text: text, Private: true}) }

func (f *fakeHandset) attach(text string, files ...attached) {
	message := bridge.OwnerMessage{Text: text, Private: true}
	f.file.update(func(state *phoneState) {
		for _, file := range files {
			message.Files = append(message.Files, bridge.IncomingFile{ID: strconv.Itoa(len(state.Received)), Name: file.name})
			state.Received = append(state.Received, file.content)
		}
	})
	f.queue(message)
}

func (f *fakeHandset) writeOnLaptop(text string) {
	f.queue(bridge.OwnerMessage{Text: text, Untrusted: "This device may not speak for you."})
}

func (f *fakeHandset) quote(message shown, text string) {
	state := f.file.read()
	reply := bridge.OwnerMessage{Text: text, Quoted: state.Origins[message.ID]}
	for _, stored := range state.Requests {
		if slices.Contains(stored.Copies, message.ID) {
			reply.RequestID = stored.ID
		}
	}
	f.queue(reply)
}

func (f *fakeHandset) decide(message shown, verdict bridge.Verdict) {
	f.file.update(func(state *phoneState) {
		for i, stored := range state.Requests {
			if slices.Contains(stored.Copies, message.ID) {
				state.Requests[i].Decided = true
				state.Requests[i].Verdict = verdict
			}
		}
	})
}

func (f *fakeHandset) approve(message shown) { f.pick(message, 0) }

func (f *fakeHandset) pick(message shown, choice int) {
	f.decide(message, bridge.Verdict{Status: request.Approved, Choice: choice})
}

func (f *fakeHandset) decline(message shown, reason string) {
	f.decide(message, bridge.Verdict{Status: request.Declined, Text: reason})
}

func (f *fakeHandset) hangAfterNextSend() {
	f.file.update(func(state *phoneState) { state.HangAfterSend = true })
}

func (f *fakeHandset) refuseAcks() (allow func()) {
	f.file.update(func(state *phoneState) { state.RefuseAcks = true })
	return func() { f.file.update(func(state *phoneState) { state.RefuseAcks = false }) }
}
