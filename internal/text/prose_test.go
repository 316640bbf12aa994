package text

import "testing"

func TestProseSpellsOutWhatHidesOrReorders(t *testing.T) {
	for text, want := range map[string]string{
		"open \u202egpj.exe":          "open <U+202E>gpj.exe",
		"שלום \u2067a\u2069 \u202db":  "שלום <U+2067>a<U+2069> <U+202D>b",
		"\x1b[2J\u009b1m\x00\x7f":     "<U+001B>[2J<U+009B>1m<U+0000><U+007F>",
		"1 \u200f2":                   "1 <U+200F>2",
		"y\u200bes\U000e0041\u2060 a": "y<U+200B>es<U+E0041><U+2060> a",
	} {
		if got := RevealProse(text); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestProseKeepsScriptsAndEmoji(t *testing.T) {
	for _, text := range []string{
		"a\tb\r\nc", "می\u200cخواهم", "שלום C++\u200e!", "क्\u200dष", "ไทย\u200bไทย", "Silben\u00adtrennung",
		"👩🏽\u200d💻 ❤\ufe0f\u200d🔥 1\ufe0f\u20e3 ‼\ufe0f", "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
	} {
		if got := RevealProse(text); got != text {
			t.Errorf("%q gave %q", text, got)
		}
	}
}
