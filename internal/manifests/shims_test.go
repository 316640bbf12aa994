//go:build unix

package manifests_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
	"github.com/wigwag-mcp/wigwag/plugin"
)

func TestMain(m *testing.M) { testenv.Main(m) }

type object = map[string]any

// call is one that a fake host makes.
type call struct {
	Tool string `json:"tool"`
	Args object `json:"args"`
	// Answer is the user's, if they are asked: yes, always or no. With "broken" the host does not get to ask.
	Answer string `json:"answer"`
	// Rewrite is a file that changes while they decide.
	Rewrite string `json:"rewrite"`
}

type report struct {
	Tools    map[string]struct{ Required []string }
	Skills   map[string]string
	Outcomes []struct{ Asked, Output string }
}

// host is a fake agent host that runs its shim from the embedded files, on the real binary.
type host struct {
	*fake.World
	t       *testing.T
	name    string
	command []string
	project string
	home    string
	env     []string
	// config is OpenCode's, or what Hermes has beside the plugin's settings.
	config object
}

func eachHost(t *testing.T, test func(*testing.T, *host)) {
	for _, fakeHost := range []struct{ name, interpreter, script string }{
		{"opencode1", "node", "opencode.mjs"}, {"opencode2", "node", "opencode.mjs"}, {"hermes", "python3", "hermes.py"},
	} {
		t.Run(fakeHost.name, func(t *testing.T) {
			root := t.TempDir()
			check(t, os.CopyFS(root, plugin.Files))
			path, err := filepath.Abs(filepath.Join("testdata", fakeHost.script))
			check(t, err)
			h := &host{World: fake.New(t), t: t, name: fakeHost.name, project: t.TempDir(), home: t.TempDir(), config: object{"permission": "allow"}}
			h.command = []string{testenv.Program(t, fakeHost.interpreter), path, root, fakeHost.name}
			h.env = []string{
				"HOME=" + h.home, "WIGWAG_STATE_DIR=" + h.StateDir,
				"PATH=" + filepath.Dir(testenv.Build(t, "cmd/wigwag")) + ":" + os.Getenv("PATH"),
			}
			test(t, h)
		})
	}
}

