//go:build unix

package e2e

import (
	"context"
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
	rules.Run(ctx)
	panic("the hub stopped")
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

func (f *fakeHandset) write(text string) {
	f.file.update(func(state *phoneState) {
		state.Written++
		state.Inbox = append(state.Inbox, bridge.OwnerMessage{ID: strconv.Itoa(state.Written), Text: text})
	})
}

func (f *fakeHandset) approve(message shown) {
	f.file.update(func(state *phoneState) {
		for i, stored := range state.Requests {
			if slices.Contains(stored.Copies, message.ID) {
				state.Requests[i].Decided = true
				state.Requests[i].Verdict = bridge.Verdict{Status: request.Approved}
			}
		}
	})
}

func (f *fakeHandset) hangAfterNextSend() {
	f.file.update(func(state *phoneState) { state.HangAfterSend = true })
}

func (f *fakeHandset) refuseAcks() (allow func()) {
	f.file.update(func(state *phoneState) { state.RefuseAcks = true })
	return func() { f.file.update(func(state *phoneState) { state.RefuseAcks = false }) }
}
