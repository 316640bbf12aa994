package tool

import (
	"context"
	"encoding/json"
	"log/slog"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/page"
)

// progressEvery is well inside the shortest idle limit of any host.
const progressEvery = 10 * time.Second

// firstProgress spares quick calls a notice, and soon shows that a slow one was taken.
const firstProgress = time.Second

// Definition is the tool as tools/list shows it.
func (t *Tool) Definition() *mcp.Tool {
	annotations := t.Annotations
	annotations.Title = t.Title
	return &mcp.Tool{
		Name:         t.Name,
		Title:        t.Title,
		Description:  t.Description,
		Annotations:  &annotations,
		Meta:         t.Meta,
		InputSchema:  schemaJSON(t.InputSchema()),
		OutputSchema: schemaJSON(t.OutputSchema()),
	}
}

// Serve gives server all its tools, so call it once. A call to any other name
// fails in the shape that a tool fails in.
func Serve(server *mcp.Server, log *slog.Logger, tools ...*Tool) {
	// The SDK is told only names. It would parse a schema again at the start and
	// on every call, although a tool checks its own arguments.
	definitions := make(map[string]func() *mcp.Tool, len(tools))
	for _, t := range tools {
		definitions[t.Name] = sync.OnceValue(t.Definition)
		go definitions[t.Name]() // beside the client's handshake
		server.AddTool(&mcp.Tool{Name: t.Name, InputSchema: json.RawMessage(`{"type":"object"}`)}, t.handler(log))
	}
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			if call, ok := req.(*mcp.CallToolRequest); ok && definitions[call.Params.Name] == nil {
				return failed(fault.Invalid("There is no tool %.40q. List the tools to see their names.", call.Params.Name))
			}
			result, err := next(ctx, method, req)
			if list, ok := result.(*mcp.ListToolsResult); ok && err == nil {
				for i, named := range list.Tools {
					list.Tools[i] = definitions[named.Name]()
				}
			}
			return result, err
		}
	})
}

func (t *Tool) handler(log *slog.Logger) mcp.ToolHandler {
	asked := &questions{byState: map[string]question{}}
	return func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		growStack(0)
		if token := req.Params.GetProgressToken(); token != nil {
			defer reportProgress(ctx, req.Session, token)()
		}
		host := &Host{req: req, questions: asked}
		result, failure := t.Call(context.WithValue(ctx, hostKey{}, host), log, req.Params.Arguments)
		if host.wanted != nil {
			return host.wanted, nil
		}
		if failure != nil {
			return failed(failure)
		}
		return &mcp.CallToolResult{
			Content:           []mcp.Content{&mcp.TextContent{Text: string(result)}},
			StructuredContent: result,
		}, nil
	}
}

// growStack makes room at once. The SDK starts a goroutine for each call, whose
// stack would otherwise be copied again and again on the way down into SQLite.
//
//go:noinline
func growStack(i int) byte {
	var room [8 << 10]byte
	return room[i]
}

func failed(failure *fault.Error) (*mcp.CallToolResult, error) {
	text, err := page.Encode(Failure{failure})
	if err != nil {
		return nil, err
	}
	return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: string(text)}}}, nil
}

// reportProgress keeps a host from giving up on a long call. Nothing is sent
// once stop has returned.
func reportProgress(ctx context.Context, session *mcp.ServerSession, token any) (stop func()) {
	finished, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		next := time.NewTimer(firstProgress)
		for waited := firstProgress; ; waited += progressEvery {
			select {
			case <-finished:
				return
			case <-next.C:
				next.Reset(progressEvery)
				// A client that cannot hear this will not hear the result either.
				_ = session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{
					ProgressToken: token, Progress: waited.Seconds(), Message: "Still waiting.",
				})
			}
		}
	}()
	return func() {
		close(finished)
		<-stopped
	}
}
