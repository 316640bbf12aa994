package tool

import (
	"crypto/rand"
	"maps"
	"sync"
	"time"
)

// confirmationLifetime is how long the user has to answer.
const confirmationLifetime = time.Hour

// confirmations are those that a client has been asked for and has not yet
// answered. Each is known by a random state, which the client sends back with its answer.
type confirmations struct {
	mu      sync.Mutex
	byState map[string]confirmation
}

type confirmation struct {
	subject string
	askedAt time.Time
}

func (c confirmation) expired() bool { return time.Since(c.askedAt) > confirmationLifetime }

// add records that the user is being asked about subject.
func (c *confirmations) add(subject string) (state string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.DeleteFunc(c.byState, func(_ string, old confirmation) bool { return old.expired() })
	state = rand.Text()
	c.byState[state] = confirmation{subject, time.Now()}
	return state
}

// redeem uses state up, and reports whether it stood for a live confirmation of subject.
func (c *confirmations) redeem(state, subject string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	asked, ok := c.byState[state]
	delete(c.byState, state)
	return ok && asked.subject == subject && !asked.expired()
}
