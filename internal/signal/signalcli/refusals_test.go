package signalcli_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

// lastObserved returns the client with an observer, and what that was last told.
func lastObserved(client *signalcli.Client) (*signalcli.Client, *signalcli.Observation) {
	last := new(signalcli.Observation)
	return client.Observed(func(_ context.Context, seen signalcli.Observation) error {
		*last = seen
		return nil
	}), last
}

// Requests expire only while Online is true.
func TestADaemonThatIsLockedOutIsNotOnline(t *testing.T) {
	w := fake.New(t)
	client, seen := lastObserved(signalcli.OverHTTP(w.Serve(fake.Options{}).URL, ""))
	for words, want := range map[string]signalcli.Lockout{
		fake.LockedOutAsTooOld: signalcli.Outdated, "[499] ": signalcli.Outdated,
		fake.LockedOutWith401: signalcli.Unauthorized, fake.LockedOutWith403: signalcli.Unauthorized, "Authorization failed!": signalcli.Unauthorized,
	} {
		w.FailNext("listDevices", signalcli.CodeIO, "Failed to get linked devices: "+words)
		if client.Online(t.Context(), fake.Robin.Number) || *seen != (signalcli.Observation{Reach: signalcli.Unreachable, Lockout: want}) {
			t.Errorf("%s: saw %+v", words, *seen)
		}

		// From a send, the same words neither begin a lockout nor end one.
		*seen = signalcli.Observation{}
		w.FailNext("send", signalcli.CodeInternal, "Failed to send message: "+words)
		if _, err := client.Send(t.Context(), toAlice, hello); err == nil || *seen != (signalcli.Observation{}) {
			t.Errorf("%s: a send showed %+v; %v", words, *seen, err)
		}
	}
}

func TestTheLimitsThatRecordedSendsShow(t *testing.T) {
	for row, want := range map[string]*signalcli.RateLimit{
		"429 direct":                    {},
		"429 group":                     {},
		"428 direct":                    {Wait: 24 * time.Hour, Challenge: "07af0d73-e05d-42c3-9634-634922061966"},
		"send while the server refuses": nil,
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, fake.Failure(row).Responses[0])
		}))
		client, seen := lastObserved(signalcli.OverHTTP(server.URL, ""))
		_, err := client.Send(t.Context(), toAlice, hello)
		server.Close()
		if !reflect.DeepEqual(seen.Limit, want) || seen.LiftsLimit {
			t.Errorf("%s: saw %+v; %v", row, *seen, err)
		}
	}
}
