package model

import (
	"encoding/json"
	"net/http"
	"strings"
)

// This file speaks OpenAI's Responses API, which Codex uses.

// A responsesTool is a tool, or a namespace of tools.
type responsesTool struct {
	Name  string
	Tools []responsesTool
}

func readResponses(body []byte) (Request, error) {
	var wire struct {
		Input []struct {
			Type, Role, Name, Arguments string
			Content, Output             any
			// Tools are offered by an item of the type "additional_tools".
			Tools []responsesTool
		}
		Tools []responsesTool
	}
	if err := json.Unmarshal(body, &wire); err != nil {
		return Request{}, err
	}
	request := Request{Tools: responsesToolNames("", wire.Tools)}
	for _, item := range wire.Input {
		if item.Type == "function_call" {
			request.add(Called, item.Name+" "+item.Arguments)
		}
		request.addContent(kindOf(item.Role), item.Content)
		request.addContent(Heard, item.Output)
		request.Tools = append(request.Tools, responsesToolNames("", item.Tools)...)
	}
	return request, nil
}

func responsesToolNames(prefix string, tools []responsesTool) []string {
	var names []string
	for _, tool := range tools {
		if tool.Tools != nil {
			names = append(names, responsesToolNames(tool.Name+"/", tool.Tools)...)
		} else {
			names = append(names, prefix+tool.Name)
		}
	}
	return names
}

func writeResponses(w http.ResponseWriter, reply Reply) {
	response := Object{"id": newID("resp"), "usage": Object{"input_tokens": tokens, "output_tokens": tokens, "total_tokens": 2 * tokens}}
	events := []any{Object{"type": "response.created", "response": response}}
	if reply.Tool != "" {
		events = append(events, responsesCallEvent(reply))
	} else {
		events = append(events, responsesTextEvents(reply.Text)...)
	}
	writeEvents(w, append(events, Object{"type": "response.completed", "response": response})...)
}

func responsesCallEvent(reply Reply) Object {
	call := Object{"type": "function_call", "call_id": newID("call"), "name": reply.Tool, "arguments": textOf(reply.Arguments)}
	if namespace, name, found := strings.Cut(reply.Tool, "/"); found {
		call["namespace"], call["name"] = namespace, name
	}
	return Object{"type": "response.output_item.done", "item": call}
}

func responsesTextEvents(text string) []any {
	id := newID("msg")
	message := func(content []Object) Object {
		return Object{"type": "message", "role": "assistant", "id": id, "content": content}
	}
	events := []any{Object{"type": "response.output_item.added", "item": message([]Object{})}}
	for _, chunk := range chunks(text) {
		events = append(events, Object{"type": "response.output_text.delta", "item_id": id, "delta": chunk})
	}
	return append(events, Object{"type": "response.output_item.done", "item": message([]Object{{"type": "output_text", "text": text}})})
}
