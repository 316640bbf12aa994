package match

import (
	"github.com/wigwag-mcp/wigwag/internal/request"
)

// retract reopens a request whose approval or answer the input takes away,
// by changing the message or the reaction that gave it.
func (d *decision) retract() {
	var withdrawn bool
	switch {
	case d.in.ChangesMessage():
		withdrawn = d.withdrawMessage()
	case d.Request.Kind != request.Question:
		withdrawn = d.withdrawReaction()
	}
	r := &d.Request
	hasOutcomeToWithdraw := r.Status == request.Approved || r.Status == request.Answered
	if !withdrawn || !hasOutcomeToWithdraw {
		return
	}
	if r.Final {
		d.Notice = d.tooLate()
		return
	}
	d.recordObjection()
	r.State = State{Status: request.Pending, ObjectedAt: r.ObjectedAt}
	d.Notice = Noticef("Taken back: %s is open again.", r.Name())
}

// withdrawMessage is for an edit or a deletion, and reports whether it takes away the message that
// settled the request. Any change withdraws an answer, but an approval stands while the text is still a yes.
func (d *decision) withdrawMessage() bool {
	stillYes := request.IsYes(d.text)
	if !stillYes {
		d.recordObjection() // The version that it replaces may be a yes that is still on its way.
	}
	if d.Request.SettledBy != d.in.FirstSent {
		return false
	}
	return d.Request.Status == request.Answered || !stillYes
}

// withdrawReaction reports whether the input takes away a 👍: by removing
// it, or by another emoji, since Signal keeps one reaction for each person.
func (d *decision) withdrawReaction() bool {
	isYes := request.IsYes(d.in.Text)
	removes := d.in.Kind == ReactionRemoval
	replaces := d.in.Kind == Reaction && !isYes
	if !removes && !replaces {
		return false
	}
	d.recordObjection()
	// Removing a 👍 takes back even an approval that was given in words.
	return d.Request.SettledBy == ByReaction || (removes && isYes)
}

// recordObjection keeps any yes that was sent before the input from approving the request.
func (d *decision) recordObjection() {
	d.Request.ObjectedAt = max(d.Request.ObjectedAt, d.in.Sent)
}
