//go:build unix

package service

import (
	"encoding/xml"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

var awkwardNames = []string{"plain", "two words", "100%h %%", "$HOME ${PATH} $$", `it's "so" \n`, "a;b <&> 预算", "line\nbreak"}

var must = testenv.Check

func script(t *testing.T, path, body string) string {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte("#!/bin/sh\n"+body), 0o700))
	return path
}

func awkwardSpec(t *testing.T, name string) Spec {
	program := script(t, filepath.Join(t.TempDir(), name, "wigwag"), "")
	return Spec{Description: name, Command: []string{program, "sync", name, ";"}, Env: map[string]string{"WIGWAG_NAME": name}}
}

// fakeProgram is the only program on PATH. It returns what it was called with since it was last asked.
func fakeProgram(t *testing.T, program, body string) (calls func() string) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	t.Setenv("XDG_CONFIG_HOME", "")
	log := script(t, filepath.Join(dir, program), `echo "$*" >>"$0.log"`+"\n"+body) + ".log"
	return func() string {
		text, _ := os.ReadFile(log)
		must(t, os.RemoveAll(log))
		return strings.ReplaceAll(strings.TrimSpace(string(text)), "\n", "; ")
	}
}

func TestSystemdReadsTheUnitAsText(t *testing.T) {
	analyze := testenv.Program(t, "systemd-analyze")
	for _, name := range awkwardNames {
		spec, dir := awkwardSpec(t, name), t.TempDir()
		unit := filepath.Join(dir, "wigwag-test.service")
		must(t, os.WriteFile(unit, systemd{}.render(spec), 0o600))
		verify := func(level string) string {
			cmd := exec.Command(analyze, "--user", "--man=no", "verify", unit)
			cmd.Env = []string{"HOME=" + dir, "XDG_RUNTIME_DIR=" + dir, "SYSTEMD_LOG_LEVEL=" + level}
			out, err := cmd.CombinedOutput()
			if err != nil {
				t.Errorf("%q: %v\n%s", name, err, out)
			}
			return string(out)
		}
		if warnings := verify("warning"); strings.Contains(warnings, "wigwag-test") {
			t.Errorf("%q: %s", name, warnings)
		}
		// At this level it prints the unit as it understood it.
		understood := verify("debug")
		for _, want := range []string{"Environment: WIGWAG_NAME=" + name + "\n", "KillMode: process", "TimeoutStopSec: 1min 30s", "RestartSec: 1min", "Restart: on-failure"} {
			if !strings.Contains(understood, want) {
				t.Errorf("%q: systemd did not read %q", name, want)
			}
		}
	}
}

// systemd expands $ only when it starts a unit, so verify cannot see this.
func TestUnitDoublesDollarsInTheCommandAlone(t *testing.T) {
	unit := string(systemd{}.render(Spec{Command: []string{"/a$b/wigwag", "${HOME}%h"}, Env: map[string]string{"A": "$HOME%h"}}))
	const want = `ExecStart="/bin/sh" "-c" "exec \"$$0\" \"$$@\"" "/a$$b/wigwag" "$${HOME}%%h"` + "\n" + `Environment="A=$HOME%%h"`
	if !strings.Contains(unit, want) {
		t.Errorf("got\n%s\nwant\n%s", unit, want)
	}
}

func TestCommandIsReadBack(t *testing.T) {
	fakeProgram(t, "systemctl", "")
	for _, find := range []func(string, Name) *Service{systemdService, launchdService} {
		for _, name := range awkwardNames {
			s, spec := find(t.TempDir(), Named("test")), awkwardSpec(t, name)
			must(t, s.writeDefinition(spec))
			if got := s.Command(); !slices.Equal(got, spec.Command) || s.ProgramGone() {
				t.Errorf("%s: got %q, want %q", s.File, got, spec.Command)
			}
			must(t, os.Remove(spec.Command[0]))
			if !s.ProgramGone() {
				t.Errorf("%s: %q is gone, unnoticed", s.File, spec.Command[0])
			}
		}
	}
}

func TestSystemdLifeCycle(t *testing.T) {
	calls := fakeProgram(t, "systemctl", `[ "$2" != show ] || printf 'MainPID=0\nExecMainCode=1\nExecMainStatus=3\n'`)
	s := systemdService(t.TempDir(), Named("test"))
	must(t, s.Install(t.Context(), awkwardSpec(t, "plain")))
	if got := calls(); !strings.HasSuffix(got, "--user daemon-reload; --user enable wigwag-test.service; --user restart wigwag-test.service") {
		t.Errorf("install ran %s", got)
	}
	if info, err := os.Stat(s.File); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the unit is not private: %v, %v", info, err)
	}
	if status, err := s.Status(t.Context()); err != nil || !status.Installed || status.Running || *status.LastExit != 3 {
		t.Errorf("status is %+v, %v", status, err)
	}
	calls()
	must(t, s.Uninstall(t.Context()))
	must(t, s.Uninstall(t.Context()))
	if got := calls(); got != "--user disable --now wigwag-test.service; --user daemon-reload" || s.Installed() {
		t.Errorf("uninstall ran %s", got)
	}
}

