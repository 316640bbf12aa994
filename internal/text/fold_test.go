package text

import (
	"testing"
	"unicode"
)

func TestFolding(t *testing.T) {
	for _, tt := range []struct{ text, search, name string }{
		{"Café", "cafe", "café"},
		{"ＡＢＣ  d", "abc  d", "abc d"},
		{"ΟΔΟΣ οδός", "οδοσ οδοσ", "οδοσ οδόσ"},
		{"Straße", "strasse", "strasse"},
		{"İstanbul", "istanbul", "i\u0307stanbul"},
		{"ｶﾞ 한국", "ガ 한국", "ガ 한국"},
		{"KAPI kapı", "kapi kapi", "kapi kapı"},
		{"don’t ❤\ufe0f", "don't ❤", "don’t ❤"},
		{"a\u200bb", "a\u200bb", "ab"},
	} {
		if search, name := FoldSearch(tt.text), FoldName(tt.text); search != tt.search || name != tt.name {
			t.Errorf("%q: got %q and %q", tt.text, search, name)
		}
	}
}

func TestSearchIgnoresTheCaseOfEveryLetter(t *testing.T) {
	for r := range rune(0x20000) {
		for _, other := range []rune{unicode.ToUpper(r), unicode.ToLower(r)} {
			if other != r && FoldSearch(string(r)) != FoldSearch(string(other)) {
				t.Errorf("%U and %U differ", r, other)
			}
		}
	}
}
