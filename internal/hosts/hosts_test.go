package hosts

import (
	"strings"
	"testing"
)

func TestEverySpellingFindsItsOwnHost(t *testing.T) {
	for _, host := range All {
		for _, spelling := range host.spellings() {
			found, err := Find(strings.ToUpper(spelling))
			if err != nil {
				t.Errorf("%q: %v", spelling, err)
			}
			if found.Name != host.Name {
				t.Errorf("%q finds %q, want %q", spelling, found.Name, host.Name)
			}
		}
	}
}

func TestFindingAHostAsPeopleTypeIt(t *testing.T) {
	for _, tt := range []struct{ typed, want, wantWithHooks string }{
		{"Claude  Code", "claude-code", "claude-code"},
		{"claude", "claude-code", "claude-code"},
		{"codex_cli", "codex", "codex"},
		{"gemini", "gemini-cli", "gemini-cli"},
		{"agy", "antigravity", ""},
		{"OpenCode v2", "opencode", ""},
		{"vs-code", "vscode", ""},
		{"emacs", "", ""},
		{"", "", ""},
		{"-", "", ""},
	} {
		host, err := Find(tt.typed)
		if host.Name != tt.want || (err != nil) != (tt.want == "") {
			t.Errorf("Find(%q) = %q, %v; want %q", tt.typed, host.Name, err, tt.want)
		}
		host, err = FindWithHooks(tt.typed)
		if host.Name != tt.wantWithHooks || (err != nil) != (tt.wantWithHooks == "") {
			t.Errorf("FindWithHooks(%q) = %q, %v; want %q", tt.typed, host.Name, err, tt.wantWithHooks)
		}
	}
}

func TestAProjectsNameHasNothingInvisible(t *testing.T) {
	for folder, want := range map[string]string{"/my shop": "my-shop", "/❤\ufe0f app": "app", "/1\ufe0f\u20e3 first": "1-first", "/\u3164": "agent", "/किताब": "किताब"} {
		if got := ProjectName(folder); got != want {
			t.Errorf("%q gives %q, want %q", folder, got, want)
		}
	}
}
