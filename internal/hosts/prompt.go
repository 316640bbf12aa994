package hosts

import (
	"bytes"
	"encoding/json"
	"strings"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/credential"
	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// This file turns a host's permission prompt into a request to the owner.

const (
	// maxInputBytes leaves room for JSON's escapes, which take up to six bytes for a
	// character. It bounds how much the masks can hide, and how much indenting can add.
	maxInputBytes = 6 * request.MaxHookAction
	// maxReason bounds the model's own account of a command, which proves nothing.
	maxReason = 200
)

var errTooLong = fault.Invalid("It is too long to show whole.")

// permissionRequest is the request for a host's permission prompt. Its action holds all of the
// tool's input, but for the credentials in it. It fails with [fault.InvalidArgument] if it cannot.
func (e event) permissionRequest(host Host) (request.Spec, error) {
	if e.Tool == "" || len(e.Input) == 0 || string(e.Input) == "null" || !utf8.Valid(e.Input) {
		return request.Spec{}, fault.Invalid("The event does not say what would run.")
	}
	if len(e.Input) > maxInputBytes {
		return request.Spec{}, errTooLong
	}
	masked := credential.MaskJSON(e.Input)
	call, err := readToolCall(e.Tool, masked)
	if err != nil {
		return request.Spec{}, err
	}
	call.action.Host = host.Title
	call.action.Folder = e.Folder
	if utf8.RuneCountInString(call.action.Text()) > request.MaxHookAction {
		return request.Spec{}, errTooLong
	}

	remarks := []string{wordsHint}
	if !bytes.Equal(masked, e.Input) {
		remarks = append(remarks, "Secrets are shown as "+credential.Masked+".")
	}
	if reason := strings.Join(strings.Fields(call.reason), " "); reason != "" {
		remarks = append(remarks, "The agent's own words, unchecked: "+text.Shorten(reason, maxReason))
	}
	spec := request.Spec{Kind: request.Approval, Action: &call.action, Context: strings.Join(remarks, " ")}
	return spec, spec.Validate()
}

// A toolCall is a tool's input, sorted into what would happen and what the model says about it.
type toolCall struct {
	action request.Action
	// reason is the model's description of a command, or empty.
	reason string
}

// readToolCall gives a call as a command, a diff or a plan where that shows all of it, and otherwise as JSON.
func readToolCall(tool string, input json.RawMessage) (toolCall, error) {
	if call, ok := readKnownTool(tool, input); ok {
		return call, nil
	}
	var indented bytes.Buffer
	if err := json.Indent(&indented, input, "", " "); err != nil {
		return toolCall{}, err
	}
	return toolCall{action: request.Action{Tool: tool, Input: indented.String()}}, nil
}
