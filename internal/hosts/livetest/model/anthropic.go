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
	start := func(block Object) {
		events = append(events, Object{"type": "content_block_start", "index": 0, "content_block": block})
	}
	extend := func(delta Object) {
		events = append(events, Object{"type": "content_block_delta", "index": 0, "delta": delta})
	}

	stopReason := "end_turn"
	if reply.Tool != "" {
		stopReason = "tool_use"
		start(Object{"type": "tool_use", "id": newID("toolu"), "name": reply.Tool, "input": Object{}})
		extend(Object{"type": "input_json_delta", "partial_json": textOf(reply.Arguments)})
	} else {
		start(Object{"type": "text", "text": ""})
		for _, chunk := range chunks(reply.Text) {
			extend(Object{"type": "text_delta", "text": chunk})
		}
	}
	events = append(events,
		Object{"type": "content_block_stop", "index": 0},
		Object{"type": "message_delta", "delta": Object{"stop_reason": stopReason}, "usage": usage},
		Object{"type": "message_stop"})
	writeEvents(w, events...)
}
