package reader

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// multipart takes each part with its header.
func multipart(kind string, parts ...string) string {
	boundary := "\r\n--" + kind
	return "Content-Type: multipart/" + kind + "; boundary=" + kind + "\r\n" + boundary + "\r\n" + strings.Join(parts, boundary+"\r\n") + boundary + "--\r\n"
}

func plainPart(text string) string  { return "Content-Type: text/plain; charset=utf-8\r\n\r\n" + text }
func htmlPart(source string) string { return "Content-Type: text/html; charset=utf-8\r\n\r\n" + source }

func attached(name, content string) string {
	return "Content-Type: application/octet-stream\r\nContent-Disposition: attachment; filename=" + name + "\r\n\r\n" + content
}

// inlinePicture has its id as its name and content.
func inlinePicture(id string) string {
	return fmt.Sprintf("Content-Type: image/png; name=%[1]q\r\nContent-Disposition: inline\r\nContent-ID: <%[1]s@x>\r\n\r\n%[1]s", id)
}

const (
	gmailQuote     = `<div class="gmail_quote"><div>On Tue, 3 Mar 2026 at 10:00, wigwag &lt;hub@example.org&gt; wrote:<br></div><blockquote>Look <img src="cid:old@x"></blockquote></div>`
	outlookQuote   = `<hr><div>From: wigwag<br>Sent: 3 March 2026 10:00<br>Subject: Release</div><div>Look <img src="cid:old@x"></div>`
	outlookHistory = "From: wigwag\nSent: 3 March 2026 10:00\nSubject: Release\nLook"
	forwarded      = "From: a@example.net\r\nContent-Type: multipart/mixed; boundary=in\r\n\r\n--in\r\n\r\nInner\r\n--in--"
)

// A file is written "name=content", or "name!" if it is damaged.
var mailsWithFiles = []struct {
	name, raw, text string
	files           []string
}{
	{"the only part", attached("a.bin", "x"), "", []string{"a.bin=x"}},
	{"nameless", multipart("mixed", plainPart("hi"), "Content-Type: image/png\r\n\r\nx"), "hi", []string{"=x"}},
	{"base64 text keeps its charset and line ends", multipart("mixed", plainPart("hi"),
		"Content-Type: text/csv; charset=iso-8859-1; name=a.csv\r\nContent-Transfer-Encoding: BASE64\r\n\r\nY2Fm\r\n6Qo="), "hi", []string{"a.csv=caf\xe9\n"}},
	{"quoted-printable in an unknown charset", multipart("mixed",
		"Content-Type: text/plain; charset=x-own\r\nContent-Disposition: attachment\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n=FF=\r\n=00=20\r\n> b=0A"),
		"", []string{"=\xff\x00 \r\n> b\n"}},
	{"text attached inline", multipart("mixed", plainPart("hi"), "Content-Disposition: inline; filename=a.patch\r\n\r\n-- \r\nx"), "hi", []string{"a.patch=-- \r\nx"}},
	{"a forwarded mail", multipart("mixed", plainPart("FYI"), "Content-Type: message/rfc822\r\n\r\n"+forwarded), "FYI", []string{"=" + forwarded}},
	{"damaged", multipart("mixed", "Content-Transfer-Encoding: base64\r\n"+attached("a", "!!!!"), "Content-Transfer-Encoding: x-own\r\n"+attached("b", "x"), attached("c", "x"), plainPart("hi")),
		"hi", []string{"a!", "b!", "c=x"}},
	{"Apple Mail's files among its HTML", multipart("alternative", plainPart("One\ufffc two"), multipart("mixed", htmlPart("One"), attached("a.pdf", "x"), htmlPart("two"))),
		"One two", []string{"a.pdf=x"}},
	{"signed", multipart("signed", multipart("mixed", plainPart("hi"), "Content-Type: application/pgp-signature; name=v1.tgz.asc\r\n\r\nx"),
		"Content-Type: application/pgp-signature; name=Signatur.asc\r\n\r\nsig"), "hi", []string{"v1.tgz.asc=x"}},
	{"signed, and rewrapped on the way", multipart("mixed", plainPart("hi"), "Content-Type: application/pkcs7-signature; name=smime.p7s\r\n\r\nsig"), "hi", nil},
	{"Gmail's new and quoted pictures", multipart("related",
		multipart("alternative", plainPart("[image: new]\n\nOn Tue, 3 Mar 2026 at 10:00, wigwag <hub@example.org> wrote:\n> Look [image: old]"), htmlPart(`<img src="CID:new%40x">`+gmailQuote)),
		inlinePicture("new"), inlinePicture("old"), inlinePicture("unplaced")), "", []string{"new=new", "unplaced=unplaced"}},
	{"a quoted picture that is shown again", multipart("related", htmlPart(`This: <img src="cid:old@x">`+gmailQuote), inlinePicture("old")), "This:", []string{"old=old"}},
	{"only a quoted picture", multipart("related", htmlPart("Yes"+gmailQuote), inlinePicture("old")), "Yes", nil},
	{"a picture below a signature", multipart("related", htmlPart(`Yes<br>-- <br>Bot<br><img src="cid:new@x">`), inlinePicture("new")), "Yes", []string{"new=new"}},
	{"Outlook's picture with words", multipart("related", htmlPart(`Here <img src="cid:new@x">`+outlookQuote), inlinePicture("new"), inlinePicture("old")), "Here", []string{"new=new"}},
	{"Outlook's picture alone", multipart("related", htmlPart(`<img src="cid:new@x">`+outlookQuote), inlinePicture("new"), inlinePicture("old")),
		outlookHistory, []string{"new=new"}},
	{"Outlook's answers in the history, beside a file", multipart("mixed", htmlPart(outlookQuote+"<div>Not on Friday</div>"), attached("a", "x")),
		outlookHistory + " \nNot on Friday", []string{"a=x"}},
	{"words that look like a signature, beside a file", multipart("mixed", plainPart("-- \nDo not deploy"), attached("a", "x")), "-- \nDo not deploy", []string{"a=x"}},
	{"Outlook's history that may hold answers", multipart("related", htmlPart(outlookQuote), inlinePicture("old")),
		outlookHistory, []string{"old=old"}},
	{"a photo from a phone", multipart("mixed", inlinePicture("new"), plainPart("\n\nSent from my iPhone")), "Sent from my iPhone", []string{"new=new"}},
	{"pictures in their addresses", htmlPart(`Chart <img src="data:image/png;base64,eA=="><img src="data:image/svg+xml,%3Csvg/>"><img src="https://example.net/a.png">` +
		strings.Replace(gmailQuote, "cid:old@x", "data:image/png;base64,eQ==", 1)), "Chart", []string{"=x", "=<svg/>"}},
}

