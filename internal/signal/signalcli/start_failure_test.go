package signalcli_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

func TestEachStartFailureNamesItsCause(t *testing.T) {
	recorded := func(name string) string { return fake.Failure(name).Log() }
	for log, want := range map[string]string{
		recorded("Java 17"):                       "Java is too old for it. You can install Java 25",
		recorded("stock 0.13.19 given"):           "too old to know the options that wigwag gives it. You can update",
		recorded("server answers 499"):            "too old (status 499). You can update",
		recorded("stock 0.13.19, linked account"): "cannot reach Signal's server. You can check",
		recorded("link: no network"):              "cannot reach Signal's server. You can check",
		recorded("state folder zoë"):              "cannot read the name of the state folder",

		"ERROR: JAVA_HOME is not set and no 'java' command could be found in your PATH.\n\nPlease set the JAVA_HOME variable": "finds no Java",
		"ERROR: JAVA_HOME is set to an invalid directory: /opt/gone":                                                          "holds no Java",
		"Invalid maximum heap size: -Xmx1q\nError: Could not create the Java Virtual Machine.":                                "correct JAVA_OPTS",
		"Error loading state file for user +15555550100: signal-cli version is too old for the Signal-Server, please update.": "status 499",
	} {
		if got := signalcli.DiagnoseStart(log); got == nil || !strings.Contains(got.Error(), want) {
			t.Errorf("%q gives %v, want %q", log, got, want)
		}
	}
	if got := signalcli.DiagnoseStart("Error while checking account +15555550100: Missing PNI identity key, relinking required"); got != nil {
		t.Errorf("an unknown failure gives %v", got)
	}
}

func TestJavasOptionsAreNeverQuoted(t *testing.T) {
	const log = "It broke\n\tat Main\nPicked up JAVA_TOOL_OPTIONS: -Dhttp.proxyPassword=a\nNOTE: Picked up JDK_JAVA_OPTIONS: -Db\n"
	if got := signalcli.LastLogLine(log); got != "It broke" {
		t.Errorf("got %q", got)
	}
}

func TestAReleaseIsStaleAfterThreeMonths(t *testing.T) {
	day := func(date string) time.Time {
		parsed, _ := time.Parse(time.DateOnly, date)
		return parsed
	}
	for _, tt := range []struct {
		version, firstSeen, now string
		want                    bool
	}{
		{"0.14.6", "", "2026-10-11", false},
		{"0.14.6", "2026-10-13", "2026-10-13", true},
		{"9.0.0", "", "2040-01-01", false},
		{"9.0.0", "2030-01-01", "2030-03-31", false},
		{"9.0.0", "2030-01-01", "2030-04-02", true},
	} {
		if got := signalcli.IsStale(signalcli.ReleasedBy(tt.version, day(tt.firstSeen)), day(tt.now)); got != tt.want {
			t.Errorf("%+v: got %v", tt, got)
		}
	}
}

func TestTheRestAPIContainerIsRecognised(t *testing.T) {
	container := fake.ServeRestAPI(t)
	for _, path := range []string{"/api/v1/rpc", "", "/", "/v2/send", "/v1/rpc"} {
		client := signalcli.OverHTTP(container+path, fake.Robin.Number)
		_, sendErr := client.Send(t.Context(), toAlice, hello)
		_, listenErr := client.Listen(t.Context(), nil)
		for _, err := range []error{sendErr, listenErr} {
			if !errors.Is(err, signalcli.ErrRestAPI) || !errors.Is(err, signalcli.ErrNotSent) {
				t.Errorf("%q: %v", path, err)
			}
		}
	}

	other := httptest.NewServer(http.NotFoundHandler())
	defer other.Close()
	if _, err := signalcli.OverHTTP(other.URL+"/api/v1/rpc", "").Version(t.Context()); err == nil || !strings.Contains(err.Error(), "HTTP 404") {
		t.Errorf("another server: %v", err)
	}
}
