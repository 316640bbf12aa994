package signalcli

// This file decides what a run of signal-cli gets from this machine: its variables, its locale and its defaults.

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/durable"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// UserVariables choose signal-cli's Java and set its options, such as a proxy or a limit on memory.
// A service that runs signal-cli must be given them too.
var UserVariables = []string{"JAVA_HOME", "JAVA_OPTS", "SIGNAL_CLI_OPTS", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "SIGNAL_CLI_USER_AGENT"}

// Command returns the program with these arguments and only the variables that it needs,
// so that none of our secrets reach it. As with [exec.CommandContext], the end of ctx kills it.
func (p Program) Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, p.Path, args...)
	// Java reads file names in the locale's encoding, whatever its options say.
	cmd.Env = []string{"LC_ALL=" + utf8Locale(ctx)}
	for _, name := range slices.Concat([]string{"PATH", "HOME", "TMPDIR"}, UserVariables) {
		if value, ok := os.LookupEnv(name); ok {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	return cmd
}

// configVariable names the file that signal-cli reads in place of the user's config file, and after the machine's.
const configVariable = "SIGNAL_CLI_CONFIG"

// pinnedDefaults are those of signal-cli's defaults that a config file can change and no flag can change back.
const pinnedDefaults = `{"verbose":0,"logFile":null,"dbus":false,"dbusSystem":false,"disableSendLog":false,"account":null}` + "\n"

// Output is a value of signal-cli's --output.
type Output string

const (
	JSON      Output = "json"
	PlainText Output = "plain-text"
)

// CommandOn is [Program.Command] for a run on the keys in configDir. No config file of the machine or the user
// changes what that run does. One could otherwise, for instance, have it trust every changed safety number.
func (p Program) CommandOn(ctx context.Context, configDir string, output Output, args ...string) (*exec.Cmd, error) {
	defaults := filepath.Join(configDir, "wigwag-defaults.json")
	if err := durable.WriteFile(defaults, []byte(pinnedDefaults), 0o600); err != nil {
		return nil, err
	}
	global := []string{
		"--config", configDir, "--scrub-log", // Package daemon knows a running daemon by these, in this order.
		"--trust-new-identities", "on-first-use",
		"--service-environment", "live",
		"-o", string(output),
	}
	cmd := p.Command(ctx, slices.Concat(global, args)...)
	cmd.Env = append(cmd.Env, configVariable+"="+defaults)
	return cmd, nil
}

const listLocalesTimeout = 5 * time.Second

// utf8Locale names a UTF-8 locale that this machine has. Under one that it lacks, Java would take file names as ASCII.
func utf8Locale(ctx context.Context) string {
	if runtime.GOOS == "darwin" {
		return "en_US.UTF-8" // Every macOS has it.
	}
	ctx, cancel := context.WithTimeout(ctx, listLocalesTimeout)
	defer cancel()
	installed, _ := exec.CommandContext(ctx, "locale", "-a").Output()
	return chooseLocale(strings.Fields(string(installed)))
}

var utf8Name = text.LazyRegexp(`(?i)\.utf-?8$`)

// chooseLocale prefers C.UTF-8, which only an older glibc lacks. It is also right where nothing is listed, as with musl.
func chooseLocale(installed []string) string {
	utf8 := slices.DeleteFunc(installed, func(name string) bool { return !utf8Name().MatchString(name) })
	for _, preferred := range []string{"C.", "en_US.", ""} {
		for _, name := range utf8 {
			if strings.HasPrefix(name, preferred) {
				return name
			}
		}
	}
	return "C.UTF-8"
}
