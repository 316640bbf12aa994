package signalcli_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

// observed returns the client with an observer, and what that has been told.
func observed(client *signalcli.Client) (*signalcli.Client, *[]signalcli.Reach) {
	seen := new([]signalcli.Reach)
	return client.Observed(func(_ context.Context, observation signalcli.Observation) error {
		*seen = append(*seen, observation.Reach)
		return nil
	}), seen
}

func TestWhatRecordedSendsShowOfTheServer(t *testing.T) {
	for row, want := range map[string][]signalcli.Reach{
		"send while the server refuses": {signalcli.Unreachable},
		"ask to Note to Self, offline":  {signalcli.Unreachable},
		"file, offline":                 {signalcli.Unreachable},
		"429 direct":                    {signalcli.Reached},
		"429 group":                     {signalcli.Reached},
		"428 direct":                    {signalcli.Reached},
		"daemon without LANG":           nil,
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, fake.Failure(row).Responses[0])
		}))
		client, seen := observed(signalcli.OverHTTP(server.URL, ""))
		_, err := client.Send(t.Context(), toAlice, hello)
		server.Close()
		if err == nil || !slices.Equal(*seen, want) {
			t.Errorf("%s: saw %v, want %v; %v", row, *seen, want, err)
		}
	}
}

func TestAnyAnswerOfTheServerIsBeingOnline(t *testing.T) {
	noDevices := func(w *fake.World) {
		w.FailNext("listDevices", signalcli.CodeIO, "Failed to get linked devices: Closed unexpectedly")
	}
	for name, tt := range map[string]struct {
		stage   func(*fake.World)
		account string
		want    signalcli.Reach
		lookUps int
	}{
		"all works":              {func(*fake.World) {}, fake.Robin.Number, signalcli.Reached, 0},
		"only look-ups fail":     {func(w *fake.World) { w.FailLookUps(fake.LookUpUnreachable) }, fake.Robin.Number, signalcli.Reached, 0},
		"only look-ups work":     {noDevices, fake.Robin.Number, signalcli.Reached, 1},
		"the look-up is refused": {func(w *fake.World) { noDevices(w); w.FailLookUps(fake.LookUpRefused) }, fake.Robin.Number, signalcli.Reached, 1},
		"offline":                {func(w *fake.World) { w.SetOffline(true) }, fake.Robin.Number, signalcli.Unreachable, 1},
		"offline with no number": {func(w *fake.World) { w.SetOffline(true) }, fake.Robin.UUID, signalcli.Unreachable, 0},
	} {
		w := fake.New(t)
		client, seen := observed(signalcli.OverHTTP(w.Serve(fake.Options{}).URL, ""))
		tt.stage(w)
		online := client.Online(t.Context(), tt.account)
		lookUps := len(w.Calls("getUserStatus"))
		if online != (tt.want == signalcli.Reached) || !slices.Equal(*seen, []signalcli.Reach{tt.want}) || lookUps != tt.lookUps {
			t.Errorf("%s: online is %v, after %v and %d look-ups", name, online, *seen, lookUps)
		}
	}
}
