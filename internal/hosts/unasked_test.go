package hosts

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// placeWith makes a home folder with these files, and the project "shop" in it.
func placeWith(t *testing.T, files map[string]string) Place {
	home := t.TempDir()
	testenv.Check(t, os.Mkdir(filepath.Join(home, "shop"), 0o700))
	for name, content := range files {
		file := filepath.Join(home, name)
		testenv.Check(t, os.MkdirAll(filepath.Dir(file), 0o700))
		testenv.Check(t, os.WriteFile(file, []byte(content), 0o700))
	}
	return Place{Program: filepath.Join(home, "host"), Folder: filepath.Join(home, "shop"), Env: []string{"HOME=" + home}}
}

// printing is a program that prints output if it is given args, and fails otherwise.
func printing(args, output string) map[string]string {
	return map[string]string{"host": "#!/bin/sh\n[ \"$*\" = '" + args + "' ] && echo '" + output + "'\n"}
}

func TestUnaskedActions(t *testing.T) {
	const (
		commands = "let it run commands without"
		edits    = "let it change files without"
		both     = "let it run commands and change files without"

		claudeUser   = ".claude/settings.json"
		claudeLocal  = "shop/.claude/settings.local.json"
		geminiUser   = ".gemini/settings.json"
		geminiPolicy = ".gemini/policies/mine.toml"
		allowAll     = "[[rule]]\ntoolName = '*'\ndecision = 'allow'\npriority = 100\n"
	)
	type files = map[string]string
	openCode := func(rules string) files {
		return printing("debug agent build", `{"permission": [{"permission": "*", "action": "allow", "pattern": "*"}`+rules+`]}`)
	}
	for _, tt := range []struct {
		name  string
		host  Host
		files files
		want  []string
	}{
		{"Claude as installed", ClaudeCode, nil, nil},
		{"Claude's narrow rules", ClaudeCode, files{claudeUser: `{"permissions": {"allow": ["Bash(git *)", "Edit(docs/**)", "Read"]}}`}, nil},
		{"Claude's rules that match nothing", ClaudeCode, files{claudeUser: `{"permissions": {"allow": ["*", "Bash()", "Bash(:*)", "Write(**)"]}}`}, nil},
		{"Claude's shell", ClaudeCode, files{claudeUser: "\ufeff" + `{"permissions": {"allow": ["Bash(*)"]}}`}, []string{commands, "`Bash(*)`", claudeUser}},
		{"Claude's edits", ClaudeCode, files{claudeLocal: `{"permissions": {"allow": ["Edit(./**)"]}}`}, []string{edits, claudeLocal}},
		{"Claude's ask wins", ClaudeCode, files{claudeUser: `{"permissions": {"ask": ["Bash"]}}`, claudeLocal: `{"permissions": {"allow": ["Bash"]}}`}, nil},
		{"Claude's broken file", ClaudeCode, files{claudeUser: `{"permissions": `, claudeLocal: `{"permissions": {"allow": [7, "Bash", "Write"]}}`}, []string{both}},

		{"Gemini as installed", GeminiCLI, nil, nil},
		{"Gemini's narrow rules", GeminiCLI, files{geminiUser: `{"tools": {"allowed": ["run_shell_command(git)"]}}`, geminiPolicy: allowAll + "mcpName = 'wigwag'\n"}, nil},
		{"Gemini's allowed tools", GeminiCLI, files{geminiUser: `{"tools": {"allowed": ["run_shell_command"]}} // mine`}, []string{commands, geminiUser}},
		{"Gemini's core tools", GeminiCLI, files{"shop/" + geminiUser: `{"tools": {"core": ["replace"]}}`}, []string{edits, "shop/" + geminiUser}},
		{"Gemini's policy", GeminiCLI, files{geminiPolicy: allowAll}, []string{both, geminiPolicy}},
		{"Gemini's policy for another mode", GeminiCLI, files{geminiPolicy: allowAll + "modes = ['yolo']\n"}, nil},
		{"Gemini's higher priority", GeminiCLI, files{geminiPolicy: "[[rule]]\ntoolName = ['replace', 'write_file']\ndecision = 'ask_user'\npriority = 200\n" + allowAll}, []string{commands}},

		{"OpenCode as installed", OpenCode, openCode(""), []string{both, "opencode.json"}},
		{"OpenCode asks for one command", OpenCode, openCode(`, {"permission": "bash", "action": "ask", "pattern": "rm *"}`), []string{both}},
		{"OpenCode asks for commands", OpenCode, openCode(`, {"permission": "bash", "action": "ask", "pattern": "*"}`), []string{edits}},
		{"OpenCode asks for everything", OpenCode, openCode(`, {"permission": "*", "action": "ask", "pattern": "*"}`), nil},
		{"OpenCode does not say", OpenCode, printing("other", ""), []string{"could not check"}},

		{"Codex", Codex, files{".codex/config.toml": "approval_policy = 'never'\n"}, nil},
	} {
		t.Run(tt.name, func(t *testing.T) {
			if tt.host.Name == OpenCode.Name {
				testenv.Program(t, "sh")
			}
			got := tt.host.UnaskedActions(t.Context(), placeWith(t, tt.files))
			if tt.want == nil && got != "" {
				t.Errorf("got %q, want nothing", got)
			}
			for _, want := range tt.want {
				if strings.Count(got, want) != 1 {
					t.Errorf("got %q, want %q in it once", got, want)
				}
			}
		})
	}
}

func TestOpenAnywhere(t *testing.T) {
	testenv.Program(t, "sh")
	at := placeWith(t, printing("agents --json", `[{"pid": 22088, "kind": "interactive", "sessionId": "2e024f21", "status": "idle"}]`))
	for _, tt := range []struct {
		host    Host
		session string
		want    bool
	}{{ClaudeCode, "2e024f21", true}, {ClaudeCode, "other", false}, {Codex, "2e024f21", false}} {
		got, err := tt.host.OpenAnywhere(t.Context(), at, tt.session)
		testenv.Check(t, err)
		if got != tt.want {
			t.Errorf("%s has %s open: %t", tt.host.Name, tt.session, got)
		}
	}

	old := placeWith(t, printing("agents --json", "No agents."))
	if _, err := ClaudeCode.OpenAnywhere(t.Context(), old, "2e024f21"); err == nil {
		t.Error("an answer that is no list gave no error")
	}
}