func (h *host) play(options object, calls ...call) (r report, failure string) {
	h.t.Helper()
	script, err := json.Marshal(object{"options": options, "config": h.config, "calls": calls})
	check(h.t, err)
	var stderr bytes.Buffer
	cmd := exec.CommandContext(h.t.Context(), h.command[0], h.command[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = h.project, h.env, bytes.NewReader(script), &stderr
	out, err := cmd.Output()
	if err != nil {
		return r, err.Error() + "\n" + stderr.String()
	}
	check(h.t, json.Unmarshal(out, &r))
	return r, ""
}

// patchedBinary returns a program that is wigwag, except that it does this in place of one command.
func (h *host) patchedBinary(command, instead string) string {
	path := filepath.Join(h.t.TempDir(), "other wigwag")
	script := "#!/bin/sh\n[ \"$1\" != " + command + " ] || " + instead + "\nexec wigwag \"$@\"\n"
	check(h.t, os.WriteFile(path, []byte(script), 0o700))
	return path
}

// link gives the host an account that can send.
func (h *host) link() {
	l := h.LinkedLabel(label.Default)
	h.ServeLabel(l)
	history, err := mirror.Open(h.t.Context(), l.MirrorPath(), mirror.Options{})
	check(h.t, err)
	check(h.t, history.Claim(h.t.Context(), fake.Robin.UUID, fake.Robin.Number))
	check(h.t, history.Close())
}

func TestShimsAskBeforeEveryWriteToOthers(t *testing.T) {
	eachHost(t, func(t *testing.T, h *host) {
		h.link()
		h.config = object{"permission": object{"*": "allow", "signal_send_message": "allow"}}
		notes := filepath.Join(h.project, "notes.txt")
		check(t, os.WriteFile(notes, []byte("the plan"), 0o600))
		alice, eve := fake.Alice.UUID, fake.Eve.UUID
		send := func(chat, text, answer string) call {
			return call{"signal_message_send", object{"chat": chat, "text": text}, answer, ""}
		}
		note := func(text, recipient, answer string) call {
			return call{"signal_send_message", object{"text": text, "recipient": recipient}, answer, ""}
		}
		check(t, os.WriteFile(filepath.Join(h.project, "own.txt"), []byte("private"), 0o600))
		fileFor := func(chat, path, text string) object {
			return object{"chat": chat, "files": []object{{"path": path}}, "text": text}
		}
		file := fileFor(alice, "notes.txt", "a file")

		steps := []struct {
			name          string
			call          call
			asked, output string
		}{
			{"a read", call{"signal_contact_read", object{"method": "check", "numbers": []string{fake.Alice.Number}}, "no", ""}, "", alice},
			{"a bad read", call{"signal_chat_read", object{"method": "guess"}, "no", ""}, "", "invalid_argument"},
			{"a note to the owner", note("for the owner", "", "no"), "", "for the owner"},
			{"a write that the host cannot ask about", send(alice, "unasked", "broken"), "", "declined"},
			{"a declined write", send(alice, "declined", "no"), "Message: declined", "declined"},
			{"the declined write again, unasked", send(alice, "declined", "broken"), "", "declined"},
			{"an approved write", send(alice, "Grüße 🎉", "yes"), "Message: Grüße 🎉", `"id"`},
			{"the same again, unasked", send(alice, "Grüße 🎉", "broken"), "", "declined"},
			{"a write to a hidden chat", send(eve, "hidden", "yes"), "", "not_found"},
			{"a declined note to another", note("un\u202eseen", fake.Alice.Number, "no"), "un<U+202E>seen", "declined"},
			{"an approved note to another", note("for Alice", fake.Alice.Number, "yes"), "somebody else", "for Alice"},
			{"a file that changes", call{"signal_file_send", file, "yes", notes}, "notes.txt, 8 bytes", "stale"},
			{"a file", call{"signal_file_send", file, "always", ""}, "notes.txt, 14 bytes", `"id"`},
			{"another file, for another chat", call{"signal_file_send", fileFor(fake.Robin.UUID, "own.txt", "mine"), "always", ""}, "own.txt", `"id"`},
			{"that file, for the first chat", call{"signal_file_send", fileFor(alice, "own.txt", "mixed"), "no", ""}, "own.txt", "declined"},
		}
		var calls []call
		for _, step := range steps {
			calls = append(calls, step.call)
		}
		r, failure := h.play(object{"toolsets": "all", "exclude_chats": []string{eve, fake.Bo.UUID}}, calls...)
		if failure != "" {
			t.Fatal(failure)
		}
		for i, step := range steps {
			got := r.Outcomes[i]
			if (got.Asked == "") != (step.asked == "") || !strings.Contains(got.Asked, step.asked) || !strings.Contains(got.Output, step.output) {
				t.Errorf("%s asked %q and gave %s; want %q and %s", step.name, got.Asked, got.Output, step.asked, step.output)
			}
		}
		var sent []string
		for _, c := range h.Calls("send") {
			sent = append(sent, c.Text("message"))
		}
		if want := []string{"for the owner", "Grüße 🎉", "for Alice", "a file", "mine"}; !slices.EqualFunc(sent, want, strings.Contains) {
			t.Errorf("sent %q, want %q", sent, want)
		}
	})
}

func TestOpenCodeV1AsksUnlessARuleNamesTheWrite(t *testing.T) {
	eachHost(t, func(t *testing.T, h *host) {
		if h.name != "opencode1" {
			return
		}
		h.link()
		for config, want := range map[string]string{
			`{"permission": {"*": {"*": "allow"}}}`:                                    "declined",
			`{"permission": {"signal_message_send*": {"default/other": "allow"}}}`:     "declined",
			`{"agent": {"build": {"permission": {"*": "allow"}}}}`:                     "declined",
			`{"permission": "deny", "agent": {"build": {"permission": {"a": "ask"}}}}`: "denied",
			`{"permission": {"*hello*": "allow"}}`:                                     "declined",
			`{"agent": {"build": {"permission": {"*hello*": "allow"}}}}`:               "declined",
			`{"permission": {"signal_*": "allow", "signal_message_send": "ask"}}`:      "declined",
			`{"permission": {"signal_message_send": {"default/*": "deny"}}}`:           "denied",
			`{"permission": {"*": "allow", "signal_message_send": "allow"}}`:           `"id"`,
		} {
			h.config = nil
			check(t, json.Unmarshal([]byte(config), &h.config))
			r, failure := h.play(nil, call{"signal_message_send", object{"chat": fake.Robin.UUID, "text": "hello"}, "no", ""})
			if failure != "" || !strings.Contains(r.Outcomes[0].Output, want) {
				t.Errorf("%s gave %v, want %s\n%s", config, r.Outcomes, want, failure)
			}
		}
	})
}

func TestOpenCodeHoldsForThePhoneWhatItsPromptCannotShow(t *testing.T) {
	eachHost(t, func(t *testing.T, h *host) {
		if h.name == "hermes" {
			return
		}
		h.link()
		// A held write waits for the phone, so here it gives its command line instead.
		binary := h.patchedBinary("run", `exec printf '{"result": "%s"}\n' "$*"`)
		steps := []struct {
			name, chat, text string
			held             bool
		}{
			{"a text of several pages", fake.Robin.UUID, strings.Repeat("word ", 380) + "end", false},
			{"a text that wigwag cuts", fake.Robin.UUID, strings.Repeat("word ", 420) + "end", true},
			{"a text of too many rows", fake.Robin.UUID, strings.Repeat("row\n", 100) + "end", h.name == "opencode1"},
			{"a chat that cannot be looked up", fake.Dee.UUID, "end", true},
		}
		var calls []call
		for _, step := range steps {
			calls = append(calls, call{"signal_message_send", object{"chat": step.chat, "text": step.text}, "yes", ""})
		}
		r, failure := h.play(object{"binary": binary}, calls...)
		if failure != "" {
			t.Fatal(failure)
		}
		for i, step := range steps {
			got := r.Outcomes[i]
			if strings.Contains(got.Output, "--confirm owner") != step.held || strings.Contains(got.Asked, "your phone") != step.held {
				t.Errorf("%s asked %q and ran %s", step.name, got.Asked, got.Output)
			}
			if !step.held && !strings.Contains(got.Asked, " end") {
				t.Errorf("%s was not shown whole: %s", step.name, got.Asked)
			}
		}
	})
}

func TestOpenCodeV1RemembersAlwaysForOneChat(t *testing.T) {
	eachHost(t, func(t *testing.T, h *host) {
		if h.name != "opencode1" {
			return
		}
		h.link()
		send := func(chat, text, answer string) call {
			return call{"signal_message_send", object{"chat": chat, "text": text}, answer, ""}
		}
		r, failure := h.play(nil, send(fake.Robin.UUID, "*", "always"), send(fake.Robin.UUID, "again", "no"), send(fake.Alice.UUID, "other", "no"))
		if failure != "" {
			t.Fatal(failure)
		}
		if again, other := r.Outcomes[1], r.Outcomes[2]; again.Asked != "" || !strings.Contains(again.Output, `"id"`) || other.Asked == "" {
			t.Errorf("got %+v", r.Outcomes)
		}
	})
}

func TestShimsOfferTheToolsThatAreOnAndTheSkills(t *testing.T) {
	eachHost(t, func(t *testing.T, h *host) {
		h.env = append(h.env, "WIGWAG_TOOLSETS=asks")
		r, failure := h.play(object{"toolsets": []string{"chats", "sends"}, "Read-Only": true, "tools": nil})
		if len(r.Tools) != 1 || !slices.Equal(r.Tools["signal_chat_read"].Required, []string{"method"}) {
			t.Errorf("tools: %v\n%s", r.Tools, failure)
		}
		want := map[string]string{}
		for _, s := range skills(t) {
			want[s.name] = s.description
		}
		// V1 reads the skills' folder itself, which .ci/hosts checks.
		if h.name != "opencode1" && !maps.Equal(r.Skills, want) {
			t.Errorf("skills: %q, want %q", r.Skills, want)
		}
	})
}

func TestShimsRefuseBadSettings(t *testing.T) {
	eachHost(t, func(t *testing.T, h *host) {
		refusals := map[string]object{
			"Put wigwag on PATH":            {"binary": filepath.Join(h.project, "missing")},
			filepath.Join(h.home, "absent"): {"binary": "~/absent"},
			"WIGWAG_ONLY_CHATS lists":       {"only_chats": []string{}},
			"WIGWAG_SEND_CHATS lists":       {"send_chats": []string{" "}},
			`no option "exclude_chat"`:      {"exclude_chat": "x"},
			"is set twice":                  {"exclude_chats": fake.Eve.UUID, "excludeChats": fake.Bo.UUID},
			"a value or a list of values":   {"send_chats": object{"a": "b"}},
		}
		for want, options := range refusals {
			if _, failure := h.play(options); !strings.Contains(failure, want) {
				t.Errorf("%v gave %q, want %q", options, failure, want)
			}
		}
		if h.name != "hermes" {
			return
		}
		for _, h.config = range []object{{"read_only": true}, {"setings": object{"read_only": true}}} {
			if _, failure := h.play(nil); !strings.Contains(failure, `under "settings"`) {
				t.Errorf("%v gave %q", h.config, failure)
			}
		}
	})
}

func TestShimsWhenWigwagDies(t *testing.T) {
	eachHost(t, func(t *testing.T, h *host) {
		for command, want := range map[string]string{"target": "internal_error", "run": "uncertain"} {
			r, failure := h.play(object{"binary": h.patchedBinary(command, "kill -9 $$")},
				call{"signal_message_send", object{"chat": fake.Alice.UUID, "text": "hello"}, "yes", ""})
			if failure != "" || !strings.Contains(r.Outcomes[0].Output, want) {
				t.Errorf("dying in %s gave %v, want %s\n%s", command, r.Outcomes, want, failure)
			}
		}
	})
}
