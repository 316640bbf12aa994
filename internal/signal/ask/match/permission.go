package match

import (
	"github.com/wigwag-mcp/wigwag/internal/request"
)

// decidePermission applies a message, an edit or a reaction to a permission request.
// A no needs little, since declining is safe. A yes approves only once every doubt below is ruled out.
func (d *decision) decidePermission() {
	r := &d.Request
	isYes := request.IsYes(d.text) && !d.in.HasFiles
	isNo := request.IsNo(d.text)
	startsWithNo := request.StartsWithNo(d.text)
	repeatsOutcome := (isYes && r.Status == request.Approved) || (isNo && r.Status == request.Declined)

	if startsWithNo {
		d.recordObjection()
	}
	switch {
	case startsWithNo && (d.canSettle || r.Revocable()):
		d.settle(request.Declined, "❌")
		d.Comment = !isNo // The agent gets a no that gives a reason.
	case repeatsOutcome:
		d.Comment = false
		d.Notice = Noticef("%s is already %s.", r.Name(), r.Status)
	case !d.canSettle:
		d.Notice = d.tooLate()
	case !isYes:
		d.leavePending("To approve, tap 👍 on the request.")
	case !d.points:
		d.leavePending("A yes must point at it: tap 👍 on the request.")
	case !r.ToOwner, !d.in.MayApprove:
		d.leavePending("This device cannot approve: tap 👍 on the request, on your phone.")
	case d.in.Kind == Edit:
		d.leavePending("An edit never approves: tap 👍 on the request.")
	case d.in.Sent <= r.ObjectedAt:
		d.leavePending("That yes was taken back. To approve, tap 👍 on the request.")
	default:
		d.settle(request.Approved, "✅")
	}
}
