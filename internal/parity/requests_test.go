// Package parity holds only tests. They give the same requests and queries to the
// hub and to Signal, so that the two cannot drift apart.
package parity

import (
	"cmp"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/client"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	hubtools "github.com/wigwag-mcp/wigwag/internal/hub/tools"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
	signaltools "github.com/wigwag-mcp/wigwag/internal/signal/tools"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// args are a tool's arguments. With "action" they ask for approval, and otherwise a question.
type args map[string]any

// shown is a request as its owner gets it. An expiry of zero stands for the default.
type shown struct {
	subject, context string
	options          []string
	expiry           time.Duration
}

// A requestCase is either shown, or refused with a message that holds refusal.
type requestCase struct {
	name    string
	args    args
	shown   shown
	refusal string
}

func which(options any) args { return args{"question": "Which?", "options": options} }

func offering(options ...string) shown { return shown{subject: "Which?", options: options} }

func expiringIn(seconds any) args { return args{"question": "Which?", "expires_in_seconds": seconds} }

func numbered(count int) []string {
	options := make([]string, count)
	for i := range options {
		options[i] = fmt.Sprint("option ", i+1)
	}
	return options
}

func letters(count int) string { return strings.Repeat("é", count) }

const maxExpirySeconds = int(request.MaxExpiry / time.Second)

var requestTable = []requestCase{
	{name: "a question", args: args{"question": "Which?"}, shown: offering()},
	{name: "options", args: which([]string{"eu", "us"}), shown: offering("eu", "us")},
	{name: "an approval", args: args{"action": "Deploy", "context": "It is green"}, shown: shown{subject: "Deploy", context: "It is green"}},

	{name: "options with commas between", args: which("eu, us"), shown: offering("eu", "us")},
	{name: "options on lines", args: which("Paris, France\r\n\r\nOhio\n"), shown: offering("Paris, France", "Ohio")},
	{name: "options as JSON text", args: which(`["a, b", 1.10]`), shown: offering("a, b", "1.10")},
	{name: "options as Python prints them", args: which(`['eu', "it's"]`), shown: offering("eu", "it's")},
	{name: "options as objects", args: which([]args{{"label": "eu"}, {"title": "us", "value": "US"}}), shown: offering("eu", "us")},
	{name: "options with descriptions", args: which([]args{{"label": "eu", "description": "near"}}), shown: shown{subject: "Which?\n\neu: near", options: []string{"eu"}}},
	{name: "options that are not text", args: which([]any{2, 2.5, true, nil}), shown: offering("2", "2.5", "true")},
	{name: "padded and empty options", args: which([]string{" eu ", "", "\n", "us"}), shown: offering("eu", "us")},
	{name: "null options", args: which(nil), shown: offering()},
	{name: "empty text for options", args: which(""), shown: offering()},
	{name: "a padded question", args: args{"question": "\n  Which?\t\r\n"}, shown: offering()},
	{name: "Windows line ends", args: args{"action": " make\r\nmake install\r\n", "context": "a\r\nb "}, shown: shown{subject: "make\nmake install", context: "a\nb"}},
	{name: "an action that ends in a no-break space", args: args{"action": "rm notes\u00a0\n", "context": "x"}, shown: shown{subject: "rm notes<U+00A0>", context: "x"}},
	{name: "a context that ends in one", args: args{"action": "x", "context": "rm notes\u00a0\n"}, shown: shown{subject: "x", context: "rm notes<U+00A0>"}},
	{name: "an expiry of zero", args: expiringIn(0), shown: offering()},
	{name: "a null expiry", args: expiringIn(nil), shown: offering()},
	{name: "an expiry with a decimal point", args: expiringIn(json.Number("600.0")), shown: shown{subject: "Which?", expiry: 10 * time.Minute}},

	{name: "the most options", args: which(numbered(request.MaxOptions)), shown: offering(numbered(request.MaxOptions)...)},
	{name: "empty options do not count", args: which(append(numbered(request.MaxOptions), "", " ")), shown: offering(numbered(request.MaxOptions)...)},
	{name: "a long option", args: which([]string{letters(2_000), "no"}), shown: offering(letters(2_000), "no")},
	{name: "a long question", args: args{"question": letters(15_000)}, shown: shown{subject: letters(15_000)}},
	{name: "padding does not count", args: args{"question": "Which?" + strings.Repeat(" ", request.MaxText)}, shown: offering()},
	{name: "nor does an option's padding", args: which([]string{"eu" + strings.Repeat(" ", request.MaxText), "us"}), shown: offering("eu", "us")},
	{name: "the longest expiry", args: expiringIn(maxExpirySeconds), shown: shown{subject: "Which?", expiry: request.MaxExpiry}},

	{name: "too many options", args: which(numbered(request.MaxOptions + 1)), refusal: "options has 51 items, and the limit is 50"},
	{name: "too much in options", args: which([]string{letters(request.MaxText), "a"}), refusal: "options has 20001 characters, and the limit is 20000"},
	{name: "too long a question", args: args{"question": letters(request.MaxText + 1)}, refusal: "question has 20001 characters, and the limit is 20000"},
	{name: "too long an action", args: args{"action": letters(request.MaxText + 1), "context": "x"}, refusal: "action has 20001 characters"},
	{name: "too long a context", args: args{"action": "x", "context": letters(request.MaxText + 1)}, refusal: "context has 20001 characters"},
	{name: "too long an expiry", args: expiringIn(maxExpirySeconds + 1), refusal: "expires_in_seconds must be 1 to 2592000"},
	{name: "an expiry that overflows", args: expiringIn(1 << 52), refusal: "expires_in_seconds must be 1 to 2592000"},
	{name: "a negative expiry", args: expiringIn(-1), refusal: "expires_in_seconds must be 1 to 2592000"},
	{name: "a negative wait", args: args{"question": "Which?", "wait_seconds": -1}, refusal: "wait_seconds"},
	{name: "no question", args: args{}, refusal: "question is required"},
	{name: "a blank question", args: args{"question": " \r\n"}, refusal: "question is blank"},
	{name: "a blank action", args: args{"action": "", "context": "x"}, refusal: "action is blank"},
	{name: "options in an object", args: which(args{"a": 1}), refusal: "options must be a list"},
	{name: "a list among the options", args: which([]any{"a", []string{"b"}}), refusal: "Item 2 of options"},
	{name: "half a character", args: args{"question": json.RawMessage(`"\ud83d"`)}, refusal: "not valid Unicode"},
}

// These are the requests that only one channel can take. The docs give each of these rules.
var (
	hubOnlyTable = []requestCase{
		{name: "the longest question", args: args{"question": letters(request.MaxText)},
			shown: shown{subject: letters(request.MaxText)}, refusal: "the limit is 16000"},
		{name: "the longest action and context", args: args{"action": letters(request.MaxText), "context": letters(request.MaxText)},
			shown: shown{subject: letters(request.MaxText), context: letters(request.MaxText)}, refusal: "the limit is 16000"},
		{name: "the most in options", args: which([]string{letters(request.MaxText - 1), "a"}),
			shown: offering(letters(request.MaxText-1), "a"), refusal: "the limit is 10000"},
		// signal-mcp requires a context, and its tools are kept as they were.
		{name: "no context", args: args{"action": "Deploy", "context": ""}, shown: shown{subject: "Deploy"}, refusal: "context is blank"},
	}
	signalOnlyTable = []requestCase{
		// PostgreSQL cannot store it.
		{name: "a NUL", args: args{"question": "a\x00b"}, shown: shown{subject: "a<U+0000>b"}, refusal: "NUL"},
	}
)

// A channel asks through a real tool, and returns what the owner then has.
type channel func(*testing.T, args) (shown, error)

func TestRequestsOnTheHub(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		runRequests(t, hubChannel(t, h), hubOnlyTable, signalOnlyTable)
	})
}

