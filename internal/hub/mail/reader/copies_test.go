package reader

import (
	"strings"
	"testing"
)

const (
	wroteLine    = attribution + "\n"
	outlookBlock = "________\nFrom: wigwag <hub@example.org>\nSent: 3 March 2026\nTo: Bot\nSubject: [wigwag] Bot\n\n"
)

func quotedLines(text string) string {
	return "> " + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n> ") + "\n"
}

// wantText checks the text of a reply to the hub's mail with this body.
func wantText(t *testing.T, sent, reply, want string) {
	t.Helper()
	known := Earlier{HubName: "wigwag", HubAddress: "hub@example.org", Sent: []Sent{{"[wigwag] Bot", sent}}}
	m, err := Read([]byte("Subject: RE: [wigwag] Bot\n\n"+reply), known)
	if err != nil || m.Text != want {
		t.Errorf("%q:\ngot %q, %v; want %q", reply, m.Text, err, want)
	}
}

func TestACopyThatAGatewayChanged(t *testing.T) {
	const link = "https://example.com/a?b=1"
	const sent = preamble + "Look at " + link + ".\nShip it 🚀 when the build is green\nThen tell me.\nThanks\n"
	changed := func(old, with string) string { return strings.ReplaceAll(sent, old, with) }
	for _, quote := range []string{
		changed(link, "https://safe.example/?url=x%3A&data=05"), changed(link, link+" (https://safe.example/?u=1)"),
		changed(link, link+"<https://safe.example/?u=1>"), changed(`"`, "&quot;"),
		": " + changed("\n", "\n: "), "W> " + changed("\n", "\nW> "), changed("\n", "\n\n"),
		sent[strings.Index(sent, "Your reply"):],
	} {
		for _, introduction := range []string{"", wroteLine, outlookBlock, fields} {
			wantText(t, sent, "See below\n\n"+introduction+quote, "See below")
		}
	}
	for _, quote := range []string{changed("🚀", "??"), sent + "\nThis email is confidential.\n", "CAUTION: external.\n\n" + sent, "[EXTERNAL] " + sent} {
		wantText(t, sent, "Done\n\n"+outlookBlock+quote, "Done")
		wantText(t, sent, "Done\n\n"+wroteLine+quotedLines(quote), "Done")
	}
	wantText(t, sent, "Done\n\n"+wroteLine+changed("🚀", "??"), "Done\n\n> Ship it ?? when the build is green")
	wantText(t, sent, "Done\n\n"+wroteLine+changed("Ship it 🚀 when the build is green", "[removed]"), "Done\n\n[removed]")
	wantText(t, sent, "Done\n\n"+wroteLine+"[EXTERNAL] "+sent, "Done\n\n> [EXTERNAL] Your owner, \"Robin\", wrote in your one-on-one chat.")
	wantText(t, sent, "See below\n\n"+outlookBlock+changed("me.\n", "me.\nWill do\n"), "See below\n\nWill do")
}

func TestHeaderBlocksInAnyOrder(t *testing.T) {
	for _, block := range []string{
		"-------- Original Message --------\nSubject: [wigwag] Bot\nDate: 2026-03-03 10:00\nFrom: wigwag <hub@example.org>\nTo: a@example.net\n\n",
		"Date: 2026-03-03 10:00\nFrom: wigwag <hub@example.org>\nSubject: [wigwag] Bot\n\n",
		"---- 回复的原邮件 ----\n| 发件人 | wigwag<hub@example.org> |\n| 日期 | 2026年03月03日 10:00 |\n| 收件人 | a@example.net |\n| 主题 | [wigwag] Bot |\n",
	} {
		wantText(t, first, "Status: done\n"+block+first, "Status: done")
	}
	wantText(t, first, fields+"Answer: yes\n\n"+first, fields+"Answer: yes")
}

func TestASentenceAboutWigwagIsNoAttribution(t *testing.T) {
	const report = "Build: ok\nTests: ok\n"
	for _, sentence := range []string{
		"wigwag is down:", "wigwag nightly run:", "Restarted wigwag at 10:30 because of this:",
		"Restarted wigwag on 03.03.2026 because of this:", "I could not reach hub@example.org, see:",
	} {
		wantText(t, preamble+report, sentence+"\n\n"+preamble+report, sentence)
		wantText(t, preamble+report, sentence+"\n"+report+"Lint: 3 warnings", sentence+"\n"+report+"Lint: 3 warnings")
	}
	wantText(t, first, "---- summary ends ----\n"+wroteLine+first, "---- summary ends ----")
}

func TestWordsAroundACopyAreKept(t *testing.T) {
	const question = preamble + "Which one?\n"
	const sent = question + "staging\nproduction\n"
	const fenced = "You sent this:\n```\n" + sent + "```\nIs it right?"
	for reply, want := range map[string]string{
		wroteLine + question + "\nstaging\n":                        "staging",
		wroteLine + question + "\nstaging\n\nThanks":                "staging\n\nThanks",
		wroteLine + question + "\nproduction\n":                     "production",
		wroteLine + question + "production\n":                       "production",
		wroteLine + question + "staging\n":                          "> staging",
		wroteLine + preamble + "Which one? I cannot say":            "> Which one? I cannot say",
		sent + "https://example.net/log":                            "https://example.net/log",
		sent + "<https://example.net/log>":                          "> <https://example.net/log>",
		quotedLines(sent) + "\nLog:\n\n> FAIL x":                    "Log:\n\n> FAIL x",
		quotedLines(question) + "\nLog:\n\n> FAIL x":                "Log:\n\n> FAIL x",
		wroteLine + quotedLines(sent) + "\nLog:\n\n> FAIL x":        "Log:\n\n> FAIL x",
		wroteLine + quotedLines(question) + "\nBoth\n\n> [removed]": "Both",
		fenced: fenced,
	} {
		wantText(t, sent, reply, want)
	}
}

func TestOnlyThePostedTextMustBeReadable(t *testing.T) {
	const page = "Content-Type: text/html\n\n<meta charset=windows-1252>caf\xe9"
	const alternatives = "Content-Type: multipart/alternative; boundary=b\n\n--b\nContent-Type: text/plain; charset=utf-8\n\ncafé\n--b\n"
	for raw, want := range map[string]string{
		page:                            "café",
		alternatives + page + "\n--b--": "café",
		alternatives + "Content-Type: text/html\n\ncaf\xe9\n--b--":                        "café",
		"Content-Type: text/plain; charset=us-ascii\n\nDone\n\n" + wroteLine + "> a\xa0b": "Done",
		"Content-Type: text/plain; charset=ANSI_X3.4-1968\n\nlog \xe2\x80\nnaïve caf\xc3": "log \ufffd\nnaïve caf\ufffd",
	} {
		wantReply(t, raw, want)
	}
}

func TestAnUnreadableSubjectStillTellsTheKindOfMail(t *testing.T) {
	for _, subject := range []string{"Automatische Antwort: Gr\xfc\xdfe", "=?x-none?Q?Automatische_Antwort:_Gr=FC=DFe?="} {
		if !mustRead(t, "Subject: "+subject+"\n\nIch bin weg").Automatic {
			t.Errorf("%q is not automatic", subject)
		}
	}
	const forwarded = "See\n\n" + wroteLine + "> the content"
	wantReply(t, "Subject: Fwd: Gr\xfc\xdfe\n\n"+forwarded, forwarded)
}
