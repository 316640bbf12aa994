package reader

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func file(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func samples(t testing.TB, glob string) []string {
	t.Helper()
	names, _ := filepath.Glob(filepath.Join("testdata", glob))
	if len(names) == 0 {
		t.Fatal("no samples")
	}
	for i, name := range names {
		names[i] = filepath.Base(name)
	}
	return names
}

func mustRead(t *testing.T, raw string) Mail {
	t.Helper()
	m, err := Read([]byte(raw), Earlier{})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestClientsRepliesGiveTheNewText(t *testing.T) {
	for _, name := range samples(t, "*.txt") {
		name = strings.TrimSuffix(name, ".txt")
		t.Run(name, func(t *testing.T) {
			want := strings.TrimSuffix(string(file(t, name+".txt")), "\n")
			raw := string(file(t, name+".eml"))
			for _, raw := range []string{raw, strings.ReplaceAll(raw, "\r\n", "\n")} {
				m := mustRead(t, raw)
				if m.Text != want {
					t.Errorf("got %q, want %q", m.Text, want)
				}
				if (len(m.Files) > 0) != (name == "apple_picture" || name == "bounce_forwarded") {
					t.Errorf("it has %d files", len(m.Files))
				}
			}
		})
	}
}

func TestHeader(t *testing.T) {
	got := mustRead(t, "Delivered-To: Hub+Tok@Example.org\n"+
		"From: =?windows-1252?Q?Ren=E9?= <Rene@Example.NET>\n"+
		"To: \"a@b.example, c\" <hub+tok@example.org>, x@example.org\n"+
		"Cc: broken <, y@example.org\n"+
		"Subject: =?utf-8?Q?caf=C3=A9=0Abar?=\n"+
		"Message-ID: Bare@example.net\n"+
		"In-Reply-To: <c@x> (a comment)\nReferences: <a@x>,<b@x>\n <c@x>\n\nhi")
	want := Mail{
		Recipients: []string{"hub+tok@example.org", "x@example.org", "y@example.org"},
		From:       "rene@example.net", MessageID: "Bare@example.net",
		References: []string{"c@x", "b@x", "a@x"}, Subject: "café bar", Text: "hi",
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestFromIsTheOneAuthorOrEmpty(t *testing.T) {
	for header, want := range map[string]string{
		`From: "a@example.net" <b@example.net>`:    "b@example.net",
		"From: a@example.net, b@example.net":       "",
		"From: a@example.net\nFrom: b@example.net": "",
		"From: a@example.net <b@example.net":       "",
		"Sender: a@example.net":                    "",
		"From: a\u0085@example.net":                "",
	} {
		if got := mustRead(t, header+"\n\nhi").From; got != want {
			t.Errorf("%q: got %q, want %q", header, got, want)
		}
	}
}

func TestBounces(t *testing.T) {
	for name, want := range map[string]*Bounce{
		"failed":    {"m2@example.org", "550 5.1.1 No such user here", true},
		"delayed":   {"m2@example.org", "4.4.1", false},
		"exim":      {"m2@example.org", "550 Unrouteable address", true},
		"qmail":     {"m2@example.org", "No mailbox by that name. (#5.1.1)", true},
		"delivered": nil,
	} {
		raw := string(file(t, "bounce_"+name+".eml"))
		cutShort, _, _ := strings.Cut(raw, "--report-0001--")
		for _, raw := range []string{raw, cutShort} {
			if m := mustRead(t, raw); !reflect.DeepEqual(m.Bounce, want) || !m.Automatic || m.Text != "" {
				t.Errorf("%s: got %+v in %+v, want %+v", name, m.Bounce, m, want)
			}
		}
	}
}

func TestAutomaticReplies(t *testing.T) {
	for header, want := range map[string]bool{
		"Auto-Submitted: Auto-Replied (vacation)": true,
		"Auto-Submitted: auto-generated":          true,
		"X-Autoreply: yes":                        true,
		"Precedence: bulk":                        true,
		"Return-Path: <>":                         true,
		"Subject: Automatic reply: Release":       true,
		"Content-Type: multipart/report; report-type=disposition-notification; boundary=b": true,
		"Auto-Submitted: No":                 false,
		"X-Auto-Response-Suppress: All":      false,
		"Subject: Out of office plans":       false,
		"Subject: Re: Automatic reply: Plan": false,
		"From: postmaster@example.net":       false,
	} {
		m := mustRead(t, header+"\n\nhi")
		if m.Automatic != want || (m.Text == "") != want || m.Bounce != nil {
			t.Errorf("%q: got %+v", header, m)
		}
	}
}

func TestBodies(t *testing.T) {
	const html = "Content-Type: text/html\n\n"
	for raw, want := range map[string]string{
		"Content-Type: TEXT/Plain; charset=ISO-8859-1\n\n\x93caf\xe9\x94":                                                "“café”",
		"Content-Type: text/plain; charset=gb2312\n\n\xc4\xe3\xba\xc3":                                                   "你好",
		"Content-Type: text/plain; charset=koi8-r\n\n\xc4\xc1":                                                           "да",
		"Content-Type: text/plain; charset=utf-8\n\ncafé\x00\x1b \xff":                                                   "café \ufffd",
		"Content-Type: text/plain; format=Flowed\n\na \nb \n-- \nScout":                                                  "a b",
		"Content-Type: multipart/alternative; boundary=b\n\n--b\n\n \n--b\nContent-Type: text/html\n\n<b>hi</b>\n--b--":  "hi",
		"Content-Type: multipart/mixed; boundary=b\n\n--b\n\nhi\n--b\nContent-Disposition: attachment\n\nthe log\n--b--": "hi",
		html + "<title>t</title><script>x()</script><p>a &lt;b&gt;&#27;<p>c":                                             "a <b>\n\nc",
		html + "<pre>if x {\n\ty()\n}</pre>":                                                                             "if x {\n\ty()\n}",
		html + "<ul><li>a<ol start=3><li>b</ol><li><p>c</p></ul>":                                                        "- a\n   3. b\n\n- c",
		html + "<table><tr><td>a</td> <td>b<tr><td>c<td>d</table>":                                                       "a | b\nc | d",
		html + `<a href="https://example.net/">example.net</a> <img alt="👍">`:                                            "example.net 👍",
		html + "It said:<blockquote>no</blockquote>":                                                                     "It said:\n> no",
	} {
		if got := mustRead(t, raw).Text; got != want {
			t.Errorf("%q: got %q, want %q", raw, got, want)
		}
	}
}

func nested(depth int) string {
	raw := "\nhi"
	for i := range depth {
		raw = fmt.Sprintf("Content-Type: multipart/mixed; boundary=b%[1]d.\n\n--b%[1]d.\n%[2]s\n--b%[1]d.--", i, raw)
	}
	return raw
}

func withParts(n int) string {
	return "Content-Type: multipart/mixed; boundary=b\n\n" + strings.Repeat("--b\n\nhi\n", n-1) + "--b--"
}

func TestRefusalsNameTheRecipientButQuoteNothing(t *testing.T) {
	for name, tt := range map[string]struct {
		raw  string
		want error
	}{
		"deepest":          {nested(MaxDepth), nil},
		"too deep":         {nested(MaxDepth + 1), ErrTooLarge},
		"most parts":       {withParts(MaxParts), nil},
		"too many parts":   {withParts(MaxParts + 1), ErrTooLarge},
		"longest text":     {"\n" + strings.Repeat("a", MaxTextBytes), nil},
		"too long a text":  {"\n" + strings.Repeat("a", MaxTextBytes+1), ErrTooLarge},
		"too much HTML":    {"Content-Type: text/html\n\n" + strings.Repeat(" ", MaxMarkupBytes+1), ErrTooLarge},
		"long part header": {"Content-Type: multipart/mixed; boundary=b\n\n--b\n" + strings.Repeat("X: secret\n", MaxHeaderBytes/8) + "\nhi\n--b--", ErrMalformed},
		"many pictures":    {"Content-Type: text/html\n\n" + strings.Repeat(`<img src="data:,x">`, MaxPictures+1), ErrTooLarge},
		"bad base64":       {"Content-Transfer-Encoding: base64\n\n!secret!", ErrMalformed},
		"unknown encoding": {"Content-Transfer-Encoding: secret\n\nhi", ErrMalformed},
		"unknown charset":  {"Content-Type: text/plain; charset=secret\n\nhi", ErrMalformed},
		"cut short":        {"Content-Type: multipart/mixed; boundary=b\n\n--b\n\nsecret", ErrMalformed},
		"no parts":         {"Content-Type: multipart/mixed; boundary=b\n\nsecret", ErrMalformed},
	} {
		m, err := Read([]byte("To: hub@example.org\n"+tt.raw), Earlier{})
		if !errors.Is(err, tt.want) || len(m.Recipients) != 1 || (m.Text == "") != (err != nil) {
			t.Errorf("%s: got %v, %d bytes for %v; want %v", name, err, len(m.Text), m.Recipients, tt.want)
		}
		if err != nil && strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: %v", name, err)
		}
	}
	for raw, want := range map[string]error{
		"X: " + strings.Repeat("a", MaxHeaderBytes) + "\n\nhi": ErrTooLarge,
		"a secret, not a header\n\nhi":                         ErrMalformed,
	} {
		if _, err := Read([]byte(raw), Earlier{}); !errors.Is(err, want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, name := range samples(f, "*.eml") {
		f.Add(file(f, name))
	}
	for _, tt := range mailsWithFiles {
		f.Add([]byte(tt.raw))
	}
	isControl := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }
	f.Fuzz(func(t *testing.T, raw []byte) {
		m, err := Read(raw, Earlier{})
		if err != nil && !errors.Is(err, ErrTooLarge) && !errors.Is(err, ErrMalformed) {
			t.Errorf("error of no kind: %v", err)
		}
		if (err != nil || m.Automatic) && (m.Text != "" || m.Files != nil) {
			t.Errorf("text or files from a mail that must not be posted: %+v", m)
		}
		texts := append([]string{m.Text, m.Subject, m.MessageID, m.From}, m.References...)
		texts = append(texts, m.Recipients...)
		for _, file := range m.Files {
			texts = append(texts, file.Name)
		}
		if b := m.Bounce; b != nil {
			if !m.Automatic || b.Reason == "" || utf8.RuneCountInString(b.Reason) > maxReasonRunes {
				t.Errorf("bad bounce: %+v", b)
			}
			texts = append(texts, b.Reason, b.MessageID)
		}
		for _, text := range texts {
			if !utf8.ValidString(text) || strings.ContainsFunc(text, isControl) {
				t.Errorf("not fit to store: %q", text)
			}
		}
	})
}

// BenchmarkRead shows growth: each shape's MB/s should be alike at both sizes.
func BenchmarkRead(b *testing.B) {
	const plain, html = "Subject: s\n\n", "Content-Type: text/html\n\n"
	for _, shape := range []struct{ name, header, unit string }{
		{"blank", plain, "\n"},
		{"quotes", plain, "On 2026 <a@b> x:\n> q\n"},
		{"headers", plain, "From: a\nSent: 2026\n"},
		{"fences", plain, "```a\n"},
		{"flowed", "Content-Type: text/plain; format=flowed\n\n", "a \n"},
		{"nesting", html, "<blockquote><ul><li><a href=http://x>y"},
	} {
		for _, size := range []int{MaxTextBytes / 16, MaxTextBytes - 1} {
			raw := append([]byte(shape.header), bytes.Repeat([]byte(shape.unit), size/len(shape.unit))...)
			b.Run(fmt.Sprint(shape.name, "/", size), func(b *testing.B) {
				b.SetBytes(int64(len(raw)))
				for b.Loop() {
					if _, err := Read(raw, Earlier{}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
