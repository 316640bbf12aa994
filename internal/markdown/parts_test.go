package markdown

import (
	"strings"
	"testing"
	"unicode/utf8"
)

const limit = 20_000

func TestPartsFitAPostAndLoseNothing(t *testing.T) {
	for _, unit := range []string{"a line\n", "word ", "😀"} {
		answer := strings.Repeat(unit, 45_000/utf8.RuneCountInString(unit))
		parts := Parts(answer, limit)
		if len(parts) != 3 || strings.Join(parts, "") != answer {
			t.Errorf("%q: %d parts, which are not the answer", unit, len(parts))
		}
		for _, part := range parts {
			if utf8.RuneCountInString(part) > limit || !strings.HasSuffix(part, unit) {
				t.Errorf("%q: a part has %d characters, and ends in %q", unit, utf8.RuneCountInString(part), part[len(part)-8:])
			}
		}
	}
}

func TestACodeBlockThatIsCutGoesOnAsOne(t *testing.T) {
	parts := Parts("See:\n````go\n"+strings.Repeat("```\ncode\n", 3000)+"````\nDone.", limit)
	if len(parts) != 2 || !strings.HasSuffix(parts[0], "\n````") || !strings.HasPrefix(parts[1], "````go\n") || !strings.HasSuffix(parts[1], "````\nDone.") {
		t.Errorf("got %d parts: …%q, %.20q…", len(parts), parts[0][len(parts[0])-20:], parts[1:])
	}
}
