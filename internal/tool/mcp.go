package tool

import (
	"context"
	"log/slog"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/page"
)

// progressEvery is well inside the shortest time for which any host waits on a silent call.
const progressEvery = 10 * time.Second

// firstProgress is the wait before the first notification, so that quick calls send none.
const firstProgress = time.Second

// Definition is the tool as tools/list shows it.
func (t *Tool) Definition() *mcp.Tool {
	annotations := t.Annotations
	annotations.Title = t.Title
	definition := &mcp.Tool{
		Name:        t.Name,
		Title:       t.Title,
		Description: t.Description,
		Annotations: &annotations,
		Meta:        t.Meta,
		InputSchema: t.InputSchema(),
	}
	if !t.ShowsPictures {
		definition.OutputSchema = t.OutputSchema()
	}
	return definition
}

// Serve gives server all its tools, so call it once. A call to any other name
// gets a tool's failure, which a model can read, and not a protocol error.
func Serve(server *mcp.Server, log *slog.Logger, tools ...*Tool) {
	served := map[string]bool{}
	for _, t := range tools {
		server.AddTool(t.Definition(), t.handler(log))
		served[t.Name] = true
	}
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			if call, ok := req.(*mcp.CallToolRequest); ok && !served[call.Params.Name] {
				return failed(fault.Invalid("There is no tool %.40q. List the tools to see their names.", call.Params.Name))
			}
			return next(ctx, method, req)
		}
	})
}

func (t *Tool) handler(log *slog.Logger) mcp.ToolHandler {
	pending := &confirmations{byState: map[string]confirmation{}}
	return func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		if token := req.Params.GetProgressToken(); token != nil {
			stop := reportProgress(ctx, req.Session, token)
			defer stop()
		}
		host := &Host{req: req, confirmations: pending}
		result, failure := t.Call(context.WithValue(ctx, hostKey{}, host), log, req.Params.Arguments)
		if host.inputRequest != nil {
			return host.inputRequest, nil
		}
		if failure != nil {
			return failed(failure)
		}
		content := []mcp.Content{&mcp.TextContent{Text: string(result)}}
		if t.ShowsPictures {
			return &mcp.CallToolResult{Content: append(content, host.pictures...)}, nil
		}
		return &mcp.CallToolResult{Content: content, StructuredContent: result}, nil
	}
}

// failed is the MCP result of a call that failed.
func failed(failure *fault.Error) (*mcp.CallToolResult, error) {
	encoded, err := page.Encode(Failure{failure})
	if err != nil {
		return nil, err
	}
	return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: string(encoded)}}}, nil
}

// reportProgress sends progress notifications, so that a host does not give up
// on a long call. Nothing is sent once stop has returned.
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
