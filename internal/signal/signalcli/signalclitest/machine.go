package signalclitest

// This file is what a run of the fake takes from the machine: its Java, its locale and its global config files.

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// GlobalConfig is the part of signal-cli's config.json that changes what a run does.
type GlobalConfig struct {
	Verbose            int
	LogFile            *string
	DBus, DBusSystem   bool
	DisableSendLog     bool
	Output             string
	ServiceEnvironment string
	TrustNewIdentities string
}

// Run is what one run of the fake was given, and what it made of that.
type Run struct {
	Command string
	Env     []string
	// Config is the result of the config files and the flags.
	Config GlobalConfig
}

// Runs returns every run of the fake that got as far as its command.
func (w *World) Runs() []Run { return read(w, func() []Run { return slices.Clone(w.runs) }) }

// Configured stores a run.
func (s *session) Configured(run Run, _ *None) error {
	s.w.change(func() { s.w.runs = append(s.w.runs, run) })
	return nil
}

// SetOldJava gives fakes that start from now on a Java that is too old for them.
func (w *World) SetOldJava(old bool) { w.change(func() { w.settings.OldJava = old }) }

// SetSystemConfig stands for the content of /etc/signal-cli/config.json, for fakes that start from now on.
func (w *World) SetSystemConfig(content string) {
	w.change(func() { w.settings.SystemConfig = content })
}

func (f *fake) getenv(name string) string {
	for _, entry := range slices.Backward(f.env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

var utf8Locale = regexp.MustCompile(`(?i)\.utf-?8$`)

// canName reports whether Java can open a path, which takes a UTF-8 locale unless the path is ASCII.
func (f *fake) canName(path string) bool {
	locale := cmp.Or(f.getenv("LC_ALL"), f.getenv("LC_CTYPE"), f.getenv("LANG"))
	return utf8Locale.MatchString(locale) || !strings.ContainsFunc(path, func(r rune) bool { return r > unicode.MaxASCII })
}

// errUnmappable is Java's, which has a question mark for each byte that it could not read.
func errUnmappable(path string) error {
	shown := []byte(path)
	for i, b := range shown {
		if b > unicode.MaxASCII {
			shown[i] = '?'
		}
	}
	return exitWith(signalcli.ExitUnexpected, "java.nio.file.InvalidPathException: Malformed input or input contains unmappable characters: %s", shown)
}

// loadConfig merges the machine's config file, then the user's or the one that SIGNAL_CLI_CONFIG names, and then the flags.
func (f *fake) loadConfig() (GlobalConfig, error) {
	config := GlobalConfig{ServiceEnvironment: "live", TrustNewIdentities: "on-first-use"}
	path := f.getenv("SIGNAL_CLI_CONFIG")
	if home := f.getenv("HOME"); path == "" && home != "" {
		path = filepath.Join(home, ".config", "signal-cli", "config.json")
	}
	users, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return config, err
	}
	for _, content := range []string{f.settings.SystemConfig, string(users)} {
		if err := json.Unmarshal([]byte(cmp.Or(content, "{}")), &config); err != nil {
			return config, exitWith(signalcli.ExitUser, "Failed to load config from %s: %v", path, err)
		}
	}
	config.Output = cmp.Or(f.flags["--output"], config.Output)
	config.ServiceEnvironment = cmp.Or(f.flags["--service-environment"], config.ServiceEnvironment)
	config.TrustNewIdentities = cmp.Or(f.flags["--trust-new-identities"], config.TrustNewIdentities)
	return config, nil
}

// checkMachine fails as the real one does before it gets to its command.
func (f *fake) checkMachine(command string) error {
	if strings.HasPrefix(f.settings.Version, "0.13.") && f.flags["--ignore-avatars"] != "" {
		return usageError(command, "unrecognized arguments: '--ignore-avatars'")
	}
	config, err := f.loadConfig()
	if err != nil {
		return err
	}
	if !f.canName(string(f.keys)) {
		return errUnmappable(f.keys.dataPath(""))
	}
	return f.callWorld("Configured", Run{Command: command, Env: f.env, Config: config})
}
