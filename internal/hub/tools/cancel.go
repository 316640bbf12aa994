package tools

import (
	"context"
	"slices"
	"sync"
)

// openCalls lets notifications/cancelled end a call. Clients of the older
// protocols send that and may leave the POST open, and a wait that went on
// would mark a message as shown that nobody sees.
type openCalls struct {
	mu sync.Mutex
	// calls holds pointers because functions cannot be compared.
	calls map[callID][]*context.CancelFunc
}

// callID is an agent's key and a JSON-RPC id. Several calls may share one,
// since an agent's clients choose their ids independently.
type callID struct{ key, id string }

// track registers msg if it is a tool call, and returns the context to run it
// in. If msg cancels a call, track ends that call.
func (o *openCalls) track(ctx context.Context, key string, msg *message) (_ context.Context, done func()) {
	switch msg.Method {
	case "tools/call":
		return o.add(ctx, callID{key: key, id: string(msg.ID)})
	case "notifications/cancelled":
		o.cancel(callID{key: key, id: string(msg.Params.RequestID)})
	}
	return ctx, func() {}
}

func (o *openCalls) add(ctx context.Context, id callID) (_ context.Context, done func()) {
	ctx, cancel := context.WithCancel(ctx)
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.calls == nil {
		o.calls = map[callID][]*context.CancelFunc{}
	}
	o.calls[id] = append(o.calls[id], &cancel)
	return ctx, func() {
		cancel()
		o.mu.Lock()
		defer o.mu.Unlock()
		o.calls[id] = slices.DeleteFunc(o.calls[id], func(c *context.CancelFunc) bool { return c == &cancel })
		if len(o.calls[id]) == 0 {
			delete(o.calls, id)
		}
	}
}

// cancel ends every call with this id. Ending another client's wait early is
// harmless, whereas a wait that outlives its client can swallow a message.
func (o *openCalls) cancel(id callID) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, cancel := range o.calls[id] {
		(*cancel)()
	}
}
