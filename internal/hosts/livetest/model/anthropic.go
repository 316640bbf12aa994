package model

import (
	"encoding/json"
	"net/http"
)

// This file speaks Anthropic's Messages API, which Claude Code uses.

func readAnthropic(body []byte) (Request, error) {
	var wire struct {
		Messages []struct {
			Role    string
			Content any
		}
		Tools []struct{ Name string }
	}
	if err := json.Unmarshal(body, &wire); err != nil {
		return Request{}, err
	}
	var request Request
	for _, message := range wire.Messages {
		request.addContent(kindOf(message.Role), message.Content)
	}
	for _, tool := range wire.Tools {
		request.Tools = append(request.Tools, tool.Name)
	}
	return request, nil
}

func writeAnthropic(w http.ResponseWriter, reply Reply) {
	usage := Object{"input_tokens": tokens, "output_tokens": tokens}
	message := Object{"id": newID("msg"), "type": "message", "role": "assistant", "model": "scripted", "content": []any{}, "usage": usage}
	events := []any{Object{"type": "message_start", "message": message}}
	index := 0
	addBlock := func(block Object, deltas ...Object) {
		events = append(events, Object{"type": "content_block_start", "index": index, "content_block": block})
		for _, delta := range deltas {
			events = append(events, Object{"type": "content_block_delta", "index": index, "delta": delta})
		}
		events = append(events, Object{"type": "content_block_stop", "index": index})
		index++
	}

	stopReason := "end_turn"
	if reply.Tool != "" {
		stopReason = "tool_use"
		for _, arguments := range append([]Object{reply.Arguments}, reply.Also...) {
			addBlock(Object{"type": "tool_use", "id": newID("toolu"), "name": reply.Tool, "input": Object{}},
				Object{"type": "input_json_delta", "partial_json": textOf(arguments)})
		}
	} else {
		var deltas []Object
		for _, chunk := range chunks(reply.Text) {
			deltas = append(deltas, Object{"type": "text_delta", "text": chunk})
		}
		addBlock(Object{"type": "text", "text": ""}, deltas...)
	}
	events = append(events,
		Object{"type": "message_delta", "delta": Object{"stop_reason": stopReason}, "usage": usage},
		Object{"type": "message_stop"})
	writeEvents(w, events...)
}
