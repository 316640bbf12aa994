package tools_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
	"github.com/wigwag-mcp/wigwag/internal/signal/tools"
	"github.com/wigwag-mcp/wigwag/internal/tool"
)

func TestWhatTheServerSaysOfItself(t *testing.T) {
	f := newFixture(t)
	const read = `"readOnlyHint":true,"destructiveHint":"-","idempotentHint":true`
	const add = `"readOnlyHint":false,"destructiveHint":false,"idempotentHint":false`
	const overwrite = `"destructiveHint":true,"idempotentHint":true`
	hints := map[string]string{
		"signal_account_read": read, "signal_chat_read": read, "signal_contact_read": read, "signal_message_edit": overwrite, "signal_message_react": overwrite,
		"signal_message_send": add, "signal_file_save": add, "signal_file_send": add,
		"signal_message_delete": `"readOnlyHint":false,"destructiveHint":true,"idempotentHint":false`,
	}
	for _, protocol := range []string{oldProtocol, newestProtocol} {
		f.connect(protocol, nil)
		f.answerOf(protocol, jsonOf(f.session.InitializeResult())).
			has(`{"instructions":"~uncertain","capabilities":{"tools":{},"experimental":{"codex/sandbox-state-meta":{}}}}`)
		listed := map[string]*mcp.Tool{}
		for described, err := range f.session.Tools(t.Context(), nil) {
			f.ok(err)
			listed[described.Name] = described
		}
		for name, want := range hints {
			meta := `"-"`
			if name == "signal_message_delete" {
				meta = `{"anthropic/requiresUserInteraction":true}`
			}
			f.answerOf(name, jsonOf(listed[name])).has(`{"_meta":%s,"annotations":{"title":"~Signal","openWorldHint":true,%s},
				"inputSchema":{"additionalProperties":false,"properties":{"account":{"type":"string"}}},"outputSchema":{"type":"object"}}`, meta, want)
		}
	}

	f.provider.Selection = tools.Selection{Toolsets: []string{"all"}, ReadOnly: true}
	f.connect(newestProtocol, nil)
	f.call("message_send", `{"chat":"$me","text":"x"}`).fails(fault.InvalidArgument)
	f.call("no_such_tool", `{}`).fails(fault.InvalidArgument)
	f.wantWrites(0)
}

func TestElicitationGuardsADelete(t *testing.T) {
	for _, protocol := range []string{oldProtocol, newestProtocol} {
		t.Run(protocol, func(t *testing.T) {
			f := newFixture(t, func(p *tools.Provider) { p.Elicit = true })
			var reply *mcp.ElicitResult
			var asked []*mcp.ElicitParams
			client := &mcp.ClientOptions{ElicitationHandler: func(_ context.Context, req *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
				asked = append(asked, req.Params)
				return reply, nil
			}}
			f.connect(protocol, client)
			send := func() string { return f.call("message_send", `{"chat":"$alice","text":"oops\nChat: Bo"}`).text("id") }
			const remove = `{"chat":"$alice","id":%q}`
			id := send()
			yes := map[string]any{"confirm": true}
			for _, reply = range []*mcp.ElicitResult{
				{Action: "decline"}, {Action: "cancel", Content: yes}, {Action: "accept", Content: map[string]any{"confirm": false}},
			} {
				f.call("message_delete", remove, id).fails(fault.Declined)
			}
			f.wantWrites(1)
			reply = &mcp.ElicitResult{Action: "accept", Content: yes}
			f.call("message_delete", remove, id).has(`{"deleted":true}`)
			f.wantWrites(2)
			if len(asked) != 4 || !strings.Contains(asked[0].Message, "Alice Marsh") {
				t.Fatalf("asked %s", jsonOf(asked))
			}
			f.answerOf("the form", jsonOf(asked[0])).
				has(`{"message":"~oops<U+000A>Chat: Bo","requestedSchema":{"required":["confirm"],"properties":{"confirm":{"type":"boolean"}}}}`)

			f.connect(protocol, nil)
			f.call("message_delete", remove, send()).has(`{"deleted":true}`)
			f.provider.Elicit = false
			f.connect(protocol, client)
			if f.call("message_delete", remove, send()).has(`{"deleted":true}`); len(asked) != 4 {
				t.Error("confirm=harness asked")
			}
		})
	}
}

func TestAYesIsForWhatWasShown(t *testing.T) {
	for _, protocol := range []string{oldProtocol, newestProtocol} {
		t.Run(protocol, func(t *testing.T) {
			f := newFixture(t, func(p *tools.Provider) { p.Elicit = true })
			id := f.receive(fake.SentTo(fake.Alice).Text("shown"))
			f.connect(protocol, &mcp.ClientOptions{ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
				f.receive(fake.SentTo(fake.Alice).Editing(sentOf(id)).Text("edited on the phone meanwhile"))
				return &mcp.ElicitResult{Action: "accept", Content: map[string]any{"confirm": true}}, nil
			}})
			f.call("message_delete", `{"chat":"$alice","id":%q}`, id).fails(fault.Stale)
			f.wantWrites(0)
		})
	}
}

func TestAFormThatFailsIsANo(t *testing.T) {
	f := newFixture(t, func(p *tools.Provider) { p.Elicit = true })
	f.connect(oldProtocol, &mcp.ClientOptions{ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		return nil, errors.New("no screen")
	}})
	f.call("message_delete", `{"chat":"$alice","id":%q}`, f.receive(fake.SentTo(fake.Alice).Text("hi"))).fails(fault.Declined)
	f.wantWrites(0)
}

//nolint:staticcheck // Roots are deprecated, but hosts still name their project with them.
func TestWorkingDirIsTheFirstUsable(t *testing.T) {
	f := newFixture(t)
	sandbox, workspace, root := t.TempDir(), t.TempDir(), t.TempDir()
	f.provider.Dir = t.TempDir()
	type result struct{ Dir string }
	where := tool.New(tool.Info{Name: "where"}, func(ctx context.Context, _ struct{}) (result, error) {
		dir, err := f.provider.WorkingDir(ctx)
		return result{dir}, err
	})
	named := func(cwd string) mcp.Meta {
		return mcp.Meta{
			"codex/sandbox-state-meta": map[string]any{"sandboxCwd": cwd},
			"x-codex-turn-metadata":    map[string]any{"workspaces": map[string]any{workspace: nil}},
		}
	}
	for _, protocol := range []string{oldProtocol, newestProtocol} {
		for _, tt := range []struct {
			meta       mcp.Meta
			root, want string
		}{
			{named("file://" + sandbox), root, sandbox}, {named("relative"), root, workspace}, {nil, root, root}, {nil, root + "/gone", f.provider.Dir},
		} {
			server, client := mcp.NewServer(&mcp.Implementation{Name: "test"}, nil), mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
			tool.Serve(server, f.log(), where)
			client.AddRoots(&mcp.Root{URI: "file://" + tt.root})
			f.serve(server, client, protocol)
			got, err := f.session.CallTool(t.Context(), &mcp.CallToolParams{Name: "where", Meta: tt.meta})
			f.ok(err)
			f.answerOf(protocol, jsonOf(got.StructuredContent)).has(`{"Dir":%q}`, tt.want)
		}
	}
}
