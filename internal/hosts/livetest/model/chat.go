package model

import (
	"encoding/json"
	"net/http"
)

// This file speaks OpenAI's chat completions, which OpenCode uses for a compatible provider.

func readChat(body []byte) (Request, error) {
	var wire struct {
		Messages []struct {
			Role      string
			Content   any
			ToolCalls []any `json:"tool_calls"`
		}
		Tools []struct{ Function struct{ Name string } }
	}
	if err := json.Unmarshal(body, &wire); err != nil {
		return Request{}, err
	}
	var request Request
	for _, message := range wire.Messages {
		if message.Role == "system" {
			continue
		}
		request.addContent(kindOf(message.Role), message.Content)
		for _, call := range message.ToolCalls {
			request.add(Called, textOf(call))
		}
	}
	for _, tool := range wire.Tools {
		request.Tools = append(request.Tools, tool.Function.Name)
	}
	return request, nil
}

func writeChat(w http.ResponseWriter, reply Reply) {
	id := newID("chatcmpl")
	var events []any
	add := func(delta Object, finishReason any) {
		events = append(events, Object{"id": id, "choices": []Object{{"index": 0, "delta": delta, "finish_reason": finishReason}}})
	}

	add(Object{"role": "assistant"}, nil)
	if reply.Tool != "" {
		function := Object{"name": reply.Tool, "arguments": textOf(reply.Arguments)}
		add(Object{"tool_calls": []Object{{"index": 0, "id": newID("call"), "type": "function", "function": function}}}, nil)
		add(Object{}, "tool_calls")
	} else {
		for _, chunk := range chunks(reply.Text) {
			add(Object{"content": chunk}, nil)
		}
		add(Object{}, "stop")
	}
	writeEvents(w, append(events, "[DONE]")...)
}
