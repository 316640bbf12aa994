package hook

import (
	"bytes"
	"context"
	"encoding/json"
	"strings"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/credential"
	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// This file turns a host's permission prompt into a request to the owner, and their verdict into a decision.

const (
	// maxInputBytes leaves room for JSON's escapes, which take up to six bytes for a
	// character. It bounds how much the masks can hide, and how much indenting can add.
	maxInputBytes = 6 * request.MaxLongAction
	// maxReason bounds the model's own account of a command, which proves nothing.
	maxReason = 200
)

// askPermission returns no decision unless the owner has approved or declined.
func (v *invocation) askPermission(ctx context.Context) (*decision, error) {
	spec, err := v.event.permissionRequest(v.Host)
	if err != nil {
		return nil, err
	}
	outcome, err := v.put(ctx, spec)
	if fault.Is(err, fault.InvalidArgument) && spec.Action.Plan != "" {
		outcome, err = v.putLongPlan(ctx, spec)
	}
	words := ownersWords(outcome.Comments, outcome.Answer)
	if outcome.Status == request.Declined {
		return deny("The user declined this from their phone.", words), err
	}
	if outcome.Status != request.Approved {
		return nil, err
	}

	allowed := allow()
	if v.event.Tool == planTool {
		allowed.UpdatedInput = v.event.Input // Claude Code ignores a plan's approval without it.
	}
	if outcome.Choice == 1 && len(spec.Choices) == 1 {
		allowed.UpdatedPermissions = v.event.Suggestions
	}
	return v.passOnApproval(ctx, allowed, words), err
}

// putLongPlan sends a plan that fits no request as messages, and then asks about those. It fails unless all of them went out.
func (v *invocation) putLongPlan(ctx context.Context, spec request.Spec) (request.Outcome, error) {
	action := *spec.Action
	if utf8.RuneCountInString(action.Plan) > maxDetail {
		return request.Outcome{}, errTooLong
	}
	for _, message := range (notification{v.Host.Title + " has a plan.", action.Plan}).messages() {
		if err := v.line.Notify(ctx, message.headline+"\n\n"+message.detail); err != nil {
			return request.Outcome{}, err
		}
	}
	action.Plan = "The one that this session has just sent."
	spec.Action = &action
	return v.put(ctx, spec)
}

var errTooLong = fault.Invalid("It is too long to show whole.")

// permissionRequest is the request for a host's permission prompt. Its action holds all of the
// tool's input, but for the credentials in it. It fails with [fault.InvalidArgument] if it cannot.
func (e event) permissionRequest(host hosts.Host) (request.Spec, error) {
	call, err := e.toolCall(host)
	if err != nil {
		return request.Spec{}, err
	}
	remarks := []string{wordsHint}
	if e.Tool == planTool {
		remarks = append(remarks, "If you approve, it goes on in the mode that it had before it planned, which may ask for nothing more.")
	}
	if call.isMasked {
		remarks = append(remarks, request.MaskedRemark)
	}
	if reason := text.OneLine(call.reason); reason != "" {
		remarks = append(remarks, request.UncheckedLabel+text.Shorten(reason, maxReason))
	}
	spec := request.Spec{Kind: request.Approval, Action: &call.action, LongAction: true, Context: strings.Join(remarks, " ")}
	if choice := describeSuggestions(e.Suggestions); choice != "" && host.Name == hosts.ClaudeCode.Name {
		spec.Choices = []string{choice}
	}
	return spec, spec.Validate()
}

// toolCall reads the call that a permission prompt is for. It fails with [fault.InvalidArgument] if it cannot.
func (e event) toolCall(host hosts.Host) (toolCall, error) {
	if e.Tool == "" || len(e.Input) == 0 || string(e.Input) == "null" || !utf8.Valid(e.Input) {
		return toolCall{}, fault.Invalid("The event does not say what would run.")
	}
	if len(e.Input) > maxInputBytes {
		return toolCall{}, errTooLong
	}
	masked := credential.MaskJSON(e.Input)
	call, err := readToolCall(e.Tool, masked)
	call.action.Host, call.action.Folder = host.Title, e.shownFolder()
	call.isMasked = !bytes.Equal(masked, e.Input)
	return call, err
}

// A toolCall is a tool's input, sorted into what would happen and what the model says about it.
type toolCall struct {
	action request.Action
	// reason is the model's description of a command, or empty.
	reason string
	// isMasked says that a secret was taken out of it.
	isMasked bool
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
