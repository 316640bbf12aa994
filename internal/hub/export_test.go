package hub

import "runtime"

var ReachWarning = reachWarning

func (h *Hub) OpenWaits() int {
	h.waits.mu.Lock()
	defer h.waits.mu.Unlock()
	return h.waits.total
}

func (h *Hub) AwaitOpenWaits(n int) {
	for h.OpenWaits() < n {
		runtime.Gosched()
	}
}

func (o *Owner) IDForTests() string { return o.id }
