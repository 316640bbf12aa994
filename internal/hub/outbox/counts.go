package outbox

import "sync"

// Attempts counts tries at deliveries. A failed one left its delivery still to be made.
type Attempts struct{ Made, Failed uint64 }

// Attempts says how many of one kind this process has made since it started.
func (o *Outbox) Attempts(kind string) Attempts {
	o.counts.mu.Lock()
	defer o.counts.mu.Unlock()
	return o.counts.byKind[kind]
}

type counts struct {
	mu     sync.Mutex
	byKind map[string]Attempts
}

func (c *counts) add(kind string, result Result) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byKind == nil {
		c.byKind = map[string]Attempts{}
	}
	attempts := c.byKind[kind]
	attempts.Made++
	if !result.Done {
		attempts.Failed++
	}
	c.byKind[kind] = attempts
}
