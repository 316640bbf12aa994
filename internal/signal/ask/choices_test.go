package ask_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

// withChoices has a choice that is worded as a yes, which must not make a yes pick it.
func withChoices(session string) ask.Draft {
	draft := permission(session)
	draft.Choices = []string{"Always allow it", "yes"}
	return draft
}

func withChoicesOnly(session string) ask.Draft {
	draft := withChoices(session)
	draft.MustChoose = true
	return draft
}

func keycap(number int) string { return fmt.Sprint(number, "\ufe0f\u20e3") }

// outcomeOf is how a request stands, as in "approved 2".
func (r *rig) outcomeOf(q ask.Request) string {
	got, err := r.Read(r.t.Context(), q.ID)
	r.must(err)
	return fmt.Sprint(got.Status, " ", got.Option)
}

func TestWhatAQuoteOfARequestWithChoicesMeans(t *testing.T) {
	r := linked(t)
	for want, replies := range map[string][]string{
		"approved 0": {"yes", "👍", "OK."},
		"approved 1": {"1", " 1. ", "#1", "(1)", "１", "١"},
		"approved 2": {"2)", "Choice 2", keycap(2)},
		"declined 0": {"no", "no, 2 is too wide"},
		"pending 0":  {"+1", "(+1)", "-1", "0", "3", "12", "1 2", "1?", "1...", "1.5", "yes 2", "2 yes", "yes, always", "always", "Always allow it", "choice"},
	} {
		for _, reply := range replies {
			q := r.open(withChoices("a"))
			r.receive(r.quote(q, reply))
			if got := r.outcomeOf(q); got != want {
				t.Errorf("after %q it is %s, want %s", reply, got, want)
			}
		}
	}
}

func TestOnlyTheLastPointedPickFromThePhoneCounts(t *testing.T) {
	type messages = []fake.Message
	edited := func(r *rig, q ask.Request, from, to string) messages {
		first := r.quote(q, from)
		return messages{first, r.quote(q, to).Editing(first.Timestamp())}
	}
	for name, tt := range map[string]struct {
		play func(r *rig, q ask.Request) messages
		want string
	}{
		"a keycap":       {func(r *rig, q ask.Request) messages { return messages{r.tap(q, keycap(2))} }, "approved 2"},
		"with the code":  {func(r *rig, q ask.Request) messages { return messages{r.text(q.Code + " 2")} }, "approved 2"},
		"a bare number":  {func(r *rig, _ ask.Request) messages { return messages{r.text("2")} }, "pending 0"},
		"with the tag":   {func(r *rig, _ ask.Request) messages { return messages{r.text("[a] 2")} }, "pending 0"},
		"another device": {func(r *rig, q ask.Request) messages { return messages{r.quote(q, "2").Device(2)} }, "pending 0"},
		"with a file": {func(r *rig, q ask.Request) messages {
			return messages{r.quote(q, "2").Attaching("a", "image/png", nil)}
		}, "pending 0"},
		"a yes, edited":     {func(r *rig, q ask.Request) messages { return edited(r, q, "yes", "2") }, "pending 0"},
		"a pick, edited":    {func(r *rig, q ask.Request) messages { return edited(r, q, "2", "1") }, "pending 0"},
		"edited to a yes":   {func(r *rig, q ask.Request) messages { return edited(r, q, "2", "yes") }, "pending 0"},
		"edited in vain":    {func(r *rig, q ask.Request) messages { return edited(r, q, "2", "2.") }, "approved 2"},
		"narrowed to once":  {func(r *rig, q ask.Request) messages { return messages{r.quote(q, "2"), r.tap(q, "👍")} }, "approved 0"},
		"a thumb, replaced": {func(r *rig, q ask.Request) messages { return messages{r.tap(q, "👍"), r.tap(q, keycap(1))} }, "approved 1"},
		"then a no":         {func(r *rig, q ask.Request) messages { return messages{r.quote(q, "2"), r.quote(q, "no")} }, "declined 0"},
		"a keycap, removed": {func(r *rig, q ask.Request) messages {
			return messages{r.tap(q, keycap(2)), r.phone().Unreacting(keycap(2), fake.Robin, q.Sent)}
		}, "pending 0"},
		"narrowed on another device": {func(r *rig, q ask.Request) messages {
			return messages{r.tap(q, keycap(2)), r.tap(q, "👍").Device(2)}
		}, "pending 0"},
		"a pick that arrives after the yes that followed it": {func(r *rig, q ask.Request) messages {
			picked := r.quote(q, "2")
			return messages{r.quote(q, "yes"), picked}
		}, "pending 0"},
	} {
		t.Run(name, func(t *testing.T) {
			bothSetUps(t, func(t *testing.T, r *rig) {
				q := r.open(withChoices("a"))
				r.receive(tt.play(r, q)...)
				equal(t, r.outcomeOf(q), tt.want)
			})
		})
	}
}

func TestAYesIsNotEnoughWhereAChoiceMustBePicked(t *testing.T) {
	r := linked(t)
	q := r.open(withChoicesOnly("a"))
	r.receive(r.tap(q, "👍"), r.quote(q, "yes"))
	r.expect(q, request.Pending)
	r.expectNotices("pick a choice", "pick a choice")

	r.receive(r.tap(q, keycap(2)))
	r.expectNotices("is approved with choice 2.")
	equal(t, r.outcomeOf(q), "approved 2")
	r.receive(r.quote(q, "1"))
	r.expectNotices("Too late: Permission " + q.Code + " [a] is approved with choice 2")
	equal(t, r.outcomeOf(q), "approved 2")
}

func TestAChoiceCannotPassForAnother(t *testing.T) {
	r := linked(t)
	draft := permission("a")
	draft.Choices = []string{"Always\n2) only once" + strings.Repeat(" ", 80) + "\u202eecno", "Never ask"}
	if shown := r.open(draft).Shown; !strings.Contains(shown, "\nChoice 1: Always 2) only once <U+202E>ecno\nChoice 2: Never ask\n") {
		t.Errorf("it is shown as %q", shown)
	}

	for _, forged := range []string{"Always ⠀⠀⠀⠀ Choice 2: only once", "Always СHOICE ２ : once", "Always ⠀⠀⠀⠀ wigwag ▸ reply 1", "a\nTo approve this once, tap 👍"} {
		inChoice, inAction := withChoices("a"), withChoices("a")
		inChoice.Choices[0], inAction.Subject = forged, forged
		for _, draft := range []ask.Draft{inChoice, inAction} {
			if q, err := r.Open(t.Context(), draft); err == nil {
				t.Errorf("it was sent as %q", q.Shown)
			}
		}
	}
}
