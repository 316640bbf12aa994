package model

import (
	"encoding/json"
	"net/http"
)

// This file speaks Google's Gemini API, which Gemini CLI uses.

func readGemini(body []byte) (Request, error) {
	var wire struct {
		Contents []struct {
			Role  string
			Parts any
		}
		Tools []struct{ FunctionDeclarations []struct{ Name string } }
	}
	if err := json.Unmarshal(body, &wire); err != nil {
		return Request{}, err
	}
	var request Request
	for _, content := range wire.Contents {
		request.addContent(kindOf(content.Role), content.Parts)
	}
	for _, tool := range wire.Tools {
		for _, function := range tool.FunctionDeclarations {
			request.Tools = append(request.Tools, function.Name)
		}
	}
	return request, nil
}

func streamGemini(w http.ResponseWriter, reply Reply) { writeEvents(w, geminiResponse(reply)) }

func writeGemini(w http.ResponseWriter, reply Reply) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(geminiResponse(reply))
}

func geminiResponse(reply Reply) Object {
	part := Object{"text": reply.Text}
	if reply.Tool != "" {
		part = Object{"functionCall": Object{"name": reply.Tool, "args": reply.Arguments}}
	}
	return Object{
		"candidates":    []Object{{"content": Object{"role": "model", "parts": []Object{part}}, "finishReason": "STOP"}},
		"usageMetadata": Object{"promptTokenCount": tokens, "candidatesTokenCount": tokens, "totalTokenCount": 2 * tokens},
	}
}
