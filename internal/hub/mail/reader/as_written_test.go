package reader

import (
	"errors"
	"fmt"
	"html"
	"strings"
	"testing"
)

func TestFromWithAnUnrulyName(t *testing.T) {
	for _, from := range []string{
		"Scout [bot] <a@example.net>", "Doe, J. <A@example.net>", "Scout: v2.1; beta <a@example.net>", "Scout :) <a@example.net>",
		"Scout (v2) [bot] <a@example.net> (work)", "Scout @ Acme, Inc. <a@example.net>", "scout@build-01 <a@example.net>",
		"a@example.net <a@example.net>", "Scout <v2> <a@example.net>", "Ren\xe9 <a@example.net>", "a@example.net (Ren\xe9)",
		"=?x-none?Q?Ren=E9?= <a@example.net>", "=?utf-8?B?!!?= [bot]<a@example.net>", "=?utf-8?Q?cut <a@example.net>",
		"'a@example.net' <a@example.net>", "Scout @ acme.io <a@example.net>", "Scout [bot] < a@example.net >", "Cron Daemon <a@example.net>;",
	} {
		if got := mustRead(t, "From: "+from+"\n\nhi").From; got != "a@example.net" {
			t.Errorf("%q: got %q", from, got)
		}
	}
	for _, from := range []string{
		"[x] <b@example.net>, [y] <a@example.net>", "[x] <a@example.net>, b@example.net", "b@example.net, [y] <a@example.net>",
		"b@example.net <a@example.net>", "a@example.net <b@example.net>", "root@localhost, [y] <a@example.net>", "<b@host> <a@example.net>",
		`"b" @ example.net, [y] <a@example.net>`, "b@[192.0.2.1] <a@example.net>", "[x] <a@example.net> <b@example.net>",
		`"Scout <a@example.net>`, "Scout (<a@example.net>", `"Scout <a@example.net>"`, "Scout (a@example.net)", "[x] a@example.net",
		"[x] (<a@example.net>) <b@example.net>", "=?utf-8?Q?<a@example.net>?=",
		"'b@example.net' <a@example.net>", "b @ example.net; <a@example.net>", "<a@example.net>; b@example.net", "[x] < a@example.net b@example.net >",
	} {
		if got := mustRead(t, "From: "+from+"\n\nhi").From; got != "" {
			t.Errorf("%q: got %q", from, got)
		}
	}
	for _, from := range []string{"[x] <b@example.net> (a@example.net)", "b@example.net (Scout <a@example.net>)", `"<a@example.net>" <b@example.net>`} {
		if got := mustRead(t, "From: "+from+"\n\nhi").From; got != "b@example.net" {
			t.Errorf("%q: got %q", from, got)
		}
	}
}

func withFile(disposition string) string {
	return "Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Disposition: inline; " + disposition + "\n\nx\n--b--"
}

func TestUTF8UnderALabelThatSaysNothing(t *testing.T) {
	long := strings.Repeat("a ", 2000) + "café 你好"
	for _, label := range []string{"unknown-8bit", "UNKNOWN-8BIT", "x-unknown", "us-ascii", "ANSI_X3.4-1968", ""} {
		if got := mustRead(t, `Content-Type: text/plain; charset="`+label+"\"\n\n"+long).Text; got != long {
			t.Errorf("%q: the body is garbled", label)
		}
	}
	for _, written := range []string{"café", "=?unknown-8bit?Q?caf=C3=A9?=", "=?X-UNKNOWN?B?Y2Fmw6k=?="} {
		if got := mustRead(t, "Subject: "+written+"\n\n").Text; got != "café" {
			t.Errorf("%q: the subject is %q", written, got)
		}
	}
	for _, written := range []string{`filename="café"`, `filename="=?unknown-8bit?Q?caf=C3=A9?="`, "filename*=unknown-8bit''caf%C3%A9", "filename*=''caf%C3%A9"} {
		if got := mustRead(t, withFile(written)).Files[0].Name; got != "café" {
			t.Errorf("%q: the name is %q", written, got)
		}
	}
}

