package hub

import (
	"context"
)

// convert maps a list, and never returns nil, which JSON would show as null.
func convert[From, To any](list []From, fn func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = fn(item)
	}
	return converted
}

// tryConvert is [convert] with a step that can fail.
func tryConvert[From, To any](ctx context.Context, list []From, fn func(context.Context, From) (To, error)) ([]To, error) {
	converted := make([]To, len(list))
	for i, item := range list {
		result, err := fn(ctx, item)
		if err != nil {
			return nil, err
		}
		converted[i] = result
	}
	return converted, nil
}

// cut takes a list that was read with one item too many, and says if there is more.
func cut[T any](list []T, limit int) ([]T, bool) {
	return list[:min(limit, len(list))], len(list) > limit
}

// filter returns the items that keep accepts, and leaves list as it is.
func filter[T any](list []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range list {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
