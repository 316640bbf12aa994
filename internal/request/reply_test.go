package request_test

import (
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/request"
)

func TestYesAndNo(t *testing.T) {
	for want, texts := range map[string][]string{
		"yes": {"yes", " Y ", "OK.", "Approve!", "ＹＥＳ！", "yes!!", "👍", "👍🏿", "👍\ufe0f", "¡Sí!", "oui !", "ДА", "はい。", "好的", "네", "نعم", "हाँ।",
			"yep 👍", "Yes 👍", "yes please", "Yes, please!", "👍 yes", "👍👍🏽", "yeah👍", "Sure", "ok, go ahead", "Go ahead.", "Yes. Go for it 🚀", "yes\nthanks",
			"LGTM ✅", "please proceed", "yup - do it :)", "O.K.", "yes pls 🔥", "si, claro", "I approve", "looks good to me", "Ja, bitte", "Oui, s’il te plaît", "sí, por favor", "Да, давай", "はい、お願いします", "好的谢谢"},
		"no":          {"no", "N", "Nope.", "👎🏽", "НЕТ!", "いいえ", "ｎｏ", "Don’t", "don´t", "dont", "Nah"},
		"starts a no": {"no, staging first", "no way", "No\nthanks", "👎 later", "いいえ、だめです", "no?", "nein danke"},
		"neither": {"", "yes?", "yes...", "yes…", "yes, but only staging", "yes no", "yesterday", "y̶e̶s̶", "ok ok", "👍👎", "👌", "not yet", "nothing",
			"non-prod only?", "n = 3", "\"yes\"", "tak", "!yes", "which table?",
			"yes but not prod", "yes 👎", "yes please don't", "yep, tomorrow", "yes, always", "yes 1", "yes please?", "yes.. please", "yes,", "yes -", "yeah right",
			"yeah yeah", "yeah no", "of course not", "sure?", "ok wait", "okay then what", "si oui", "y ok", "y gracias", "可以是", "nah it's fine, go ahead", "yesplease", "yes 🤔", "go", "do it later", "可以吗", "是不是",
			"please", "thanks", "thank you 🙏", "✅", "¿sí", "~yes~", "+1", "yes ok sure yep yup yeah ja oui sim"},
	} {
		for _, text := range texts {
			yes, no, starts := request.IsYes(text), request.IsNo(text), request.StartsWithNo(text)
			if yes != (want == "yes") || no != (want == "no") || starts != (want == "no" || want == "starts a no") {
				t.Errorf("%q: yes %v, no %v, starts with no %v; want %s", text, yes, no, starts, want)
			}
		}
	}
}

func TestChoose(t *testing.T) {
	options := []string{"Blue", "3", "green!", "BLUE"}
	for text, want := range map[string]int{"1": 1, "２": 2, "2.": 2, "3)": 3, "#4": 4, "3️⃣": 3, "٢": 2, "blue": 1, "BLUE": 4, " Green ": 3,
		"5": 0, "0": 0, "+1": 0, "": 0, "1 or 2": 0, "blue?": 0} {
		if got, unclear := request.Choose(options, text); got != want || unclear {
			t.Errorf("%q chose %d (unclear %v), want %d", text, got, unclear, want)
		}
	}
	if got, unclear := request.Choose(options, "3"); got != 0 || !unclear {
		t.Errorf("one option's number and another's text chose %d (unclear %v)", got, unclear)
	}
}

func TestChooseAsPeopleType(t *testing.T) {
	options := []string{"Ship it", "Don't ship", "Use “--force”", "5", "Wait — ask Bo"}
	for text, want := range map[string]int{
		"Don’t ship": 2, "don´t ship.": 2, "“Don’t ship”": 2, `use "--force"`: 3, "Use “—force”": 3, "wait - ask bo": 5,
		"2) Don't ship": 2, "2. don’t ship": 2, "(2) Don't ship": 2, "2: Don't ship": 2, "2 - Don't ship": 2, "2️⃣ Don't ship": 2, "4) 5": 4,
		"Option 2": 2, "option #2": 2, "OPTION2.": 2, "Option 2: Don't ship": 2, "Вариант 2": 2, "选项２": 2,
		"2) but only staging": 0, "2 Don't ship": 0, "4.5": 0, "4, 5": 0, "Option 9": 0, "9) Ship it": 0, "option": 0, "not option 2": 0, "“”": 0,
	} {
		if got, unclear := request.Choose(options, text); got != want || unclear {
			t.Errorf("%q chose %d (unclear %v), want %d", text, got, unclear, want)
		}
	}
	for _, text := range []string{"1) Don't ship", "Option 2: ship it"} {
		if got, unclear := request.Choose(options, text); got != 0 || !unclear {
			t.Errorf("%q chose %d (unclear %v)", text, got, unclear)
		}
	}
	if got, unclear := request.Choose([]string{"Option 2", "Option 1"}, "option 2"); got != 1 || unclear {
		t.Errorf("an option's own text chose %d (unclear %v)", got, unclear)
	}
	if got, unclear := request.Choose([]string{"3", "5", "1"}, "number 3"); got != 0 || !unclear {
		t.Errorf("one option's number and another's text chose %d (unclear %v)", got, unclear)
	}
	if got, _ := request.Choose([]string{"5 ft", "5'"}, `5"`); got != 0 {
		t.Errorf("inches chose %d", got)
	}
	if got, _ := request.Choose([]string{"use 'x'", "use `x`"}, "Use `x`"); got != 2 {
		t.Errorf("backticks chose %d", got)
	}
	if got, unclear := request.Choose([]string{"Red", "Green", "Blue"}, "1, Blue"); got != 0 || unclear {
		t.Errorf("a list of two chose %d (unclear %v)", got, unclear)
	}
	if got, _ := request.Choose([]string{"-f", "--f"}, "—f"); got != 0 {
		t.Errorf("a dash that fits two options chose %d", got)
	}
}

func TestAnAnswerComesInTheAskersSpelling(t *testing.T) {
	options := []string{"10", "Don't ship"}
	for typed, want := range map[string]string{"don’t ship": "Don't ship", "Option 2": "Don't ship", "１０": "10", "2": "2", "later": "later"} {
		if got := request.AsOffered(options, typed); got != want {
			t.Errorf("%q gave %q, want %q", typed, got, want)
		}
	}
}
