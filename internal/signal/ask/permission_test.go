package ask_test

import (
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

func TestWhatSettlesAPermission(t *testing.T) {
	bothSetUps(t, func(t *testing.T, r *rig) {
		type reply func(ask.Request) fake.Message
		tap := func(emoji string) reply { return func(q ask.Request) fake.Message { return r.tap(q, emoji) } }
		quote := func(text string) reply {
			return func(q ask.Request) fake.Message { return r.quote(q, strings.ReplaceAll(text, "CODE", q.Code)) }
		}
		typed := func(text string) reply {
			return func(q ask.Request) fake.Message {
				return r.text(strings.NewReplacer("CODE", q.Code, "code", strings.ToLower(q.Code)).Replace(text))
			}
		}
		for _, tt := range []struct {
			name     string
			reply    reply
			status   request.Status
			comments int
			told     string
		}{
			{"thumb", tap("👍🏾"), request.Approved, 0, "is approved"},
			{"quoted yes", quote("Yes."), request.Approved, 0, "✅"},
			{"everyday yes", quote("yep 👍"), request.Approved, 0, "✅"},
			{"polite yes with its code", typed("Yes please, CODE"), request.Approved, 0, "✅"},
			{"everyday yes that points at nothing", typed("yes please"), request.Pending, 0, "tap 👍 on the request"},
			{"yes with a condition", quote("yes but not prod"), request.Pending, 1, "comment"},
			{"wigwag's own mark", tap("✅"), request.Pending, 1, "comment"},
			{"quoted yes with its code", quote("ok CODE"), request.Approved, 0, "✅"},
			{"code first", typed("CODE: ＯＫ"), request.Approved, 0, "✅"},
			{"code last", typed("yes, code!"), request.Approved, 0, "✅"},
			{"header of an unknown timestamp", func(q ask.Request) fake.Message { q.Sent = 7; return r.quote(q, "y") }, request.Approved, 0, "✅"},
			{"thumb down", tap("👎"), request.Declined, 0, "is declined"},
			{"no with a reason", quote("No, back it up first"), request.Declined, 1, "❌"},
			{"bare no", typed("no"), request.Declined, 0, "❌"},
			{"no from a desktop", func(q ask.Request) fake.Message { return r.quote(q, "no").Device(2) }, request.Declined, 0, "❌"},
			{"question back", quote("which table?"), request.Pending, 1, "comment"},
			{"yes but", quote("yes, but only staging"), request.Pending, 1, "comment"},
			{"yes?", typed("yes CODE?"), request.Pending, 1, "comment"},
			{"code alone", typed("CODE"), request.Pending, 1, "comment"},
			{"heart", tap("❤️"), request.Pending, 1, "comment"},
			{"yes with a file", func(q ask.Request) fake.Message { return r.quote(q, "ok").Attaching("a.png", "image/png", nil) }, request.Pending, 1, "comment"},
			{"another device", func(q ask.Request) fake.Message { return r.tap(q, "👍").Device(2) }, request.Pending, 1, "This device cannot"},
			{"edit", func(q ask.Request) fake.Message { return r.quote(q, "yes").Editing(r.clock.tick()) }, request.Pending, 1, "An edit never"},
			{"tag", typed("[db] yes"), request.Pending, 1, "tap 👍"},
			{"bare yes", typed("yes"), request.Pending, 0, "tap 👍 on the request"},
			{"another code", typed("yes Z9Z9Z9"), request.Pending, 0, "No request here"},
			{"no to another code", typed("no Z9Z9Z9"), request.Pending, 0, "No request here"},
			{"two codes", typed("yes CODE Z9Z9Z9"), request.Pending, 0, "several codes"},
			{"quote with another code", quote("yes Z9Z9Z9"), request.Pending, 1, "comment"},
		} {
			t.Log(tt.name)
			q := r.open(permission("db"))
			m := tt.reply(q)
			r.receive(m)
			equal(t, len(r.expect(q, tt.status).Comments), tt.comments)
			r.expectNotices(tt.told)
			r.receive(m)
			equal(t, len(r.expect(q, tt.status).Comments), tt.comments)
			r.expectNotices()
			_, err := r.Cancel(t.Context(), q.ID)
			r.must(err)
			r.runDue()
		}
	})
}

func TestAYesThatPointsElsewhereApprovesNothing(t *testing.T) {
	bothSetUps(t, func(t *testing.T, r *rig) {
		q := r.open(permission("db"))
		note := r.notify("ci", "tests pass")
		r.receive(r.text("ok"), r.text("yes"), r.quote(note, "ok"), r.tap(note, "👍"))
		r.expectNotices("tap 👍 on the request")
		hint := ask.Request{Receipt: ask.Receipt{Sent: r.out[len(r.out)-1].sent}}

		// A known message is itself, whatever its text is said to be.
		note.Shown = q.Shown
		r.receive(r.quote(note, "yes"), r.quote(note, "yes "+q.Code))
		// The code counts only in our header, and only on a message from this account.
		r.receive(r.text("yes").Quoting(fake.Robin, 7, "[ci] see "+q.Shown), r.text("yes").Quoting(fake.Bo, q.Sent, q.Shown))
		r.receive(r.phone().Reacting("👍", fake.Bo, q.Sent), r.untap(q))
		r.expectNotices()
		r.receive(r.tap(hint, "👍"))
		r.expectNotices("That was a notice")
		r.expect(q, request.Pending)

		r.receive(r.quote(hint, "yes "+q.Code))
		r.expect(q, request.Approved)
	})
}

func TestABareNoNeedsOneRequest(t *testing.T) {
	bothSetUps(t, func(t *testing.T, r *rig) {
		a, b := r.open(permission("a")), r.open(permission("b"))
		r.receive(r.text("no"), r.text("no"))
		r.expectNotices(a.Code + " [a]\n• Permission " + b.Code)
		r.expect(a, request.Pending)
		r.receive(r.text("[B] no"))
		r.expect(b, request.Declined)
	})
	r := linked(t)
	q := r.open(permission("a"))
	r.receive(r.text("no milk left"))
	r.expect(q, request.Pending)
	equal(t, r.visibleReplies(ask.ReplyQuery{}), "")
}

func TestOthersSettleNothingAndAreToldNothing(t *testing.T) {
	bothSetUps(t, func(t *testing.T, r *rig) {
		q := r.open(permission("db"))
		draft := permission("db")
		draft.To = ask.Recipient{Chat: fake.Bo.Number, Owner: true}
		toBo := r.open(draft)
		for _, target := range []ask.Request{q, toBo} {
			r.receive(r.from(fake.Bo).Text("yes"), r.from(fake.Bo).Text("yes "+target.Code), r.from(fake.Bo).Reacting("👍", fake.Robin, target.Sent),
				r.from(fake.Eve).Text("no").Quoting(fake.Robin, target.Sent, target.Shown), r.quote(target, "yes").In(fake.TrailCrew))
		}
		equal(t, len(r.expect(q, request.Pending).Comments), 0)
		equal(t, len(r.expect(toBo, request.Pending).Comments), 2)
		_, err := r.Cancel(t.Context(), toBo.ID)
		r.must(err)
		r.expectNotices()
	})
}

func TestWhichDevicesApprove(t *testing.T) {
	r := linked(t, func(r *rig) {
		r.options.ApproveDevices, r.options.WigwagDevices = []int{2, 3}, func(string) []int { return []int{3} }
	})
	q := r.open(permission("db"))
	r.receive(r.tap(q, "👍").Device(3), r.text("/away").Device(3))
	// Another signal-cli's notifySelf, and another wigwag's request, are no replies.
	r.receive(r.from(fake.Robin).Text("yes "+q.Code), r.text("PERMISSION [x] · "+q.Code), r.text("wigwag ▸ no "+q.Code))
	r.expectNotices()
	equal(t, len(r.expect(q, request.Pending).Comments), 0)
	r.receive(r.tap(q, "👍").Device(2))
	r.expect(q, request.Approved)
}

func TestTakingAnApprovalBack(t *testing.T) {
	bothSetUps(t, func(t *testing.T, r *rig) {
		for _, tt := range []struct {
			name   string
			tapped bool
			undo   func(q ask.Request, yes int64) fake.Message
			status request.Status
		}{
			{"removed", true, func(q ask.Request, _ int64) fake.Message { return r.untap(q) }, request.Pending},
			{"replaced", true, func(q ask.Request, _ int64) fake.Message { return r.tap(q, "🤔") }, request.Pending},
			{"no", true, func(q ask.Request, _ int64) fake.Message { return r.quote(q, "no wait") }, request.Declined},
			{"edited", false, func(q ask.Request, yes int64) fake.Message { return r.quote(q, "yes, tomorrow").Editing(yes) }, request.Pending},
			{"deleted", false, func(_ ask.Request, yes int64) fake.Message { return r.phone().Deleting(yes) }, request.Pending},
		} {
			for _, order := range []string{"in order", "overtaking", "after a read"} {
				t.Log(tt.name, order)
				q := r.open(permission("db"))
				yes := r.quote(q, "yes")
				if tt.tapped {
					yes = r.tap(q, "👍")
				}
				undo := tt.undo(q, yes.Timestamp())
				switch order {
				case "in order":
					r.receive(yes, undo, yes)
					r.expect(q, tt.status)
				case "overtaking":
					r.receive(undo, yes)
					r.expect(q, tt.status)
				default:
					r.receive(yes)
					r.expect(q, request.Approved)
					r.runDue()
					r.checked = len(r.out)
					r.receive(undo)
					r.expectNotices("Too late")
					r.expect(q, request.Approved)
				}
			}
		}
	})
}

func TestABareNoRevokesTheOneUnreadApproval(t *testing.T) {
	r := linked(t)
	q := r.open(permission("db"))
	r.receive(r.tap(q, "👍"), r.text("no"))
	r.expect(q, request.Declined)

	q = r.open(permission("db"))
	r.receive(r.tap(q, "👍"))
	r.visibleReplies(ask.ReplyQuery{}) // which reads it
	r.receive(r.quote(q, "no"))
	r.expect(q, request.Approved)
}

func TestAway(t *testing.T) {
	bothSetUps(t, func(t *testing.T, r *rig) {
		away := func() bool {
			a, err := r.Away(t.Context())
			r.must(err)
			return a.On
		}
		r.receive(r.text("/away").Device(2), r.from(fake.Bo).Text("/away"))
		equal(t, away(), false)
		r.expectNotices("on your phone")
		back, gone := r.text("/back"), r.text(" /Away ")
		r.receive(gone, back)
		equal(t, away(), true)
		r.receive(r.text("/back"), gone)
		equal(t, away(), false)
		equal(t, r.visibleReplies(ask.ReplyQuery{}), "")
	})
}

func TestABareNoThatTakesNoApprovalBackSaysSo(t *testing.T) {
	bothSetUps(t, func(t *testing.T, r *rig) {
		approved, other := r.open(permission("a")), r.open(permission("b"))
		r.receive(r.tap(approved, "👍"), r.text("no"))
		r.expectNotices("is approved", other.Code+" [b] is declined. To take an approval back, reply no to the request itself. Still approved:\n• Permission "+approved.Code)

		r.open(permission("b"))
		r.open(permission("c"))
		r.receive(r.text("no"), r.text("no"))
		r.expectNotices("Still approved", "Still approved")
		r.receive(r.quote(approved, "no"))
		r.expect(approved, request.Declined)
	})
}