func TestRequestsOnSignal(t *testing.T) {
	runRequests(t, signalChannel(t), signalOnlyTable, hubOnlyTable)
}

// runRequests checks the shared table, and then the requests that only this channel takes or refuses.
func runRequests(t *testing.T, ask channel, alsoTaken, alsoRefused []requestCase) {
	cases := slices.Concat(requestTable, alsoRefused)
	for _, tt := range alsoTaken {
		tt.refusal = ""
		cases = append(cases, tt)
	}
	for _, tt := range cases {
		t.Run(tt.name, func(t *testing.T) {
			got, err := ask(t, tt.args)
			if tt.refusal != "" {
				if !fault.Is(err, fault.InvalidArgument) || !strings.Contains(err.Error(), tt.refusal) {
					t.Errorf("got %v, want a refusal with %q", err, tt.refusal)
				}
				return
			}
			hubtest.Check(t, err)
			want := tt.shown
			want.expiry = cmp.Or(want.expiry, request.DefaultExpiry)
			if got.subject != want.subject || got.context != want.context || !slices.Equal(got.options, want.options) || got.expiry != want.expiry {
				t.Errorf("the owner has %.80v, want %.80v", got, want)
			}
		})
	}
}

func hubChannel(t *testing.T, h *hubtest.Hub) channel {
	server := httptest.NewServer(hubtools.Handler(h.Hub, "test", slog.New(slog.DiscardHandler)))
	t.Cleanup(server.Close)
	agent, err := client.New(server.URL, h.Connect("Scout").Key)
	hubtest.Check(t, err)

	return func(t *testing.T, given args) (shown, error) {
		tool := "ask_owner"
		if given["action"] != nil {
			tool = "request_approval"
		}
		var state hub.RequestState
		if err := agent.Call(t.Context(), tool, given, &state); err != nil {
			return shown{}, err
		}
		asked, err := h.Owner.Request(t.Context(), state.ID)
		hubtest.Check(t, err)
		// The web app marks hidden characters as it draws, by the rule of text.Reveal.
		return shown{text.Reveal(asked.Spec().Text()), text.Reveal(asked.Context), asked.Options, asked.ExpiresAt.Sub(asked.CreatedAt)}, nil
	}
}

