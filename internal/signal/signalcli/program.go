package signalcli

import (
	"context"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

const (
	// OldestVersion is the oldest signal-cli that can receive from today's servers.
	OldestVersion = "0.14.5"
	// OldestJava is the Java that it needs, unless it is a native build.
	OldestJava = 25
)

// Some of signal-cli's exit codes. It also exits 0 on SIGTERM, and when it is unlinked while running.
const (
	ExitUser       = 1
	ExitUnexpected = 2
	ExitIO         = 3
)

// Program is an installed signal-cli.
type Program struct{ Path string }

// ErrWindows is the answer to whatever would run signal-cli on Windows.
var ErrWindows = fault.Invalid("On Windows wigwag cannot link a device or run signal-cli. Use WSL, or run `signal-cli daemon --http` yourself and set SIGNAL_SENDER.")

// Find looks on PATH, then where Homebrew installs, which a service's PATH often lacks.
func Find() (Program, error) {
	if runtime.GOOS == "windows" {
		return Program{}, ErrWindows
	}
	for _, name := range []string{"signal-cli", "/opt/homebrew/bin/signal-cli", "/usr/local/bin/signal-cli"} {
		if path, err := exec.LookPath(name); err == nil {
			return Program{Path: path}, nil
		}
	}
	return Program{}, fault.New(fault.NotFound,
		"signal-cli was not found. Install version %s or later from https://github.com/AsamK/signal-cli and put it on PATH.", OldestVersion)
}

var printedVersion = regexp.MustCompile(`(?m)^signal-cli (\d+\.\d+\S*)`)

// Version runs the program to learn its version, such as "0.14.6". The error is a [*StartFailure] if its cause is known.
func (p Program) Version(ctx context.Context) (string, error) {
	ctx, cancel := withDefaultTimeout(ctx, answerTimeout)
	defer cancel()
	cmd := p.Command(ctx, "--version")
	cmd.Env = append(cmd.Env, configVariable+"="+os.DevNull)
	cmd.WaitDelay = time.Second
	out, err := cmd.CombinedOutput()
	if err != nil {
		if known := DiagnoseStart(string(out)); known != nil {
			return "", known
		}
		return "", p.errBroken(err.Error())
	}
	match := printedVersion.FindSubmatch(out)
	if match == nil {
		return "", p.errBroken("it printed no version")
	}
	return string(match[1]), nil
}

func (p Program) errBroken(reason string) error {
	return fault.New(fault.Upstream, "%s does not work (%s). Run it with --version to see why; it needs Java %d or later.",
		p.Path, reason, OldestJava)
}

// TooOld reports whether a version is before [OldestVersion]. That earns a warning, never a refusal.
// One that cannot be read is not too old.
func TooOld(version string) bool {
	parts := versionParts(version)
	return parts != nil && slices.Compare(parts, versionParts(OldestVersion)) < 0
}

var leadingVersion = regexp.MustCompile(`^v?(\d+)\.(\d+)(?:\.(\d+))?`)

// versionParts returns a version's major, minor and patch numbers, or nil if it does not start with them.
func versionParts(version string) []int {
	match := leadingVersion.FindStringSubmatch(version)
	if match == nil {
		return nil
	}
	var parts []int
	for _, digits := range match[1:] {
		number, _ := strconv.Atoi(digits) // A missing patch number is 0.
		parts = append(parts, number)
	}
	return parts
}
