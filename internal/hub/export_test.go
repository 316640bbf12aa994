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