func TestAnUnknownCharsetIsNeverGarbled(t *testing.T) {
	for _, raw := range []string{
		"Content-Type: text/plain; charset=unknown-8bit\n\ncaf\xe9", "\n\xc4\xe3\xba\xc3", "Content-Type: text/html\n\ncaf\xe9",
		"Content-Type: text/plain; charset=utf-7\n\ncaf+AOk-", "Content-Type: text/plain; charset=ISO-2022-KR\n\n\x1b$)C\x0e>H3g\x0f",
		"Subject: =?utf-7?Q?caf+AOk-?=\n\n", "Subject: caf\xe9\n\n", "Subject: =?gb2312?B?xOO6?= =?gb2312?B?ww==?=\n\n",
		"Subject: =?utf-8?B?Y2Fmw6k?=\n\n", "Subject: =?utf-8?Q?=C2=93hi?=\n\n", "Content-Type: text/plain; charset=us-ascii\n\ncaf\xe9 au lait",
	} {
		if m, err := Read([]byte(raw), Earlier{}); !errors.Is(err, ErrMalformed) || !strings.Contains(err.Error(), "charset") {
			t.Errorf("%q: got %q, %v", raw, m.Text, err)
		}
	}
	if got := mustRead(t, "Subject: caf\xe9\n\nhi").Text; got != "hi" {
		t.Errorf("below an unreadable subject: got %q", got)
	}
	for _, written := range []string{"filename=\"caf\xe9\"", `filename="=?utf-7?Q?caf+AOk-?="`, "filename*=utf-7''caf+AOk-"} {
		if got := mustRead(t, withFile(written)).Files[0]; !got.NameLost || string(got.Content) != "x" {
			t.Errorf("%q: got %+v", written, got)
		}
	}
}

const (
	preamble = "Your owner, \"Robin\", wrote in your one-on-one chat.\nYour reply is expected. Reply to this email to post there.\n\n"
	asked    = "Is the changelog ready for the release that we planned for Friday afternoon?\nYes or no\n```\nmake <all>\n```\n请确认备份已经完成并且可以恢复\nShip it"
	first    = preamble + "Start on the release.\n"
	second   = preamble + asked + "\n"
	fields   = "Lähettäjä: wigwag <hub@example.org>\nLähetetty: 3. maaliskuuta 2026 10.00\nVastaanottaja: Bot\nAihe: [wigwag] Bot\n\n"
)

var earlier = Earlier{
	HubName: "wigwag", HubAddress: "hub@example.org",
	Sent: []Sent{{"[wigwag] Bot", first}, {"[wigwag] Bot", second}},
}

func wantReply(t *testing.T, raw, want string) {
	t.Helper()
	m, err := Read([]byte(raw), earlier)
	if err != nil || m.Text != want {
		t.Errorf("%q:\ngot %q, %v; want %q", raw, m.Text, err, want)
	}
}

// wrapped breaks every line at width, even inside a word.
func wrapped(text string, width int) string {
	var out strings.Builder
	for line := range strings.SplitSeq(text, "\n") {
		runes := []rune(line)
		for ; len(runes) > width; runes = runes[width:] {
			out.WriteString(string(runes[:width]) + "\n")
		}
		out.WriteString(string(runes) + "\n")
	}
	return out.String()
}

func TestTheHubsOwnMailIsCut(t *testing.T) {
	const header = "Subject: Re: [wigwag] Bot\n"
	for _, introduction := range []string{
		"", attribution + "\n", attribution + "\n\n", "wigwag a écrit :\n", "Vào 10:00 ngày 3/3/2026, wigwag đã viết:\n",
		"في الثلاثاء، كتب wigwag <hub+wgm_x@example.org>\n", "-----Alkuperäinen viesti-----\n" + fields,
		"________\nFrom: wigwag\nSent: 3 March 2026\nSubject: [wigwag] Bot\n\n",
	} {
		for _, quote := range []string{
			second, wrapped(second, 12), wrapped(second, 60), strings.ReplaceAll(second, "\n", " "),
			"> " + strings.ReplaceAll(second, "\n", "\n> "), "| " + strings.ReplaceAll(second, "\n", "\n| "),
		} {
			history := introduction + quote + "\n"
			wantReply(t, header+"\nDone\n\n"+history, "Done")
			wantReply(t, header+"\n"+history+"\nShip it", "Ship it")
			wantReply(t, header+"\n"+history, "")
			wantReply(t, header+"Content-Type: text/html\n\n<p>Done</p>"+strings.ReplaceAll(html.EscapeString(history), "\n", "<br>"), "Done")
			const own = "On Tue, Mar 3, 2026 at 9:00 AM Bot <bot@example.net> wrote:\n> Started.\n> More soon.\n\n"
			wantReply(t, header+"\nDone\n\n"+history+own+introduction+first, "Done")
		}
	}
	wantReply(t, header+"\nDone\n\n"+attribution+"\n"+asked, "Done")
	wantReply(t, "Subject: Fwd: x\n\nDone\n\n"+second, "Done")
}

