package service

import (
	"context"
	"encoding/xml"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// launchd is the [manager] of one launch agent on macOS.
type launchd struct {
	// domain is the user's login session, and label the agent's name in it.
	domain, label string
	// file and log are the paths of the plist and of the program's output.
	file, log string
}

const (
	// unloadTimeout is a little longer than launchd waits before it kills the program.
	unloadTimeout      = (stopSeconds + 5) * time.Second
	unloadPollInterval = 200 * time.Millisecond
)

func launchdService(home string, name Name) *Service {
	agent := launchd{
		domain: "gui/" + strconv.Itoa(os.Getuid()),
		label:  name.Agent,
		file:   filepath.Join(home, "Library", "LaunchAgents", name.Agent+".plist"),
		log:    filepath.Join(home, "Library", "Logs", name.Log),
	}
	return &Service{File: agent.file, Log: "tail ~/Library/Logs/" + name.Log, manager: agent}
}

// plistFormat restarts the program only after a failure. AbandonProcessGroup
// lets what the program started, such as signal-cli, outlive it.
const plistFormat = xml.Header + `<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
	<key>Label</key><string>%[1]s</string>
	<key>ProgramArguments</key>
	<array>
%[2]s	</array>
	<key>EnvironmentVariables</key>
	<dict>
%[3]s	</dict>
	<key>StandardOutPath</key><string>%[4]s</string>
	<key>StandardErrorPath</key><string>%[4]s</string>
	<key>RunAtLoad</key><true/>
	<key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
	<key>ThrottleInterval</key><integer>%[5]d</integer>
	<key>AbandonProcessGroup</key><true/>
	<key>ExitTimeOut</key><integer>%[6]d</integer>
%[7]s</dict>
</plist>
`

func (l launchd) render(spec Spec) []byte {
	var words, env strings.Builder
	for _, word := range spec.Command {
		fmt.Fprintf(&words, "\t\t<string>%s</string>\n", escapeXML(word))
	}
	for _, name := range slices.Sorted(maps.Keys(spec.Env)) {
		fmt.Fprintf(&env, "\t\t<key>%s</key><string>%s</string>\n", escapeXML(name), escapeXML(spec.Env[name]))
	}
	processType := ""
	if spec.RunsUsersWork {
		processType = "\t<key>ProcessType</key><string>Interactive</string>\n"
	}
	return fmt.Appendf(nil, plistFormat, escapeXML(l.label), words.String(), env.String(), escapeXML(l.log), spec.restartSeconds(), stopSeconds, processType)
}

func escapeXML(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // Writing to a Builder cannot fail.
	return escaped.String()
}

func (launchd) parseCommand(definition []byte) []string {
	var plist struct {
		Words []string `xml:"dict>array>string"`
	}
	if err := xml.Unmarshal(definition, &plist); err != nil {
		return nil
	}
	return plist.Words
}

// target is how launchctl's commands name the agent.
func (l launchd) target() string { return l.domain + "/" + l.label }

func (l launchd) ping(ctx context.Context) error {
	_, err := launchctl(ctx, "print", l.domain)
	return err
}

func (l launchd) start(ctx context.Context) error {
	if err := os.MkdirAll(filepath.Dir(l.log), 0o700); err != nil {
		return err
	}
	// launchd reads a definition only when it loads it, so an earlier one is unloaded first.
	if err := l.stop(ctx); err != nil {
		return err
	}
	if _, err := launchctl(ctx, "enable", l.target()); err != nil {
		return err
	}
	_, err := launchctl(ctx, "bootstrap", l.domain, l.file)
	return err
}

func (l launchd) stop(ctx context.Context) error {
	if !l.loaded(ctx) {
		// There is nothing to stop, unless launchd itself did not answer.
		return l.ping(ctx)
	}
	// bootout can return, even with an error, while the program is still ending.
	_, _ = launchctl(ctx, "bootout", l.target())
	deadline := time.Now().Add(unloadTimeout)
	for l.loaded(ctx) {
		if time.Now().After(deadline) {
			return fmt.Errorf("%s did not stop; run `launchctl bootout %s` to see why", l.label, l.target())
		}
		time.Sleep(unloadPollInterval)
	}
	return ctx.Err()
}

func (l launchd) loaded(ctx context.Context) bool {
	_, err := launchctl(ctx, "print", l.target())
	return err == nil
}

// reload has nothing to do, since launchd forgot the agent when it was stopped.
func (launchd) reload(context.Context) error { return nil }

func (l launchd) inspect(ctx context.Context, status *Status) error {
	out, err := launchctl(ctx, "print", l.target())
	if err != nil {
		// The agent is not loaded, unless launchd itself did not answer.
		return l.ping(ctx)
	}
	shown := parseProperties(out)
	status.PID, _ = strconv.Atoi(shown["pid"])
	code, _, _ := strings.Cut(shown["last exit code"], ":") // It may read "78: EX_CONFIG".
	if exit, err := strconv.Atoi(code); err == nil {
		status.LastExit = &exit
	}
	return nil
}

func launchctl(ctx context.Context, args ...string) (string, error) {
	out, err := runManager(ctx, "launchctl", args...)
	if err != nil {
		return "", fmt.Errorf("%w. A service needs you to be logged in at this Mac's screen", err)
	}
	return out, nil
}
