package match

import (
	"github.com/wigwag-mcp/wigwag/internal/request"
)

// retract reopens a request whose approval or answer the input takes away,
// by changing the message or the reaction that gave it, or by approving in another way.
func (d *decision) retract() {
	var withdrawn bool
	switch {
	case d.in.ChangesMessage():
		withdrawn = d.withdrawMessage()
	case d.in.Kind == Message:
		withdrawn = d.withdrawOtherChoice()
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
// settled the request. Any change withdraws an answer, but an approval stands while the text still gives it.
func (d *decision) withdrawMessage() bool {
	stillApproves := d.givesSameApproval()
	if !stillApproves {
		d.recordObjection() // The version that it replaces may be a yes that is still on its way.
	}
	if d.Request.SettledBy != d.in.FirstSent {
		return false
	}
	return d.Request.Status == request.Answered || !stillApproves
}

// givesSameApproval reports whether the input's text is the approval that the request has, or a plain yes where it has none.
func (d *decision) givesSameApproval() bool {
	choice, approves := d.Request.readApproval(d.text)
	return approves && !d.in.IsCut && choice == d.Request.Option
}

// withdrawOtherChoice reports whether the input approves a request with choices in another way than
// before. The earlier approval goes even if this one turns out not to count, since it may be the wider.
func (d *decision) withdrawOtherChoice() bool {
	_, approves := d.Request.readApproval(d.text)
	if !approves || len(d.Request.Choices) == 0 {
		return false
	}
	if d.in.MayApprove {
		d.recordObjection() // An earlier pick may still be on its way.
	}
	return !d.givesSameApproval()
}

// withdrawReaction reports whether the input takes away a 👍 or a choice's keycap: by removing
// it, or by another emoji, since Signal keeps one reaction for each person.
func (d *decision) withdrawReaction() bool {
	if d.withdrawOtherChoice() {
		return true
	}
	_, approves := d.Request.readApproval(d.text)
	removes := d.in.Kind == ReactionRemoval
	replaces := d.in.Kind == Reaction && !approves
	if !removes && !replaces {
		return false
	}
	d.recordObjection()
	// Removing a 👍 takes back even an approval that was given in words.
	return d.Request.SettledBy == ByReaction || (removes && approves)
}

// recordObjection keeps any approval that was sent before the input from counting.
func (d *decision) recordObjection() {
	upTo := d.in.Sent
	_, approves := d.Request.readApproval(d.text)
	if approves && (d.in.Kind == Message || d.in.Kind == Reaction) {
		upTo-- // It does not object to itself.
	}
	d.Request.ObjectedAt = max(d.Request.ObjectedAt, upTo)
}
