package text

import "testing"

func TestCuttingKeepsWholeCharacters(t *testing.T) {
	for _, tt := range []struct{ name, got, want string }{
		{"under the limit", Cut("zoë", 3), "zoë"},
		{"over the limit", Cut("zoë's", 3), "zoë"},
		{"no room", Cut("zoë", 0), ""},
		{"nothing left out", Shorten("zoë", 3), "zoë"},
		{"something left out", Shorten("zoë's", 3), "zoë…"},
		{"inside a character", CutBytes("zoë's", 3), "zo"},
		{"after a character", CutBytes("zoë's", 4), "zoë"},
		{"all of it", CutBytes("zoë", 4), "zoë"},
	} {
		if tt.got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.name, tt.got, tt.want)
		}
	}
}
