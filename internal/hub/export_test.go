package hub

import "runtime"

var ReachWarning = reachWarning

func (h *Hub) OpenWaits() int { return h.waits.open() }

func (h *Hub) AwaitOpenWaits(n int) {
	for h.OpenWaits() < n {
		runtime.Gosched()
	}
}

func (o *Owner) IDForTests() string { return o.id }

// ForgetBoard leaves the hub as if it had missed every note of the other replicas.
func (h *Hub) ForgetBoard() {
	h.board.mu.Lock()
	defer h.board.mu.Unlock()
	clear(h.board.entries)
}