func describe(files []File) (described []string) {
	for _, file := range files {
		if file.Damaged {
			described = append(described, file.Name+"!")
		} else {
			described = append(described, file.Name+"="+string(file.Content))
		}
	}
	return described
}

func TestFiles(t *testing.T) {
	for _, tt := range mailsWithFiles {
		m := mustRead(t, "Subject: Re: Release\r\n"+tt.raw)
		if got := describe(m.Files); m.Text != tt.text || !slices.Equal(got, tt.files) {
			t.Errorf("%s: got %q and %q, want %q and %q", tt.name, m.Text, got, tt.text, tt.files)
		}
	}
}

func TestFileNames(t *testing.T) {
	for parameters, want := range map[string]string{
		`filename="a \"b\"; c.csv"`:                                             `a "b"; c.csv`,
		`filename="Größe.csv"`:                                                  "Größe.csv",
		`filename*=UTF-8''Gr%C3%B6%C3%9Fe.csv`:                                  "Größe.csv",
		`filename="Grosse.csv"; filename*=iso-8859-1'de'Gr%F6%DFe.csv`:          "Größe.csv",
		`filename*="utf-8''Gr%C3%B6%C3%9Fe.csv"`:                                "Größe.csv",
		`filename*=''a%20b.csv`:                                                 "a b.csv",
		"filename*0*=utf-8''Gr%C3;\r\n filename*1*=%B6%C3%9Fe; filename*2=.csv": "Größe.csv",
		"filename*0*=ISO-2022-JP''%1B%24%42%49; filename*1*=%3D%1B%28%42.csv":   "表.csv",
		"filename=\"=?UTF-8?B?R3LDtg==?=\r\n =?iso-8859-1?Q?=DFe.csv?=\"":       "Größe.csv",
		`filename==?utf-8?Q?Gr=C3=B6=C3=9Fe.csv?=`:                              "Größe.csv",
		`filename= my report (1).csv; size=3`:                                   "my report (1).csv",
		`filename*=utf-8''a%0D%0A%00b%FF.csv`:                                   "a b\ufffd.csv",
		`size=3`:                                                                "",
	} {
		m := mustRead(t, "Content-Type: text/csv\r\nContent-Disposition: attachment;\r\n "+parameters+"\r\n\r\nx")
		if got := m.Files[0].Name; got != want {
			t.Errorf("%s: got %q, want %q", parameters, got, want)
		}
	}
}

func TestAMailOverTheLimitIsReadUpToIt(t *testing.T) {
	huge := attached("huge", strings.Repeat("x", MaxBytes))
	m := mustRead(t, multipart("mixed", plainPart("hi"), attached("a", "x"), huge, attached("unseen", "x")))
	if got := describe(m.Files); !m.CutShort || m.Text != "hi" || !slices.Equal(got, []string{"a=x", "huge!"}) {
		t.Errorf("got %q and %.20q", m.Text, got)
	}
	if m := mustRead(t, huge); !m.CutShort || !m.Files[0].Damaged {
		t.Error("a mail's only part passed for whole")
	}
}
