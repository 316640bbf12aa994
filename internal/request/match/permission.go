package match

import (
	"fmt"

	"github.com/wigwag-mcp/wigwag/internal/request"
)

// decidePermission applies a message, an edit or a reaction to a permission request.
// A no needs little, since declining is safe. An approval counts only once every doubt below is ruled out.
func (d *decision) decidePermission() {
	r := &d.Request
	choice, approves := r.readApproval(d.text)
	approves = approves && !d.in.hasMoreThanText() && !d.in.IsCut
	isNo := request.IsNo(d.text)
	startsWithNo := request.StartsWithNo(d.text)
	repeatsApproval := approves && r.Status == request.Approved && choice == r.Option
	repeatsOutcome := repeatsApproval || (isNo && r.Status == request.Declined)

	if startsWithNo {
		d.recordObjection()
	}
	switch {
	case startsWithNo && (d.canSettle || r.Revocable()):
		d.settle(request.Declined, "❌")
		r.Option = 0
		d.Comment = !isNo // The agent gets a no that gives a reason.
	case repeatsOutcome:
		d.Comment = false
		d.Notice = Noticef("%s is already %s.", r.Name(), r.Outcome())
	case !d.canSettle:
		d.Notice = d.tooLate()
	case !approves:
		d.leavePending("To approve, " + r.howToApprove() + ".")
	case !d.points:
		d.leavePending("A yes must point at it: " + r.howToApprove() + ".")
	case !r.ToOwner, !d.in.MayApprove:
		d.leavePending("This device cannot approve: " + r.howToApprove() + ", on your phone.")
	case d.in.Kind == Edit:
		d.leavePending("An edit never approves: " + r.howToApprove() + ".")
	case d.in.Sent <= r.ObjectedAt:
		d.leavePending("That yes was taken back. To approve, " + r.howToApprove() + ".")
	default:
		r.Option = choice
		d.settle(request.Approved, "✅")
	}
}

// readApproval reports whether text is a way to approve the request. choice is 0 for a plain yes, which means this once.
func (r Request) readApproval(text string) (choice int, approves bool) {
	if request.IsYes(text) {
		return 0, !r.MustChoose
	}
	number := request.ChoiceNumber(text)
	if number == 0 || number > len(r.Choices) {
		return 0, false
	}
	return number, true
}

// looksLikeApproval reports whether text is a yes or, where the request has choices, any number.
func (r Request) looksLikeApproval(text string) bool {
	if request.IsYes(text) {
		return true
	}
	return len(r.Choices) > 0 && request.ChoiceNumber(text) > 0
}

// howToApprove completes "To approve, …".
func (r Request) howToApprove() string {
	switch {
	case r.HasButtons && r.MustChoose:
		return "pick a choice with its button, since a yes is not enough here"
	case r.HasButtons:
		return "press Approve on the request"
	case len(r.Choices) == 0:
		return "tap 👍 on the request"
	}
	numbers := "1"
	if len(r.Choices) > 1 {
		numbers = fmt.Sprintf("1 to %d", len(r.Choices))
	}
	if r.MustChoose {
		return "pick a choice, since a yes is not enough here: reply to the request with just its number (" + numbers + ")"
	}
	return "tap 👍 on the request for this once, or reply to it with just a choice's number (" + numbers + ")"
}
