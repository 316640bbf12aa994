package tools

// This file has the helpers that all tools build their results with.

// each converts every item. Its result is never nil, so it is a list in JSON.
func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// orNull is for result fields that are null when empty.
func orNull(value string) *string {
	if value == "" {
		return nil
	}
	return &value
}
