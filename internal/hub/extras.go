package hub

import (
	"bytes"
	"encoding/json"
)

// Extras are what channels add to something that an owner sees. Each is a struct
// of its channel's package, and in JSON its fields stand beside the hub's own.
type Extras []any

// ExtraIn returns the extra of type T, or the zero T if there is none.
func ExtraIn[T any](extras Extras) T {
	for _, extra := range extras {
		if wanted, ok := extra.(T); ok {
			return wanted
		}
	}
	var none T
	return none
}

// MarshalJSON writes the agent and its extras as one object.
func (a AgentInfo) MarshalJSON() ([]byte, error) {
	type ownFields AgentInfo // It lacks this method, so it is written field by field.
	return marshalMerged(ownFields(a), a.Extras)
}

// MarshalJSON writes the setup and its extras as one object.
func (s Setup) MarshalJSON() ([]byte, error) {
	type ownFields Setup
	return marshalMerged(ownFields(s), s.Extras)
}

// MarshalJSON writes the recipient and its extras as one object.
func (r Recipient) MarshalJSON() ([]byte, error) {
	type ownFields Recipient
	return marshalMerged(ownFields(r), r.Extras)
}

// marshalMerged writes several structs as one JSON object, and keeps the order of their fields.
func marshalMerged(ownFields any, extras Extras) ([]byte, error) {
	var memberLists [][]byte
	for _, part := range append([]any{ownFields}, extras...) {
		var object bytes.Buffer
		encoder := json.NewEncoder(&object)
		encoder.SetEscapeHTML(false) // That is left to the encoder that called us.
		if err := encoder.Encode(part); err != nil {
			return nil, err
		}
		members := object.Bytes()[len("{") : object.Len()-len("}\n")]
		if len(members) > 0 {
			memberLists = append(memberLists, members)
		}
	}
	return []byte("{" + string(bytes.Join(memberLists, []byte(","))) + "}"), nil
}
