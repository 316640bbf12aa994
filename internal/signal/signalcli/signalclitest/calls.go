package signalclitest

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// Call is a call that a daemon took, whatever it answered.
type Call struct {
	Method string
	// Account is the number that it was made for, if the method needs one.
	Account string
	// Params has numbers as [json.Number].
	Params map[string]any
	// Sent is set for a write that left, even if it was never answered.
	Sent signalcli.Sent
	// Files are the attachments of a send, as they were when the daemon took it.
	Files []SentFile
}

// Text returns a parameter that is a string.
func (c Call) Text(key string) string {
	text, _ := c.Params[key].(string)
	return text
}

// Bool returns a parameter that is a switch.
func (c Call) Bool(key string) bool { return c.Params[key] == true }

// Int returns a parameter that is a whole number.
func (c Call) Int(key string) int64 {
	number, _ := c.Params[key].(json.Number)
	n, _ := number.Int64()
	return n
}

// List returns a parameter given as one value, an array, or under its plural.
func (c Call) List(key string) (texts []string) {
	value := c.Params[key]
	if value == nil {
		value = c.Params[key+"s"]
	}
	values, isArray := value.([]any)
	if !isArray && value != nil {
		values = []any{value}
	}
	for _, v := range values {
		texts = append(texts, fmt.Sprint(v))
	}
	return texts
}

// Calls returns the calls of these methods so far, or of all, in order.
func (w *World) Calls(methods ...string) []Call {
	return read(w, func() []Call { return w.callsOf(methods...) })
}

func (w *World) callsOf(methods ...string) []Call {
	return slices.DeleteFunc(slices.Clone(w.calls), func(c Call) bool { return len(methods) > 0 && !slices.Contains(methods, c.Method) })
}

// AwaitCall returns the calls of a method one by one, in order. It waits if the next has not been made yet.
func (w *World) AwaitCall(method string) (call Call) {
	w.t.Helper()
	w.await("a call of "+method, func() bool {
		unseen := w.callsOf(method)[w.awaited[method]:]
		if len(unseen) == 0 {
			return false
		}
		call = unseen[0]
		w.awaited[method]++
		return true
	})
	return call
}

// script is what the test has arranged for one call. The zero value leaves the call alone.
type script struct {
	// refusal answers the call, which is not carried out.
	refusal *refusal
	// refusalAfter replaces the answer to a call that was carried out.
	refusalAfter *refusal
	hangUp       bool
	// released, if set, is false for as long as the answer is withheld.
	released *bool
}

func (w *World) script(method string, s script) {
	w.change(func() { w.scripts[method] = append(w.scripts[method], s) })
}

// FailNext answers the next call of a method with an error that has no data.
// Like the other scripts, it queues up behind those set before.
func (w *World) FailNext(method string, code int, message string) {
	w.script(method, script{refusal: refuse(code, message)})
}

// FailAfterSendingNext sends the next write of a method, then answers as a group send
// does when the server fails for one member: with an error that has no results.
func (w *World) FailAfterSendingNext(method string) {
	w.script(method, script{refusalAfter: refuse(signalcli.CodeInternal, "Failed to send message: "+
		"org.whispersystems.signalservice.api.push.exceptions.NonSuccessfulResponseCodeException: "+
		"[503] Bad response: 503 Service Unavailable:  (IOException) (UnexpectedErrorException)")})
}

// RateLimitNext answers the next send as when Signal limits an upload, or a send to a group: with an error that has no results.
func (w *World) RateLimitNext() {
	w.FailNext("send", signalcli.CodeInternal, "Failed to send message: [429] Rate Limited (RateLimitException) (UnexpectedErrorException)")
}

// SucceedNext leaves the next call of a method alone, so that a script can be set for the one after it.
func (w *World) SucceedNext(method string) { w.script(method, script{}) }

// HangNext takes the next call of a method, sends it if it is a write, and gives no answer unless release is called.
func (w *World) HangNext(method string) (release func()) {
	released := new(bool)
	w.script(method, script{released: released})
	return func() { w.change(func() { *released = true }) }
}

// HangUpNext takes the next call of a method, sends it if it is a write, and closes the connection.
func (w *World) HangUpNext(method string) { w.script(method, script{hangUp: true}) }

// SetOutcome sets what becomes of every write to p, such as [signalcli.UnregisteredFailure] or [signalcli.Success].
func (w *World) SetOutcome(p Person, outcome string) { w.SetResult(p, signalcli.Result{Type: outcome}) }

// SetResult is [World.SetOutcome] with a token or a wait. A solved captcha for that token ends it.
func (w *World) SetResult(p Person, result signalcli.Result) {
	w.change(func() { w.results[p.UUID] = result })
}

// Call records a JSON-RPC call that a daemon took, and answers it if it is scripted or is one of the [accountMethods].
func (s *session) Call(request Request, response *Response) error {
	w := s.w
	call := Call{Method: request.Method, Account: request.Owner.Number}
	if err := decode(request.Params, &call.Params); err != nil {
		return err
	}
	var scripted script
	w.change(func() {
		scripted = w.nextScript(call.Method)
		result, refused := w.answer(request.Owner, &call, scripted)
		if refused != nil {
			response.Error = toWire(refused)
		} else if result != nil {
			response.Result = toWire(result)
		}
		w.calls = append(w.calls, call)
	})
	response.HangUp = scripted.hangUp
	return s.until(func() bool { return scripted.released == nil || *scripted.released })
}

// nextScript removes and returns a method's oldest script, or returns the zero one.
func (w *World) nextScript(method string) script {
	queue := w.scripts[method]
	if len(queue) == 0 {
		return script{}
	}
	w.scripts[method] = queue[1:]
	return queue[0]
}

// answer carries out a call as its script allows. It returns nothing for a call that the daemon answers itself.
func (w *World) answer(owner Person, call *Call, scripted script) (result any, refused *refusal) {
	if scripted.refusal != nil {
		return nil, scripted.refusal
	}
	if method := accountMethods[call.Method]; method != nil {
		result, refused = method(w, owner, call)
	}
	if scripted.refusalAfter != nil {
		return nil, scripted.refusalAfter
	}
	return result, refused
}
