package text

import (
	"cmp"
	"encoding/json"
	"os"
	"testing"
)

// The browser tests run the web app's spellOut on the same cases.
func TestProseSpellsOutOnlyWhatHidesOrReorders(t *testing.T) {
	file, err := os.ReadFile("testdata/prose.json")
	if err != nil {
		t.Fatal(err)
	}
	// A case without Shown stays as it is.
	var cases []struct{ About, Text, Shown string }
	if err := json.Unmarshal(file, &cases); err != nil {
		t.Fatal(err)
	}
	for _, tt := range cases {
		if got, want := RevealProse(tt.Text), cmp.Or(tt.Shown, tt.Text); got != want {
			t.Errorf("%s: got %q, want %q", tt.About, got, want)
		}
	}
}
