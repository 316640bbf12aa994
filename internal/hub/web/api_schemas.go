package web

import (
	"maps"
	"reflect"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/httpstatus"
	"github.com/wigwag-mcp/wigwag/internal/hub/mail"
	"github.com/wigwag-mcp/wigwag/internal/hub/outbound"
	"github.com/wigwag-mcp/wigwag/internal/hub/push"
	"github.com/wigwag-mcp/wigwag/internal/hub/wake"
	"github.com/wigwag-mcp/wigwag/internal/markdown"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// schemaRules adds to the OpenAPI document what Go types cannot say: limits,
// allowed values and public names. A type that needs none of these is not
// listed. The rules only describe; the hub does the checking.
func schemaRules() map[reflect.Type]schemaRule {
	rules := requestBodyRules()
	maps.Copy(rules, responseRules())
	return rules
}

func requestBodyRules() map[reflect.Type]schemaRule {
	nameLimit := maxLength(hub.MaxName)
	lineLimit := maxLength(hub.MaxLine)
	textLimit := maxLength(hub.MaxText)
	agent := constraints{"name": nameLimit, "platform": nameLimit, "description": lineLimit, "instructions": textLimit}
	return map[reflect.Type]schemaRule{
		reflect.TypeFor[hub.ProfileChange](): {keys: constraints{"name": nameLimit, "instructions": textLimit}},
		reflect.TypeFor[hub.NewAgent]():      {required: []string{"name"}, keys: agent},
		reflect.TypeFor[hub.AgentChange]():   {keys: agent},
		reflect.TypeFor[hub.AgentChoice]():   {keys: constraints{"name": nameLimit}},
		reflect.TypeFor[hub.Launch]():        {required: []string{"folder", "host"}, keys: constraints{"name": nameLimit}},
		// These agents get new keys, each with a setup message.
		reflect.TypeFor[agentIDs](): {
			name: "AgentIds", required: []string{"agent_ids"}, keys: constraints{"agent_ids": itemsBetween(1, hub.MaxSetups)},
		},
		reflect.TypeFor[newGroup]():       {required: []string{"name", "agent_ids"}, keys: constraints{"name": nameLimit}},
		reflect.TypeFor[hub.ChatChange](): {keys: constraints{"name": nameLimit}},
		reflect.TypeFor[hub.Post](): {
			name: "NewMessage", keys: constraints{"text": textLimit, "files": itemsBetween(0, attachment.MaxPerMessage), "idempotency_key": lineLimit},
		},
		reflect.TypeFor[hub.Answer](): {keys: constraints{"decision": oneOf("approve", "decline"), "note": textLimit, "answer": textLimit}},
		reflect.TypeFor[newToken]():   {keys: constraints{"label": lineLimit}},
		reflect.TypeFor[push.Subscription](): {
			name: "PushSubscription", required: []string{"endpoint", "p256dh", "auth"}, keys: constraints{"endpoint": maxLength(outbound.MaxURL)},
		},
	}
}

func responseRules() map[reflect.Type]schemaRule {
	role := oneOf("owner", "agent", "hub")
	// Any other code has a status of its own, and an internal error is the default.
	errorCodes := append(httpstatus.Codes(), fault.Internal)
	return map[reflect.Type]schemaRule{
		// Agents see this type too, so a description that speaks to the owner cannot go in its struct tags.
		reflect.TypeFor[request.Presence](): {
			description: "Set by posting /away or /back in any chat.",
			keys:        constraints{"since": describedAs("Left out if you have never posted either.")},
		},
		reflect.TypeFor[hub.BridgeStatus](): {
			description: "All bridges together; absent if the owner never had one. Its errors say why sending or receiving is down.",
		},
		reflect.TypeFor[hub.AgentInfo](): {name: "Agent", keys: constraints{
			"state":  oneOf(hub.AgentWaiting, hub.AgentConnected, hub.AgentDisabled),
			"method": oneOf(hub.SetupMethods...),
			"status": oneOf(hub.AgentStatuses...),
		}},
		reflect.TypeFor[hub.ConsentInfo]():   {name: "Consent"},
		reflect.TypeFor[hub.ConnectorInfo](): {name: "Connector"},
		reflect.TypeFor[hub.StatusChange]():  {keys: constraints{"status": oneOf(hub.AgentStatuses...)}},
		reflect.TypeFor[hub.LiveEvent]():     {keys: constraints{"type": oneOf(hub.LiveProgress, hub.LiveStatus)}},
		reflect.TypeFor[work.Step]():         {keys: constraints{"status": oneOf(work.StepStatuses...)}},
		reflect.TypeFor[wake.Result]():       {name: "WakeResult"},
		reflect.TypeFor[push.State]():        {name: "PushState"},
		reflect.TypeFor[push.Result]():       {name: "PushResult"},
		reflect.TypeFor[mail.Info]():         {name: "MailInfo"},
		reflect.TypeFor[mail.Result]():       {name: "MailResult"},
		reflect.TypeFor[hub.HostSetup]():     {keys: constraints{"kind": oneOf("command", "config", "link")}},
		reflect.TypeFor[hub.ChatInfo]():      {name: "Chat", keys: constraints{"chat_type": oneOf(hub.OneOnOne, hub.Group)}},
		reflect.TypeFor[hub.ChatPage]():      {name: "MessagePage"},
		reflect.TypeFor[hub.ChatMessage]():   {name: "Message", keys: constraints{"from_role": role}},
		reflect.TypeFor[hub.Quote]():         {keys: constraints{"from_role": role}},
		reflect.TypeFor[markdown.Node](): {name: "MarkdownNode", keys: constraints{
			"type": oneOf(
				markdown.Paragraph, markdown.Heading, markdown.Quote, markdown.List, markdown.Item, markdown.CodeBlock, markdown.Rule,
				markdown.Table, markdown.Row, markdown.HeaderCell, markdown.Cell,
				markdown.Text, markdown.Strong, markdown.Emphasis, markdown.Strike, markdown.Code, markdown.Link, markdown.Break,
			),
			"align": oneOf("left", "center", "right"),
		}},
		reflect.TypeFor[hub.RequestInfo](): {name: "Request", keys: constraints{
			"kind":   oneOf(request.Approval, request.Question),
			"status": oneOf(request.Statuses...),
		}},
		// The API's field "action" is text, so this type is named after its field "tool_call".
		reflect.TypeFor[request.Action](): {name: "ToolCall"},
		reflect.TypeFor[hub.Credential](): {keys: constraints{"kind": oneOf("session", "token")}},
		reflect.TypeFor[phoneLink]():      {name: "SignInLink"},
		reflect.TypeFor[qrCode]():         {name: "QRCode"},
		reflect.TypeFor[hub.Event]():      {keys: constraints{"type": oneOf("message", "receipt", "request", "agent", "chat", "profile", "read")}},
		reflect.TypeFor[errorBody]():      {name: "Error"},
		reflect.TypeFor[fault.Error]():    {name: "Failure", keys: constraints{"code": oneOf(errorCodes...)}},
	}
}
