package tool_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/tool"
)

var quiet = slog.New(slog.DiscardHandler)

type echoArgs struct {
	Text  string   `json:"text" jsonschema:"what to say"`
	Limit *int     `json:"limit,omitempty" empty:"kept"`
	Small int8     `json:"small,omitempty"`
	Loud  bool     `json:"loud,omitempty"`
	Tags  []string `json:"tags,omitempty"`
	Files []struct {
		Path string `json:"path"`
	} `json:"files,omitempty"`
}

func echo() *tool.Tool {
	return tool.New(tool.Info{Name: "echo", Title: "Echo"}, func(_ context.Context, args echoArgs) (echoArgs, error) {
		return args, nil
	})
}

func TestArgumentsThatFit(t *testing.T) {
	for args, want := range map[string]string{
		`{"text":"a <b> & c"}`:                   `{"text":"a <b> & c"}`,
		`{"text":"","limit":null,"tags":null}`:   `{"text":""}`,
		`{"text":"a","limit":0}`:                 `{"text":"a","limit":0}`,
		`{"text":"a","limit":5.0}`:               `{"text":"a","limit":5}`,
		`{"text":"a","limit":9007199254740991}`:  `{"text":"a","limit":9007199254740991}`,
		`{"text":"\ud83d\uDE00 \\ud83d \ufffd"}`: `{"text":"😀 \\ud83d �"}`,
		`{"text":"a","files":[{"path":"p"}]}`:    `{"text":"a","files":[{"path":"p"}]}`,
	} {
		got, failure := echo().Call(t.Context(), quiet, []byte(args))
		if failure != nil || string(got) != want {
			t.Errorf("%s gave %s, %v; want %s", args, got, failure, want)
		}
	}
}

func TestArgumentsThatDoNot(t *testing.T) {
	for args, want := range map[string]string{
		``:                                       "text is required",
		`null`:                                   "text is required",
		`{"text":null}`:                          "text is required",
		`[]`:                                     "one JSON object",
		`7`:                                      "one JSON object",
		`{"text":"a"} {}`:                        "one JSON object",
		`{"text":1.10}`:                          "text must be a string, not a number",
		`{"Text":"a"}`:                           `no argument "Text". Use only: text, limit,`,
		`{"text":"a","txet":null}`:               `no argument "txet"`,
		`{"wgk_AAAAAAAAAAAAAAAAAAAAAAAAAA":1}`:   "no argument named like a key",
		`{"` + strings.Repeat("x", 999) + `":1}`: `xx". Use only`,
		`{"text":"a","limit":"many"}`:            "limit must be a whole number, not a string",
		`{"text":"a","limit":1.5}`:               "limit must be a whole number. Round",
		`{"text":"a","limit":1e30}`:              "limit is too large",
		`{"text":"a","limit":1e999}`:             "too large",
		`{"text":"a","small":300}`:               "small is out of range",
		`{"text":"a","loud":"yes"}`:              "loud must be true or false",
		`{"text":"a","tags":"['b']"}`:            "tags is text that starts with [ but is not valid JSON",
		`{"text":"a","tags":["b",null]}`:         "tags[1] must be a string, not null",
		`{"text":"a","files":[{},{"path":"p"}]}`: "files[0].path is required",
		`{"text":"a","files":[{"Path":"p"}]}`:    `no argument "files[0].Path"`,
		"{\"text\":\"\xff\"}":                    "not valid Unicode",
		`{"text":"\ud83d"}`:                      "not valid Unicode",
		`{"text":"\n\ude00\ud83d"}`:              "not valid Unicode",
	} {
		_, failure := echo().Call(t.Context(), quiet, []byte(args))
		if failure == nil || failure.Code != fault.InvalidArgument || !strings.Contains(failure.Message, want) || len(failure.Message) > 150 {
			t.Errorf("%.60s gave %v; want a short invalid_argument with %q", args, failure, want)
		}
	}
}

func TestOnlyFaultsAreShown(t *testing.T) {
	notFound := fault.New(fault.NotFound, "No such thing.")
	for name, tt := range map[string]struct {
		fail   func(text string) error
		want   *fault.Error
		logged string
	}{
		"fault":         {func(string) error { return fmt.Errorf("look: %w", notFound) }, notFound, ""},
		"internal":      {func(string) error { return errors.New("disk full") }, fault.Hidden, "disk full"},
		"panic":         {func(text string) error { panic(text) }, fault.Hidden, "tool_test.go"},
		"runtime error": {func(text string) error { return errors.New(text[99:]) }, fault.Hidden, "out of range"},
	} {
		var log bytes.Buffer
		failing := tool.New(tool.Info{Name: "fail"}, func(_ context.Context, args echoArgs) (struct{}, error) {
			return struct{}{}, tt.fail(args.Text)
		})
		_, failure := failing.Call(t.Context(), slog.New(slog.NewTextHandler(&log, nil)), []byte(`{"text":"private words"}`))
		if failure != tt.want {
			t.Errorf("%s: got %v, want %v", name, failure, tt.want)
		}
		if got := log.String(); !strings.Contains(got, tt.logged) || (tt.logged == "") != (got == "") || strings.Contains(got, "private") {
			t.Errorf("%s: logged %q", name, got)
		}
	}
}

