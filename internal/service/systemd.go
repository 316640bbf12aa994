package service

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// systemd is the [manager] of one user unit on Linux.
type systemd struct{ unit string }

func systemdService(home string, name Name) *Service {
	config := os.Getenv("XDG_CONFIG_HOME")
	if !filepath.IsAbs(config) {
		config = filepath.Join(home, ".config")
	}
	unit := name.Unit + ".service"
	return &Service{
		File:    filepath.Join(config, "systemd", "user", unit),
		Log:     "journalctl --user -u " + name.Unit,
		Advice:  "To keep it running while you are logged out, run `loginctl enable-linger`.",
		manager: systemd{unit},
	}
}

// unitFormat takes the description, the command, any further lines and two
// times. KillMode=process lets what the program started, such as signal-cli, outlive it.
const unitFormat = `# Written by "wigwag service install". Run that again to change it.
[Unit]
Description=%s

[Service]
ExecStart=%s
%sSyslogIdentifier=wigwag
Restart=on-failure
RestartSec=%d
KillMode=process
TimeoutStopSec=%d

[Install]
WantedBy=default.target
`

// shellLauncher goes before a command whose path systemd would refuse, or expand
// in part. As an argument of the shell, the path may hold any character.
var shellLauncher = []string{"/bin/sh", "-c", `exec "$0" "$@"`}

func (systemd) render(spec Spec) []byte {
	command := spec.Command
	if strings.ContainsAny(command[0], `"'\$`) || strings.ContainsFunc(command[0], unicode.IsControl) {
		command = slices.Concat(shellLauncher, command)
	}
	words := make([]string, len(command))
	for i, word := range command {
		// systemd expands variables in ExecStart alone.
		words[i] = strings.ReplaceAll(quoteForUnit(word), "$", "$$")
	}
	var further strings.Builder
	for _, name := range slices.Sorted(maps.Keys(spec.Env)) {
		fmt.Fprintf(&further, "Environment=%s\n", quoteForUnit(name+"="+spec.Env[name]))
	}
	if spec.RunsUsersWork {
		further.WriteString("OOMPolicy=continue\n")
	}
	// The description is escaped like any other text, but takes no quotes.
	quoted := quoteForUnit(spec.Description)
	description := quoted[1 : len(quoted)-1]
	return fmt.Appendf(nil, unitFormat, description, strings.Join(words, " "), further.String(), spec.restartSeconds(), stopSeconds)
}

// quoteForUnit makes text one word of a unit file. systemd reads every escape
// that Go writes, and takes a single % for the start of a specifier.
func quoteForUnit(text string) string { return strings.ReplaceAll(strconv.Quote(text), "%", "%%") }

// parseCommand undoes what render did to the command.
func (systemd) parseCommand(definition []byte) []string {
	undouble := strings.NewReplacer("%%", "%", "$$", "$")
	var command []string
	rest := parseProperties(string(definition))["ExecStart"]
	for rest != "" {
		quoted, err := strconv.QuotedPrefix(rest)
		if err != nil {
			return nil // The line was not written by render.
		}
		word, _ := strconv.Unquote(quoted) // QuotedPrefix has checked it.
		command = append(command, undouble.Replace(word))
		rest = strings.TrimSpace(rest[len(quoted):])
	}
	if len(command) > len(shellLauncher) && slices.Equal(command[:len(shellLauncher)], shellLauncher) {
		return command[len(shellLauncher):]
	}
	return command
}

// ping reloads, which is harmless and needs the user's systemd to answer.
func (s systemd) ping(ctx context.Context) error { return s.reload(ctx) }

func (s systemd) start(ctx context.Context) error {
	for _, args := range [][]string{{"daemon-reload"}, {"enable", s.unit}, {"restart", s.unit}} {
		if _, err := systemctl(ctx, args...); err != nil {
			return err
		}
	}
	return nil
}

func (s systemd) stop(ctx context.Context) error {
	_, err := systemctl(ctx, "disable", "--now", s.unit)
	return err
}

func (systemd) reload(ctx context.Context) error {
	_, err := systemctl(ctx, "daemon-reload")
	return err
}

func (s systemd) inspect(ctx context.Context, status *Status) error {
	out, err := systemctl(ctx, "show", "--property=MainPID,ExecMainCode,ExecMainStatus", s.unit)
	if err != nil {
		return err
	}
	shown := parseProperties(out)
	status.PID, _ = strconv.Atoi(shown["MainPID"])
	if shown["ExecMainCode"] == "0" {
		return nil // No run has ended yet.
	}
	if exit, err := strconv.Atoi(shown["ExecMainStatus"]); err == nil {
		status.LastExit = &exit
	}
	return nil
}

func systemctl(ctx context.Context, args ...string) (string, error) {
	out, err := runManager(ctx, "systemctl", append([]string{"--user"}, args...)...)
	if err != nil {
		return "", fmt.Errorf("%w. A service needs systemd and a login of your own, not su or sudo", err)
	}
	return out, nil
}
