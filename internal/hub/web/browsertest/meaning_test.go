package browsertest

import (
	"cmp"
	"encoding/json"
	"os"
	"strings"
	"testing"
)

// drawn returns the words that the browser lays out in an element.
func (b *browser) drawn(selector, text string) string {
	b.t.Helper()
	b.see(selector, text)
	return strings.Join(strings.Fields(eval[string](b, find+`.innerText`, selector, text)), " ")
}

func TestNumbersAndPathsAreDrawnAsWritten(t *testing.T) {
	const (
		tickets = "12. login\n47. export\n48. mail\n123456789) backups"
		rest    = "\n\n- 5 degrees\n+ added\n\n2*3*4 in pkg/__init__.py, C:\\Users\\me\\_x\\*.txt &amp; **bold**\n\n" +
			"```sh run this only on the second staging machine, as root\nls\n```\n\n- plain\n  - nested\n\n1. [x] done\n2. two\n   - under"
	)
	b, h := start(t)
	scout := h.addAgent("Scout")
	scout.say(scout.chatID, tickets+rest)
	b.signIn(h)
	b.see(".preview", "12. login 47. export 48. mail 123456789) backups - 5 degrees + added 2*3*4")
	b.openChat("Scout")
	b.look("numbers")

	const want = `12. login 47. export 48. mail 123456789) backups - 5 degrees + added 2*3*4 in pkg/__init__.py, C:\Users\me\_x\*.txt &amp; bold ` +
		`sh run this only on the second staging machine, as root Copy ls plain nested 1. ✓done 2. two under`
	if got := b.drawn(".markdown", "login"); got != want {
		t.Errorf("drawn as\n%s, want\n%s", got, want)
	}
	if eval[bool](b, `[...document.querySelectorAll(".marker")].some(e => getComputedStyle(e.parentElement).display === "list-item" ||
		e.getBoundingClientRect().left < e.closest(".bubble").getBoundingClientRect().left)`) {
		t.Error("a number is cut off, or the browser adds its own")
	}

	b.click("#nav-search", "")
	b.fill("[type=search]", "export")
	if got := b.drawn(".hit .preview", "export"); !strings.HasPrefix(got, "12. login 47. export 48. mail 123456789) backups - 5") {
		t.Errorf("the hit reads %q", got)
	}
}

func TestDirectionOverridesAreSpelledOutEverywhere(t *testing.T) {
	const ordinary = "می\u200cخواهم 👩🏽\u200d💻 1\ufe0f\u20e3"
	b, h := start(t)
	scout := h.addAgent("Scout")
	id := approval(scout, "Open \u202egpj.exe "+ordinary)
	scout.say(scout.chatID, "Open \u202e001\u009b "+ordinary)
	b.signIn(h)
	wantNoneRaw := func() {
		t.Helper()
		if eval[bool](b, `/[\u202e\u009b]/.test(document.body.textContent)`) {
			t.Error("the page holds a raw override or control character")
		}
	}

	b.openChat("Scout")
	b.see(".markdown", "Open <U+202E>001<U+009B> "+ordinary)
	b.click(".message:last-child .reply", "")
	b.see(".replying", "<U+202E>001<U+009B> "+ordinary)
	b.press("Which?\r")
	b.see(".own:not(.unsent) .quote", "<U+202E>001")
	b.answerElsewhere(id, args{"decision": "decline"})
	b.see(".answer-link", "Open <U+202E>gpj.exe "+ordinary)
	wantNoneRaw()
	b.look("overrides")

	b.click("#nav-search", "")
	b.fill("[type=search]", "open")
	b.see(".hit", "Open <U+202E>gpj.exe "+ordinary)
	b.see(".hit", "Open <U+202E>001<U+009B> "+ordinary)
	wantNoneRaw()
	b.look("overrides-search")
}

// The hub's text.RevealProse is tested with the same cases.
func TestTheAppSpellsOutProseAsTheHubDoes(t *testing.T) {
	file, err := os.ReadFile("../../../text/testdata/prose.json")
	check(t, err)
	var cases []struct{ About, Text, Shown string }
	check(t, json.Unmarshal(file, &cases))

	b, h := start(t)
	b.signIn(h)
	for _, tt := range cases {
		got := eval[string](b, `import("/static/js/reveal.js").then(m => m.spellOut(%s))`, tt.Text)
		if want := cmp.Or(tt.Shown, tt.Text); got != want {
			t.Errorf("%s: got %q, want %q", tt.About, got, want)
		}
	}
}