func TestUnreachableManagerLeavesNothing(t *testing.T) {
	for program, find := range map[string]func(string, Name) *Service{"systemctl": systemdService, "launchctl": launchdService} {
		fakeProgram(t, program, "echo no session >&2; exit 1")
		s := find(t.TempDir(), Named("test"))
		if err := s.Install(t.Context(), awkwardSpec(t, "plain")); err == nil || !strings.Contains(err.Error(), "no session. A service needs") || s.Installed() {
			t.Errorf("%s: %v, installed %v", program, err, s.Installed())
		}
	}
}

func TestLaunchdLifeCycle(t *testing.T) {
	fakeProgram(t, "launchctl", `case "$1 $2" in
"print gui/"*/*) [ -s "$0.loaded" ] && printf '\tstate = running\n\tpid = 42\n\tlast exit code = 78: EX_CONFIG\n' ;;
bootstrap*) [ ! -s "$0.loaded" ] && [ -f "$3" ] && echo yes >"$0.loaded" ;;
bootout*) : >"$0.loaded"; exit 36 ;;
esac`)
	s, spec := launchdService(t.TempDir(), Named("test")), awkwardSpec(t, "a <&> b")
	must(t, s.Install(t.Context(), spec))
	must(t, s.Install(t.Context(), spec))
	if status, err := s.Status(t.Context()); err != nil || !status.Running || status.PID != 42 || *status.LastExit != 78 {
		t.Errorf("status is %+v, %v", status, err)
	}
	plist, err := os.ReadFile(s.File)
	must(t, err)
	var env struct {
		Values []string `xml:"dict>dict>string"`
	}
	must(t, xml.Unmarshal(plist, &env))
	if !slices.Equal(env.Values, []string{"a <&> b"}) || !strings.Contains(string(plist), "<key>AbandonProcessGroup</key><true/>") ||
		!strings.Contains(string(plist), "<key>ExitTimeOut</key><integer>90</integer>") {
		t.Errorf("the agent is\n%s", plist)
	}
	must(t, s.Uninstall(t.Context()))
	if s.Installed() || s.manager.(launchd).loaded(t.Context()) {
		t.Error("the agent is still there")
	}
}

func TestTheHubRestartsSoonAndItsFlagsAreReadBack(t *testing.T) {
	fakeProgram(t, "systemctl", "")
	spec := Hub.Spec("/bin/wigwag", []string{"--db=/a <&> $b=c"}, nil)
	for pause, find := range map[string]func(string, Name) *Service{"RestartSec=5\n": systemdService, "ThrottleInterval</key><integer>5<": launchdService} {
		s := find(t.TempDir(), Named("hub"))
		definition := s.manager.render(spec)
		must(t, s.writeDefinition(spec))
		if !strings.Contains(string(definition), pause) || s.Flag("db") != "/a <&> $b=c" || s.Flag("d") != "" {
			t.Errorf("--db is %q in\n%s", s.Flag("db"), definition)
		}
	}
}

func TestOnlyUpIsSetUpForTheUsersWork(t *testing.T) {
	for line, m := range map[string]manager{"\nOOMPolicy=continue\n": systemd{}, "<key>ProcessType</key><string>Interactive</string>": launchd{}} {
		for job, want := range map[*Job]bool{&Up: true, &Hub: false} {
			spec := job.Spec("/bin/wigwag", nil, nil)
			definition := m.render(spec)
			if strings.Contains(string(definition), line) != want || !slices.Equal(m.parseCommand(definition), spec.Command) {
				t.Errorf("%s is\n%s", job.Name, definition)
			}
		}
	}
}

func TestGoRunIsRecognised(t *testing.T) {
	for path, want := range map[string]bool{
		"/tmp/go-build2817/b001/exe/wigwag":                   true,
		"/cache/3f/" + strings.Repeat("3f", 32) + "-d/wigwag": true,
		"/home/robin/go/bin/wigwag":                           false,
		"/home/robin/go-builds/wigwag":                        false,
	} {
		if goRun.MatchString(path) != want {
			t.Errorf("%s: want %v", path, want)
		}
	}
}