func TestNoWordOfTheAgentsIsCut(t *testing.T) {
	answeredInside := strings.NewReplacer("afternoon?\n", "afternoon?\nYes\n", "Ship it\n", "Ship it Not before Monday.\n").Replace(second)
	for reply, want := range map[string]string{
		attribution + "\n> " + strings.Replace(asked[:strings.Index(asked, "\n```")], "\n", "\n\n", 1): "Yes or no",
		"Ship it":                   "Ship it",
		asked:                       asked,
		"Ship it\n\n" + second:      "Ship it",
		second + "Yes or no":        "Yes or no",
		second + "\n" + asked:       asked,
		second + "\nIt said:\n> no": "It said:\n> no",
		"I restarted wigwag, as you asked:\n" + second:         "I restarted wigwag, as you asked:",
		"Status: done\nDate: 2026-03-03\n\n" + second:          "Status: done\nDate: 2026-03-03",
		"Hi\n\n" + fields + answeredInside:                     "Hi\n\nYes\n\n> Ship it Not before Monday.",
		"Hi\n\n" + attribution + "\n" + answeredInside + "Bye": "Hi\n\nYes\n\n> Ship it Not before Monday.\n\nBye",
	} {
		wantReply(t, "Subject: Re: [wigwag] Bot\n\n"+reply, want)
	}
}

func TestASubjectStandsInForAnEmptyBody(t *testing.T) {
	for subject, want := range map[string]string{
		"Backup done": "Backup done", "Error: disk full": "Error: disk full", "=?utf-8?B?5a6M5oiQ?=": "完成",
		"Re: [wigwag] Bot - all green": "all green", "All green Re: [wigwag] Bot": "All green",
		"": "", "Re:": "", "(no subject)": "", "[wigwag] Bot": "", "Re: [wigwag] Bot": "", "AW: RE: [EXT] Re[2]: [wigwag] Bot": "",
		"回复：Re: [wigwag] Bot": "", "回复：回复：[wigwag] Bot": "", "Re: [wigwag] Another chat": "> Re: [wigwag] Another chat",
		"FAILED: Re: [wigwag] Bot": "FAILED", "[DONE] Re: [wigwag] Bot": "[DONE]", "[wigwag] backup failed": "[wigwag] backup failed",
		"Your build for [wigwag] failed": "Your build for [wigwag] failed", "[wigwag] Bot2 is down": "[wigwag] Bot2 is down",
		"***SPAM*** Re: [wigwag] Bot": "", "RE: [wigwag] Bot [EXTERNAL]": "", "Odpowiedź: [wigwag] Bot": "", "Re : [wigwag] Bot": "",
		"=?us-ascii?Q?caf=C3=A9?=": "café", "=?ISO-8859-1?Q?=93hi=94_=80?=": "“hi” €",
	} {
		wantReply(t, "Subject: "+subject+"\n\n \n", want)
		wantReply(t, "Subject: "+subject+"\n\nhi", "hi")
	}
	wantReply(t, "Subject: AW: Hello\n\n"+attribution+"\n"+quotedLines(first), "")
	wantReply(t, "Subject: Backup done\n\n-- \nBot\n", "Backup done")
	wantReply(t, "Subject: Backup done\n\nSent from my iPhone\n", "Backup done")
}

// BenchmarkReadReply shows growth: each shape's MB/s should be alike at both sizes.
func BenchmarkReadReply(b *testing.B) {
	known := earlier
	for range 48 {
		known.Sent = append(known.Sent, Sent{Body: preamble + strings.Repeat("a\n", 10_000)})
	}
	for name, unit := range map[string]string{"copies": second, "short": "a\n", "near": strings.Repeat("a", 30) + "b\n", "colons": "wigwag " + strings.Repeat("ab ", 20) + ":\n", "marks": attribution + "\nx\n"} {
		for _, size := range []int{MaxTextBytes / 4, MaxTextBytes - 1000} {
			raw := []byte("\n" + preamble + strings.Repeat(unit, size/len(unit)))
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				b.SetBytes(int64(len(raw)))
				for b.Loop() {
					if _, err := Read(raw, known); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
