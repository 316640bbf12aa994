package ask

import (
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/request"
)

// decide applies an utterance to the one request that it concerns. text is what it says, the code aside.
func decide(u utterance, r record, text string, points bool) ruling {
	d := decision{u: u, text: text, ruling: ruling{request: r, show: u.form != deletion && u.form != removal, comment: true}}
	d.retract()
	// We may have given up on a reply that Signal's server had in time.
	timely := u.received <= r.expires
	d.open = timely && (d.request.status == request.Pending || r.status == request.Expired && r.settledBy == 0 && !r.taken)
	if !timely && d.request.status == request.Pending {
		d.request.status, d.request.settled = request.Expired, u.at
		d.tell = d.tooLate()
	}
	switch {
	case !d.show:
	case r.kind == request.Approval:
		d.permission(points)
	default:
		d.question()
	}
	if d.voiceless() && d.request.status == request.Declined { // the no counts, and its reason does not
		d.comment = false
	}
	if r.revocable() && r.seenByOther && !d.request.revocable() {
		// That agent was told not to act on it, but nothing can hold it to that.
		d.tell = say("❌ %s is taken back, and is %s. Its asker had not read the approval, but another agent had seen it.", r.name(), d.request.status)
	}
	return d.ruling
}

type decision struct {
	ruling
	u    utterance
	text string
	// open says that the request can still be settled.
	open bool
}

// voiceless says that these words must not become the owner's in a hub, since the device may be an agent's.
func (d *decision) voiceless() bool { return d.request.origin == FromHub && !d.u.mayApprove }

// retract undoes an approval or answer whose reaction or message is no longer there.
func (d *decision) retract() {
	r, u := &d.request, d.u
	var undone bool
	switch {
	case u.form == edit, u.form == deletion:
		if !request.IsYes(d.text) {
			r.objected = max(r.objected, u.sent) // the version that it replaces may still be on its way
		}
		undone = r.settledBy == u.first && (r.status == request.Answered || !request.IsYes(d.text))
	case r.kind == request.Question:
	case u.form == removal, u.form == reaction && !request.IsYes(u.text): // a new reaction replaces the old
		r.objected = max(r.objected, u.sent)
		undone = r.settledBy == byReaction || u.form == removal && request.IsYes(u.text)
	}
	switch {
	case !undone, r.status != request.Approved && r.status != request.Answered:
	case r.taken:
		d.tell = d.tooLate()
	default:
		r.standing = standing{status: request.Pending, objected: max(r.objected, u.sent)}
		d.tell = say("Taken back: %s is open again.", r.name())
	}
}

func (d *decision) permission(points bool) {
	r, u := &d.request, d.u
	yes := request.IsYes(d.text) && !u.hasFiles
	if request.StartsWithNo(d.text) {
		r.objected = max(r.objected, u.sent)
	}
	switch {
	case request.StartsWithNo(d.text) && (d.open || r.revocable()):
		d.settle(request.Declined, "❌")
		d.comment = !request.IsNo(d.text)
	case yes && r.status == request.Approved, request.IsNo(d.text) && r.status == request.Declined:
		d.comment, d.tell = false, say("%s is already %s.", r.name(), r.status)
	case !d.open:
		d.tell = d.tooLate()
	case !yes:
		d.passOn("To approve, tap 👍 on the request.")
	case !points:
		d.passOn("A yes must point at it: tap 👍 on the request.")
	case !r.toOwner, !u.mayApprove:
		d.passOn("This device cannot approve: tap 👍 on the request, on your phone.")
	case u.form == edit:
		d.passOn("An edit never approves: tap 👍 on the request.")
	case u.sent <= r.objected:
		d.passOn("That yes was taken back. To approve, tap 👍 on the request.")
	default:
		d.settle(request.Approved, "✅")
	}
}

func (d *decision) question() {
	option, unclear := request.Choose(d.request.options, d.text)
	switch {
	case !d.open:
		d.tell = d.tooLate()
	case unclear:
		d.passOn(`That is one option's number and another's text. Reply with the number and a bracket, as in "2)".`)
	case option > 0:
		d.settle(request.Answered, "✅")
		d.request.option = option
	case d.u.form == reaction, strings.TrimSpace(d.text) == "":
		d.passOn("To answer, reply to it in words.")
	case d.voiceless():
		d.passOn("Answer it on your phone.")
	default:
		d.settle(request.Answered, "✅")
		d.said = d.text
	}
}

func (d *decision) settle(status request.Status, emoji string) {
	r := &d.request
	r.status, r.settled, r.settledBy, d.comment = status, d.u.at, d.u.first, false
	// In Note to Self, a reaction of ours on the request would replace the owner's own.
	if d.tell = (notice{emoji: emoji, target: d.u.first}); d.u.form == reaction {
		r.settledBy, d.tell = byReaction, say("%s %s is %s.", emoji, r.name(), status)
	}
	if r.origin == FromHub {
		d.tell = notice{}
	}
}

func (d *decision) passOn(next string) {
	passed := "Passed on as a comment; "
	if d.voiceless() || d.request.origin == FromHub && !fitForHub(d.text) {
		passed = ""
	}
	d.tell = say("%s%s is not settled. %s", passed, d.request.name(), next)
}

func (d *decision) tooLate() notice {
	r := d.request
	if r.status == request.Approved && r.taken {
		return say("Too late: %s is approved, and the agent has taken that up.", r.name())
	} else if r.status == request.Approved {
		return say("Passed on as a comment; %s stays approved. To take that back, reply no to it.", r.name())
	} else if r.status == request.Answered && !r.taken && d.show {
		return say("Passed on as a comment; %s keeps your first answer.", r.name())
	}
	return say("Too late: %s is %s.", r.name(), r.status)
}
