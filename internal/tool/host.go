package tool

import (
	"context"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

// roundTripVersion is the first protocol in which a server cannot call its
// client. It returns what it wants to know, and the client repeats the call.
const roundTripVersion = "2026-07-28"

const (
	// These keys pair what we ask a client with its answer.
	confirmKey = "confirm"
	rootsKey   = "roots"

	rootsTimeout = 5 * time.Second
)

// Host is the MCP client behind a call.
type Host struct {
	req           *mcp.CallToolRequest
	confirmations *confirmations
	// inputRequest, once set, is sent in place of the call's result. The client
	// then repeats the call with its answer.
	inputRequest *mcp.CallToolResult
	// pictures follow the result's text.
	pictures []mcp.Content
}

type hostKey struct{}

// HostIn returns the client behind ctx's call, or nil if the call did not come over MCP.
func HostIn(ctx context.Context) *Host {
	host, _ := ctx.Value(hostKey{}).(*Host)
	return host
}

// ShowPicture adds a picture to the result of ctx's call, if that came over MCP. See [Info.ShowsPictures].
func ShowPicture(ctx context.Context, mediaType string, data []byte) {
	if host := HostIn(ctx); host != nil {
		host.pictures = append(host.pictures, &mcp.ImageContent{MIMEType: mediaType, Data: data})
	}
}

// Meta is the call's _meta.
func (h *Host) Meta() mcp.Meta { return h.req.Params.Meta }

// Name is what the client calls itself, or empty.
func (h *Host) Name() string {
	if info := h.req.ClientInfo(); info != nil {
		return info.Name
	}
	return ""
}

// repeatsCalls reports whether the client must be asked as [roundTripVersion] describes.
func (h *Host) repeatsCalls() bool { return h.req.ProtocolVersion() >= roundTripVersion }

var (
	errNeedsInput = fault.New(fault.Declined, "The client has to answer a question first. Nothing was done.")
	errDeclined   = fault.New(fault.Declined, "The user did not confirm this, so nothing was done. Do not repeat it unless they ask.")
	errChanged    = fault.New(fault.Stale, "The confirmation was for something else, or has lapsed, so nothing was done. Call again to ask anew.")
)

// CanConfirm reports whether the client can put a form before its user.
func (h *Host) CanConfirm() bool {
	capabilities := h.req.ClientCapabilities()
	if capabilities == nil || capabilities.Elicitation == nil {
		return false
	}
	// A client that names no mode of elicitation takes forms.
	return capabilities.Elicitation.Form != nil || capabilities.Elicitation.URL == nil
}

// Confirm returns nil only if the user said yes to message. A yes counts once,
// and for this subject alone. The tool must return any error at once, having
// changed nothing, because it may be called again with the answer.
func (h *Host) Confirm(ctx context.Context, message, subject string) error {
	form := &mcp.ElicitParams{Mode: "form", Message: message, RequestedSchema: &jsonschema.Schema{
		Type:       "object",
		Properties: map[string]*jsonschema.Schema{confirmKey: {Type: "boolean"}},
		Required:   []string{confirmKey},
	}}
	var answer *mcp.ElicitResult
	state := h.req.Params.RequestState
	switch {
	case !h.repeatsCalls():
		// The SDK could ask for us, but would turn an unusable answer into a
		// protocol error. Here a failure leaves answer nil, which is a no.
		answer, _ = h.req.Session.Elicit(ctx, form)
	case state == "": // The user has not been asked yet.
		h.inputRequest = &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{confirmKey: form}, RequestState: h.confirmations.add(subject)}
		return errNeedsInput
	case !h.confirmations.redeem(state, subject):
		return errChanged
	default:
		answer, _ = h.req.Params.InputResponses[confirmKey].(*mcp.ElicitResult)
	}
	if answer == nil || answer.Action != "accept" || answer.Content[confirmKey] != true {
		return errDeclined
	}
	return nil
}

// Roots returns the URIs of the client's roots, if it has any. As with
// [Host.Confirm], the tool must return any error at once, having changed nothing.
//
//nolint:staticcheck // Roots are deprecated, but hosts still name their project with them.
func (h *Host) Roots(ctx context.Context) ([]string, error) {
	capabilities := h.req.ClientCapabilities()
	if capabilities == nil || capabilities.RootsV2 == nil {
		return nil, nil
	}
	var list *mcp.ListRootsResult
	responses := h.req.Params.InputResponses
	switch {
	case !h.repeatsCalls():
		ctx, cancel := context.WithTimeout(ctx, rootsTimeout)
		defer cancel()
		list, _ = h.req.Session.ListRoots(ctx, nil) // A client that fails here has none.
	case len(responses) == 0:
		h.inputRequest = &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{rootsKey: &mcp.ListRootsParams{}}}
		return nil, errNeedsInput
	default:
		list, _ = responses[rootsKey].(*mcp.ListRootsResult)
	}
	if list == nil {
		return nil, nil
	}
	var uris []string
	for _, root := range list.Roots {
		if root != nil {
			uris = append(uris, root.URI)
		}
	}
	return uris, nil
}