func TestHangingUpIsNotLogged(t *testing.T) {
	var log bytes.Buffer
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	wait := tool.New(tool.Info{Name: "wait"}, func(ctx context.Context, _ struct{}) (struct{}, error) { return struct{}{}, ctx.Err() })
	_, failure := wait.Call(ctx, slog.New(slog.NewTextHandler(&log, nil)), nil)
	if failure == nil || !strings.Contains(failure.Message, "cancelled") || log.Len() > 0 {
		t.Errorf("got %v and logged %q", failure, &log)
	}
}

func TestSchemasAndEmptyLists(t *testing.T) {
	type args struct {
		Mode  string   `json:"mode" jsonschema:"how"`
		Limit *int     `json:"limit,omitempty" empty:"kept"`
		Tags  []string `json:"tags,omitempty"`
	}
	type row struct {
		Names []string `json:"names"`
	}
	type result struct {
		Rows []row `json:"rows"`
	}
	list := tool.New(tool.Info{Name: "list", Choices: map[string][]string{"mode": {"a", "b"}}},
		func(context.Context, args) (result, error) { return result{Rows: make([]row, 1)}, nil })

	wantJSON(t, list.InputSchema(), `{"type":"object","properties":{"mode":{"type":"string","description":"how","enum":["a","b"]},`+
		`"limit":{"type":"integer"},"tags":{"type":"array","items":{"type":"string"}}},"required":["mode"],"additionalProperties":false}`)
	wantJSON(t, list.OutputSchema(), `{"type":"object","properties":{"rows":{"type":"array","items":{"type":"object",`+
		`"properties":{"names":{"type":"array","items":{"type":"string"}}},"required":["names"]}}},"required":["rows"]}`)
	got, _ := list.Call(t.Context(), quiet, []byte(`{"mode":"a"}`))
	wantJSON(t, got, `{"rows":[{"names":[]}]}`)
}

func TestWithAuth(t *testing.T) {
	type credentials struct {
		Word string `json:"word"`
	}
	type callerKey struct{}
	inner := tool.New(tool.Info{Name: "greet"}, func(ctx context.Context, _ struct{}) (credentials, error) {
		return ctx.Value(callerKey{}).(credentials), nil
	})
	protected := tool.WithAuth(inner, func(ctx context.Context, p credentials) (context.Context, error) {
		if p.Word != "sesame" {
			return nil, fault.New(fault.Unauthenticated, "Wrong word.")
		}
		return context.WithValue(ctx, callerKey{}, p), nil
	})

	wantJSON(t, protected.InputSchema(), `{"type":"object","properties":{"word":{"type":"string"}},"required":["word"],"additionalProperties":false}`)
	wantJSON(t, inner.InputSchema(), `{"type":"object","properties":{},"additionalProperties":false}`)
	got, _ := protected.Call(t.Context(), quiet, []byte(`{"word":"sesame"}`))
	wantJSON(t, got, `{"word":"sesame"}`)
	for args, want := range map[string]fault.Code{
		``:                            fault.InvalidArgument,
		`{"word":"barley","other":1}`: fault.Unauthenticated,
		`{"word":"sesame","other":1}`: fault.InvalidArgument,
	} {
		if _, failure := protected.Call(t.Context(), quiet, []byte(args)); failure == nil || failure.Code != want {
			t.Errorf("%s gave %v, want %s", args, failure, want)
		}
	}
}

func wantJSON(t *testing.T, value any, want string) {
	t.Helper()
	if got, err := json.Marshal(value); err != nil || string(got) != want {
		t.Errorf("got  %s, %v\nwant %s", got, err, want)
	}
}

func BenchmarkCall(b *testing.B) {
	echo, args := echo(), []byte(`{"text":"The build is green.\nShall I deploy?","limit":5,"tags":["a","b"]}`)
	for b.Loop() {
		if _, failure := echo.Call(b.Context(), quiet, args); failure != nil {
			b.Fatal(failure)
		}
	}
}
