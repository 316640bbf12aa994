package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/receiver"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// javaTimeout is long because Java starts slowly on a small machine.
const javaTimeout = 30 * time.Second

// checkProgram looks at signal-cli and its Java. A fault is reported with the given severity.
func (c *checker) checkProgram(ctx context.Context, severity Level, labels []label.Label) {
	program, err := signalcli.Find()
	if errors.Is(err, signalcli.ErrWindows) {
		c.add(severity, "signal-cli", err.Error(), "")
		return // No Java would help.
	}
	if err != nil {
		c.add(severity, "signal-cli", err.Error(), "")
		c.checkJava(ctx, severity)
		return
	}
	version, err := program.Version(ctx)
	if known, ok := errors.AsType[*signalcli.StartFailure](err); ok {
		c.add(severity, "signal-cli", program.Path+" cannot start: "+known.Cause+".", asAdvice(known.NextStep))
		c.checkJava(ctx, severity)
		return
	}
	if err != nil {
		c.add(severity, "signal-cli", err.Error(), "")
		c.checkJava(ctx, severity)
		return
	}
	if newEnough := c.judgeVersion(severity, "signal-cli", version, program.Path); !newEnough {
		c.checkJava(ctx, severity) // The update may need a newer one.
		return
	}
	c.checkAge(ctx, version, labels)
	// Java is not looked for, since this may be a native build, or bring a Java of its own.
	c.add(OK, "java", "signal-cli starts, so it has the Java that it needs", "")
}

// checkJava says whether this machine's Java could run a current signal-cli.
func (c *checker) checkJava(ctx context.Context, severity Level) {
	install := fmt.Sprintf("Install Java %d or later and set JAVA_HOME, or use a native build of signal-cli.", signalcli.OldestJava)
	switch java := javaVersion(ctx); {
	case java == 0:
		c.add(severity, "java", "No working Java was found.", install)
	case java < signalcli.OldestJava:
		c.add(severity, "java", fmt.Sprintf("Java %d is too old for today's signal-cli.", java), install)
	default:
		c.add(OK, "java", fmt.Sprintf("Java %d", java), "")
	}
}

// judgeVersion reports on the version of the signal-cli at where, which is a path or a URL.
func (c *checker) judgeVersion(severity Level, check, version, where string) (newEnough bool) {
	if signalcli.TooOld(version) {
		c.add(severity, check, fmt.Sprintf("signal-cli %s at %s is too old to receive from Signal's servers.", version, where),
			"Update it to "+signalcli.OldestVersion+" or later.")
		return false
	}
	c.add(OK, check, fmt.Sprintf("signal-cli %s at %s", version, where), "")
	return true
}

// checkAge warns of a signal-cli that is over three months old. labels are the accounts that may have run it.
func (c *checker) checkAge(ctx context.Context, version string, labels []label.Label) {
	releasedBy := signalcli.ReleasedBy(version, firstRun(ctx, version, labels))
	if signalcli.IsStale(releasedBy, time.Now()) {
		detail := fmt.Sprintf("signal-cli %s is from %s or before. Signal's server may refuse one that is over three months old.", version, releasedBy.Format(time.DateOnly))
		c.add(Notice, "age", detail, "Look for a newer release at https://github.com/AsamK/signal-cli.")
	}
}

// firstRun is when a version of signal-cli first ran for any of the labels, or zero.
func firstRun(ctx context.Context, version string, labels []label.Label) (first time.Time) {
	for _, l := range labels {
		seen := receiver.FirstSeen(ctx, l, version)
		if seen.IsZero() {
			continue
		}
		if first.IsZero() || seen.Before(first) {
			first = seen
		}
	}
	return first
}

// printedJava finds the major version in the output of `java -version`. Java 8 calls itself 1.8.
var printedJava = regexp.MustCompile(`version "(?:1\.)?([0-9]+)`)

// javaVersion is the major version of the Java that signal-cli's start script picks, or 0.
func javaVersion(ctx context.Context) int {
	java := "java"
	if home := os.Getenv("JAVA_HOME"); home != "" {
		java = filepath.Join(home, "bin", java)
	}
	ctx, cancel := context.WithTimeout(ctx, javaTimeout)
	defer cancel()
	out, _ := exec.CommandContext(ctx, java, "-version").CombinedOutput()
	major := 0
	if match := printedJava.FindSubmatch(out); match != nil {
		major, _ = strconv.Atoi(string(match[1]))
	}
	return major
}
