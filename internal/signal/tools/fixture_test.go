package tools_test

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"reflect"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
	"github.com/wigwag-mcp/wigwag/internal/signal/tools"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
	"github.com/wigwag-mcp/wigwag/internal/tool"
)

func TestMain(m *testing.M) { testenv.Main(m) }

const (
	oldProtocol    = "2025-06-18"
	newestProtocol = "2026-07-28"
	pageBytes      = 20_000
	// unknownUUID is nobody's that the mirror knows.
	unknownUUID = "0badc0de-0000-4000-8000-000000000000"
)

var (
	crew = mirror.GroupPrefix + fake.TrailCrew.ID
	// names may stand in any JSON that a test writes.
	names = strings.NewReplacer("$me", fake.Robin.UUID, "$alice", fake.Alice.UUID, "$bo", fake.Bo.UUID, "$chen", fake.Chen.UUID,
		"$dee", fake.Dee.UUID, "$eve", fake.Eve.UUID, "$crew", crew, "$unknown", unknownUUID)
)

// fixture is Robin's label with its mirror, the fake signal-cli, and an MCP client that has every tool.
type fixture struct {
	*fake.World
	t        *testing.T
	label    label.Label
	mirror   *mirror.Mirror
	daemon   *fake.Server
	provider *tools.Provider
	session  *mcp.ClientSession
	outputs  map[string]*jsonschema.Resolved
	// ahead is how far the tools' clock runs ahead.
	ahead atomic.Int64
}

// newFixture makes its test parallel. Each of settings changes the provider before it is served.
func newFixture(t *testing.T, settings ...func(*tools.Provider)) *fixture {
	t.Parallel()
	f := &fixture{World: fake.New(t), t: t}
	f.label = f.LinkedLabel(label.Default)
	f.daemon = f.ServeLabel(f.label)
	f.mirror = f.openMirror(f.label)
	f.provider = &tools.Provider{Home: label.Home{Dir: f.StateDir}, Selection: tools.Selection{Toolsets: []string{"all"}}}
	f.provider.Keeper = new(mirror.Keeper)
	t.Cleanup(f.provider.Keeper.Close)
	f.provider.Account.Now = func() time.Time { return time.Now().Add(time.Duration(f.ahead.Load())) }
	for _, set := range settings {
		set(f.provider)
	}
	f.connect(newestProtocol, nil)
	return f
}

