package admission

import (
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/httpstatus"
)

// A call is one request behind a gate. It stands in for the ResponseWriter, so that a
// stranger's call is counted whichever handler answers it.
type call struct {
	http.ResponseWriter
	gate       *Gate
	request    *http.Request
	connection *connection

	// pool is the strangers' until holder has signed in.
	pool   *pool
	holder string
	// hold is that of an upload, or of a stranger's call. A call has one at a time, so that none waits for its own.
	hold *hold
	// bodyBytes is the size of a body that has been read whole.
	bodyBytes int64

	isExempt           bool
	countsOnlyIfFailed bool
	isCounted          bool
	wasCutOff          bool
	isAnswered         bool
	// isRefused says that the gate has answered, and drops what the handler writes.
	isRefused bool
}

type callKey struct{}

func callOf(r *http.Request) (c *call, isGated bool) {
	c, isGated = r.Context().Value(callKey{}).(*call)
	return c, isGated
}

// AgentSignedIn reports that r has an agent's valid key.
func AgentSignedIn(r *http.Request, agentID string) {
	if c, isGated := callOf(r); isGated {
		c.signIn(c.gate.agents, agentID)
	}
}

// OwnerSignedIn reports that r has an owner's valid token or session.
func OwnerSignedIn(r *http.Request, ownerID string) {
	if c, isGated := callOf(r); isGated {
		c.signIn(c.gate.owners, ownerID)
	}
}

func (c *call) signIn(pool *pool, holder string) {
	c.releaseHold()
	c.pool, c.holder = pool, holder
	c.connection.trust()
	c.gate.keyless.markKnown(callerOf(c.request))
}

func (c *call) isSignedIn() bool { return c.pool != c.gate.strangers }

// AdmitKeyless counts r now and not when it is answered, for a handler that is about to work
// for a stranger. Any body must have been read before. If it reports false, it has answered the request.
func AdmitKeyless(r *http.Request) bool {
	c, isGated := callOf(r)
	if !isGated {
		return true
	}
	c.count()
	return !c.isRefused
}

// CountOnlyFailures exempts the calls that next answers with success. It is for what a stranger
// must not be able to block, and for routes whose success shows that the caller had a valid secret.
func CountOnlyFailures(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if c, isGated := callOf(r); isGated {
			c.countsOnlyIfFailed = true
		}
		next(w, r)
	}
}

// Exempt keeps r from being counted, although it signs nobody in.
func Exempt(r *http.Request) {
	if c, isGated := callOf(r); isGated {
		c.isExempt = true
	}
}

// count counts a stranger's call once, and answers it if it is over the limit.
func (c *call) count() {
	if c.isCounted {
		return
	}
	c.isCounted = true
	c.holdAnswer()
	caller := callerOf(c.request)
	if err := c.gate.keyless.admit(caller); err != nil {
		c.gate.refusedKeyless.Add(1)
		c.gate.warn("too many calls with no valid key; some are refused", "from", caller)
		c.refuse(err)
	}
}

func (c *call) shouldCount(status int) bool {
	switch {
	case c.isSignedIn(), c.isExempt:
		return false
	case status >= http.StatusInternalServerError:
		return false // The hub could not tell whether the key is valid.
	case c.countsOnlyIfFailed:
		return status >= http.StatusBadRequest
	}
	return true
}

// holdStranger charges the memory of a call that has shown no key to pool, and releases what it held in any other.
// While its key is being checked, it is charged to the pool of connections, which has room for a crowd of agents.
func (c *call) holdStranger(pool *pool) {
	if c.hold != nil && c.hold.pool == pool {
		return
	}
	c.releaseHold()
	c.hold = pool.newHold("", c.connection.hangUp)
	_ = c.hold.growTo(weightOf(c.request) + c.bodyBytes) // A hold that is cut off has been hung up on.
}

// holdAnswer charges a stranger's call to their pool until it ends, since they may never read its answer.
func (c *call) holdAnswer() {
	// Making room for this refusal would cut off the next call. It is only buffered, and so never waits.
	if c.wasCutOff {
		return
	}
	c.holdStranger(c.gate.strangers)
}

func (c *call) releaseHold() {
	if c.hold != nil {
		c.hold.release()
		c.hold = nil
	}
}

var longAgo = time.Unix(1, 0)

func (c *call) stopReading() {
	_ = http.NewResponseController(c.ResponseWriter).SetReadDeadline(longAgo)
}

// beginAnswer runs before the first byte of any answer, and may refuse the call in its place.
func (c *call) beginAnswer(status int) {
	if c.isAnswered {
		return
	}
	c.isAnswered = true
	if !c.isSignedIn() {
		c.holdAnswer()
	}
	c.abandonBody(status)
	if c.shouldCount(status) {
		c.count()
	}
}

// refuse answers with err, in place of whatever the handler has prepared.
func (c *call) refuse(err error) {
	c.beginAnswer(http.StatusTooManyRequests)
	c.isRefused = true
	for _, name := range []string{"Content-Length", "Content-Encoding", "Etag", "Location"} {
		c.Header().Del(name)
	}
	writeRefusal(c.ResponseWriter, c.request, err)
}

// writeRefusal answers with plain words to a person, and with JSON to a program.
func writeRefusal(w http.ResponseWriter, r *http.Request, err error) {
	status, shown := httpstatus.Prepare(w.Header(), err)
	w.Header().Set("Cache-Control", "no-store")
	if strings.Contains(r.Header.Get("Accept"), "text/html") {
		http.Error(w, shown.Message, status)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(map[string]*fault.Error{"error": shown}) // A client that has gone cannot be told so.
}

func (c *call) WriteHeader(status int) {
	c.beginAnswer(status)
	if !c.isRefused {
		c.ResponseWriter.WriteHeader(status)
	}
}

func (c *call) Write(p []byte) (int, error) {
	c.beginAnswer(http.StatusOK)
	if c.isRefused {
		return len(p), nil
	}
	return c.ResponseWriter.Write(p)
}

// Unwrap lets streams flush and set deadlines.
func (c *call) Unwrap() http.ResponseWriter { return c.ResponseWriter }

func (c *call) end() {
	c.releaseHold()
	c.connection.endCall(c.request)
}
