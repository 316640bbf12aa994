package signalclitest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// object is a decoded JSON object.
type object = map[string]any

func encode(v any) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}

// decode is json.Unmarshal, but keeps numbers as written.
func decode(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// signal-cli's JSON differs from what Go's encoder makes of the wire types. These tables say how, by key.
var (
	// An empty string is written as null, except under these keys.
	neverNull    = []string{"name", "description", "data"}
	nullWhenZero = []string{"sourceDevice", "width", "height", "uploadTimestamp"}
	// A missing list is written as [] under these keys.
	neverNullLists = []string{"attachments", "results", "members", "pendingMembers", "requestingMembers", "admins", "banned"}
	// extraFields has the fields that the wire types leave out. Each set is added to any object that has its key.
	extraFields = map[string]object{
		"nickName": {"color": nil},
		"about":    {"aboutEmoji": nil, "hasAvatar": false, "mobileCoinAddress": nil, "lastUpdateTimestamp": 1784016000000},
		"banned":   {"groupInviteLink": nil},
	}
)

// toWire writes a wire type as signal-cli would, with null for what is not known.
func toWire(v any) []byte {
	var tree any
	if err := decode(encode(v), &tree); err != nil {
		panic(err)
	}
	restyle(tree)
	return encode(tree)
}

// restyle changes decoded JSON in place, at every depth, to what signal-cli would have written.
func restyle(tree any) {
	switch tree := tree.(type) {
	case []any:
		for _, item := range tree {
			restyle(item)
		}
	case object:
		restyleObject(tree)
	}
}

func restyleObject(fields object) {
	// An edit from another device of ours has none of the fields of a plain sent message.
	if _, isSentMessage := fields["destination"]; isSentMessage && fields["editMessage"] != nil {
		maps.DeleteFunc(fields, func(key string, _ any) bool { return key != "editMessage" && !strings.HasPrefix(key, "destination") })
	}
	for key, value := range maps.Clone(fields) {
		switch {
		case value == "" && !slices.Contains(neverNull, key):
			fields[key] = nil
		case value == json.Number("0") && slices.Contains(nullWhenZero, key):
			fields[key] = nil
		case value == nil && slices.Contains(neverNullLists, key):
			fields[key] = []any{}
		}
		restyle(value)
		maps.Copy(fields, extraFields[key])
	}
}

// unwrapParams turns a notification as written to a socket into the line that is printed. Any other line stays as it is.
func unwrapParams(line []byte) []byte {
	var wrapped struct{ Params json.RawMessage }
	if err := json.Unmarshal(line, &wrapped); err != nil {
		return line
	}
	if wrapped.Params == nil {
		return line
	}
	return wrapped.Params
}

// refusal is a JSON-RPC error.
type refusal struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
	Data    any    `json:"data"`
}

func refuse(code int, message string) *refusal { return &refusal{Code: code, Message: message} }

// userError is the refusal that signal-cli gives for a mistake of the caller's.
func userError(format string, args ...any) *refusal {
	return refuse(signalcli.CodeUser, fmt.Sprintf(format, args...))
}
