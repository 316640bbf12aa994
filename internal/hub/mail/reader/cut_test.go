package reader

import (
	"strings"
	"testing"
)

const attribution = "On Tue, Mar 3, 2026 at 10:00 AM wigwag <hub@example.org> wrote:"

func TestAttributions(t *testing.T) {
	for _, line := range []string{
		attribution,
		"On 3/3/26 10:00, wigwag wrote:",
		"wigwag <hub@example.org> writes:",
		"On Tue, Mar 3, 2026 at 10:00 AM Ana (through wigwag)\n<hub+a2026b@example.org> wrote:",
		"On Tue, Mar 3, 2026 at 10:00 AM Ana in Release planning (through wigwag) <\nhub+k7q2x3m9vd4hzp8w5rt6ybk7q2x3m9vd4hzp8w5rt6yb@mail.example.org>\nwrote:",
		"On Tue, Mar 3, 2026 at 10:00 AM wigwag <\nhub+k7q2x3m9vd4hzp8w5rt6yb@example.org> wrote:",
		"Am Di., 3. März 2026 um 10:00 Uhr schrieb wigwag <\nhub+k7q2x3m9vd4hzp8w5rt6yb@example.org>:",
		"Le mar. 3 mars 2026 à 10:00, wigwag <hub+k7q2x3m9vd4h@example.org> a\nécrit\u00a0:",
		"El mar, 3 mar 2026 a las 10:00, wigwag (<hub@example.org>) escribió:",
		"Op di 3 mrt 2026 om 10:00 schreef wigwag <hub@example.org>:",
		"вт, 3 мар. 2026\u202fг. в 10:00, wigwag <hub@example.org>:",
		"wigwag <hub@example.org> 于2026年3月3日周二 10:00写道：",
		"2026년 3월 3일 (화) 오전 10:00, wigwag <hub@example.org>님이 작성:",
	} {
		for _, text := range []string{
			"Done\n\n" + line + "\n\n> old",
			"Done\n" + line + "\n> old",
			line + "\n> old\n\nDone",
			"Done\n\n> " + strings.ReplaceAll(line, "\n", "\n> ") + "\n>\n> old",
		} {
			if got := newText(text, "Re: Release"); got != "Done" {
				t.Errorf("%q: got %q", text, got)
			}
		}
	}
}

func TestUnsureTextIsKept(t *testing.T) {
	const block = "From: wigwag\nSent: 3 March 2026\nSubject: Release\n\nIs it out? Yes."
	for _, text := range []string{
		"The compiler wrote:\n> undefined: x",
		"At 10:32 the server wrote:\n> out of memory",
		"The log of 2026-03-03 10:00 has:\n> out of memory",
		"The job of 2026-03-03 10:00 wrote:\n> out of memory",
		"From Bo <bo@example.com> on 2026-03-03 at 10:00:\n> call me",
		"> Is it out?\n\nYes.",
		">>> 1 + 1\n2",
		attribution + "\nbut quoted nothing",
		"```\n" + attribution + "\n> old\n-- \nx\n```",
		"I found this:\n\nFrom: bank@example.com\nDate: 3 March 2026\nSubject: Invoice\n\nPay now.",
		"From: Berlin\nTo: Paris\nDate: 3 March 2026",
		"See this.\n\n---------- Forwarded message ---------\n" + block,
		block,
		"a\n--\nb\n---\nc",
		"Sent from my iPhone",
		"    indented\n\n\nand spaced",
	} {
		if got := newText(text, "Re: Release"); got != text {
			t.Errorf("got %q, want %q", got, text)
		}
	}
	if got := newText("FYI\n\n"+block, "FW: Release"); got != "FYI\n\n"+block {
		t.Errorf("forward: got %q", got)
	}
}

func TestCutsStopAtTheSendersText(t *testing.T) {
	const history = "\n" + attribution + "\n> old\n"
	long := strings.Repeat("\nline", maxSignatureLines+1)
	const dated = "We shipped it on 2026-03-03 and told all of the people who had asked"
	for text, want := range map[string]string{
		"It said:\n> no\n" + history:                       "It said:\n> no",
		history + "```\n> prompt\n```":                     "```\n> prompt\n```",
		"```\nunclosed" + history:                          "```\nunclosed",
		"a\n-- \nScout" + history + "b":                    "a\n\nb",
		"a\n-- " + long:                                    "a\n-- " + long,
		dated + history:                                    dated,
		dated + "\nwigwag <hub@example.org> wrote:\n> old": dated,
		history: "",
	} {
		if got := newText(text, "Re: Release"); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