func signalChannel(t *testing.T) channel {
	world := fake.New(t)
	linked := world.LinkedLabel(label.Default)
	world.ServeLabel(linked)
	store, err := mirror.Open(t.Context(), linked.MirrorPath(), mirror.Options{})
	hubtest.Check(t, err)
	t.Cleanup(func() { _ = store.Close() })
	hubtest.Check(t, store.Claim(t.Context(), fake.Robin.UUID, fake.Robin.Number))
	// The clock stands still, so that the expiry can be read from the result exactly.
	now := time.Now().Truncate(time.Second)
	provider := &signaltools.Provider{Home: label.Home{Dir: world.StateDir}}
	provider.Account.Now = func() time.Time { return now }
	tools := provider.Offered()

	return func(t *testing.T, given args) (shown, error) {
		name := "signal_send_question"
		if given["action"] != nil {
			name = "signal_send_permission_request"
		}
		tool := tools[slices.IndexFunc(tools, func(tool *signaltools.Tool) bool { return tool.Name == name })]
		encoded, err := json.Marshal(given)
		hubtest.Check(t, err)
		sentBefore := len(world.Calls("send"))
		result, refusal := tool.Call(t.Context(), slog.New(slog.NewTextHandler(t.Output(), nil)), encoded)
		sent := world.Calls("send")[sentBefore:]
		if refusal != nil {
			if len(sent) > 0 {
				t.Error("a refused request was sent")
			}
			return shown{}, refusal
		}
		var opened struct {
			ExpiresAt time.Time `json:"expires_at"`
		}
		hubtest.Check(t, json.Unmarshal(result, &opened))
		onPhone := readSignalMessage(sent[0].Text("message"))
		onPhone.expiry = opened.ExpiresAt.Sub(now)
		return onPhone, nil
	}
}

// readSignalMessage takes a request's message apart. Its form is in docs/reference/asking.md.
func readSignalMessage(message string) shown {
	// A line that goes on from the one before starts with a bar.
	const continued, placeholder = "\n│ ", "\x00"
	body, _, _ := strings.Cut(message, "\n\nwigwag ▸ ")
	var fields []string
	for field := range strings.SplitSeq(strings.ReplaceAll(body, continued, placeholder), "\n") {
		fields = append(fields, strings.ReplaceAll(field, placeholder, "\n"))
	}

	header, subject, rest := fields[0], fields[1], fields[2:]
	if strings.HasPrefix(header, "PERMISSION") {
		return shown{subject: strings.TrimPrefix(subject, "Action: "), context: strings.TrimPrefix(rest[0], "Context: ")}
	}
	question := shown{subject: subject}
	for i, option := range rest {
		question.options = append(question.options, strings.TrimPrefix(option, fmt.Sprintf("%d) ", i+1)))
	}
	return question
}