func (f *fixture) ok(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// openMirror fills l's mirror as a first sync would: Alice, Bo and Chen are contacts, and Dee is known by profile.
func (f *fixture) openMirror(l label.Label) *mirror.Mirror {
	m, err := mirror.Open(f.t.Context(), l.MirrorPath(), mirror.Options{})
	f.ok(err)
	f.t.Cleanup(func() { _ = m.Close() })
	f.ok(m.Claim(f.t.Context(), fake.Robin.UUID, fake.Robin.Number))
	f.ok(m.Refresh(f.t.Context(), []mirror.Contact{
		contactOf(fake.Robin), contactOf(fake.Alice), contactOf(fake.Bo), contactOf(fake.Chen), {ID: fake.Dee.UUID, ProfileName: fake.Dee.Name},
	}, []mirror.Group{crewOf(fake.Alice, fake.Bo, fake.Chen, fake.Dee, fake.Robin)}))
	return m
}

func contactOf(p fake.Person) mirror.Contact {
	return mirror.Contact{ID: p.UUID, Number: p.Number, Name: p.Name, ProfileName: p.Name}
}

func crewOf(members ...fake.Person) mirror.Group {
	group := mirror.Group{ID: crew, Name: fake.TrailCrew.Name}
	for _, p := range members {
		group.Members = append(group.Members, mirror.Address{UUID: p.UUID, Number: p.Number})
	}
	return group
}

func (f *fixture) storeGroup(group mirror.Group) {
	f.ok(f.mirror.Refresh(f.t.Context(), nil, []mirror.Group{group}))
}

// receive mirrors messages as sync would, and returns the id of the first.
func (f *fixture) receive(messages ...fake.Message) string {
	f.t.Helper()
	var lines [][]byte
	for _, m := range messages {
		lines = append(lines, m.Line())
	}
	_, err := f.mirror.Ingest(f.t.Context(), lines, 0)
	f.ok(err)
	return fmt.Sprint(messages[0].Notification().Envelope.SourceUUID, ":", messages[0].Timestamp())
}

// connect starts a new server of the provider, for a new client.
func (f *fixture) connect(protocol string, options *mcp.ClientOptions) {
	f.t.Helper()
	f.serve(f.provider.Server("test", f.log()), mcp.NewClient(&mcp.Implementation{Name: "test"}, options), protocol)
}

func (f *fixture) log() *slog.Logger { return slog.New(slog.NewTextHandler(f.t.Output(), nil)) }

func (f *fixture) serve(server *mcp.Server, client *mcp.Client, protocol string) {
	f.t.Helper()
	near, far := mcp.NewInMemoryTransports()
	served, err := server.Connect(f.t.Context(), far, nil)
	f.ok(err)
	session, err := client.Connect(f.t.Context(), near, &mcp.ClientSessionOptions{ProtocolVersion: protocol})
	f.ok(err)
	f.t.Cleanup(func() { _ = session.Close(); _ = served.Wait() })
	if got := session.InitializeResult().ProtocolVersion; got != protocol {
		f.t.Fatalf("protocol %s, want %s", got, protocol)
	}
	f.session, f.outputs = session, map[string]*jsonschema.Resolved{}
	for listed, err := range session.Tools(f.t.Context(), nil) {
		f.ok(err)
		var schema jsonschema.Schema
		f.ok(json.Unmarshal([]byte(jsonOf(listed.OutputSchema)), &schema))
		f.outputs[listed.Name], err = schema.Resolve(nil)
		f.ok(err)
	}
}

func jsonOf(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

// answer is a tool's result or failure.
type answer struct {
	t          *testing.T
	call, json string
	value      any
	failure    *fault.Error
}

// call calls signal_<name> with formatted JSON, and checks what holds for every answer.
func (f *fixture) call(name, args string, values ...any) answer {
	f.t.Helper()
	name, args = "signal_"+name, names.Replace(fmt.Sprintf(args, values...))
	result, err := f.session.CallTool(f.t.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(args)})
	f.ok(err)
	a := f.answerOf(name+args, result.Content[0].(*mcp.TextContent).Text)
	if size := len(a.json); size > pageBytes || len(result.Content) != 1 || strings.Contains(a.json, fake.Robin.Number[2:]) {
		f.t.Errorf("%.200s has %d bytes, a second block or the user's number: %.500s", a.call, size, a.json)
	}
	if result.IsError {
		var failed tool.Failure
		f.ok(json.Unmarshal([]byte(a.json), &failed))
		if a.failure = failed.Error; result.StructuredContent != nil {
			f.t.Errorf("%.200s failed with structured content", a.call)
		}
	} else if err := f.outputs[name].Validate(a.value); err != nil || jsonOf(result.StructuredContent) != jsonOf(a.value) {
		f.t.Errorf("%.200s differs from its structured content or its schema: %v", a.call, err)
	}
	return a
}

func (f *fixture) answerOf(call, text string) answer {
	f.t.Helper()
	a := answer{t: f.t, call: call, json: text}
	f.ok(json.Unmarshal([]byte(text), &a.value))
	return a
}

// has wants a success that holds this JSON. Objects may have further keys,
// "-" stands for a key that is left out, and "~text" for a string that contains text.
func (a answer) has(want string, values ...any) answer {
	a.t.Helper()
	want = names.Replace(fmt.Sprintf(want, values...))
	var wanted any
	if err := json.Unmarshal([]byte(want), &wanted); err != nil {
		a.t.Fatal(err)
	}
	if a.failure != nil || !holds(a.value, wanted) {
		a.t.Errorf("%.200s\n got %.1500s\nwant %.1500s", a.call, a.json, want)
	}
	return a
}

func holds(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		object, ok := got.(map[string]any)
		for key, wanted := range want {
			value, present := object[key]
			ok = ok && present != (wanted == "-") && (!present || holds(value, wanted))
		}
		return ok
	case []any:
		list, ok := got.([]any)
		ok = ok && len(list) == len(want)
		for i := range want {
			ok = ok && holds(list[i], want[i])
		}
		return ok
	case string:
		if part, partial := strings.CutPrefix(want, "~"); partial {
			text, ok := got.(string)
			return ok && strings.Contains(text, part)
		}
	}
	return reflect.DeepEqual(got, want)
}

// fails wants a failure with this code, whose message contains each of saying.
func (a answer) fails(code fault.Code, saying ...string) answer {
	a.t.Helper()
	ok := a.failure != nil && a.failure.Code == code
	for _, part := range saying {
		ok = ok && strings.Contains(a.failure.Message, part)
	}
	if !ok {
		a.t.Errorf("%.200s\n got %.500s\nwant %s %q", a.call, a.json, code, saying)
	}
	return a
}

// text is a string field of the result, or empty.
func (a answer) text(key string) string {
	text, _ := a.value.(map[string]any)[key].(string)
	return text
}

// column is one field of each item of a list in the result.
func (a answer) column(list, key string) (values []string) {
	items, _ := a.value.(map[string]any)[list].([]any)
	for _, item := range items {
		values = append(values, fmt.Sprint(item.(map[string]any)[key]))
	}
	return values
}

// wrote wants the last write that the fake took to have these parameters.
func (f *fixture) wrote(method, params string, values ...any) {
	f.t.Helper()
	calls := f.Calls(writeMethods...)
	if len(calls) == 0 || calls[len(calls)-1].Method != method {
		f.t.Fatalf("the last write is not %s: %v", method, calls)
	}
	f.answerOf(method, jsonOf(calls[len(calls)-1].Params)).has(params, values...)
}

var writeMethods = []string{"send", "sendReaction", "remoteDelete"}

// wantWrites wants the fake to have taken n writes in all.
func (f *fixture) wantWrites(n int) {
	f.t.Helper()
	if calls := f.Calls(writeMethods...); len(calls) != n {
		f.t.Errorf("%d writes, want %d: %.500v", len(calls), n, calls)
	}
}

// sentOf is the timestamp in a message's id.
func sentOf(id string) int64 {
	sent, _ := strconv.ParseInt(id[strings.LastIndex(id, ":")+1:], 10, 64)
	return sent
}
