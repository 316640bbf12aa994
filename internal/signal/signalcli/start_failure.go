package signalcli

// This file reads, from what signal-cli logged, why it could not start.

import (
	"fmt"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// StartFailure is a known reason why signal-cli ends before it does any work.
type StartFailure struct {
	// Cause is a clause, and NextStep completes "You can".
	Cause, NextStep string
}

func (f *StartFailure) Error() string { return f.Cause + ". You can " + f.NextStep + "." }

var (
	installJava     = fmt.Sprintf("install Java %d or later and set JAVA_HOME to it, or use a native build of signal-cli", OldestJava)
	updateSignalCLI = "update signal-cli to its latest release, from https://github.com/AsamK/signal-cli"
)

// ErrNoNetwork is the one [StartFailure] that can pass by itself.
var ErrNoNetwork = &StartFailure{Cause: "signal-cli cannot reach Signal's server", NextStep: "check this machine's network, and any proxy or firewall"}

// startFailures has the signs of each failure in the log. The first that matches counts.
var startFailures = []struct {
	signs   []string
	failure *StartFailure
}{
	{
		[]string{"LinkageError occurred while loading main class", "UnsupportedClassVersionError", "Unrecognized option: --enable-native-access"},
		&StartFailure{Cause: "signal-cli's Java is too old for it", NextStep: installJava},
	},
	{
		[]string{"JAVA_HOME is set to an invalid directory"},
		&StartFailure{Cause: "JAVA_HOME names a folder that holds no Java for signal-cli", NextStep: installJava},
	},
	{
		[]string{"no 'java' command could be found", "Unable to locate a Java Runtime", "java: not found", "java: command not found"},
		&StartFailure{Cause: "signal-cli finds no Java", NextStep: installJava},
	},
	{
		[]string{"Could not create the Java Virtual Machine", "Error occurred during initialization of VM", "Unrecognized option:"},
		&StartFailure{Cause: "Java refuses the options that signal-cli is started with", NextStep: "correct JAVA_OPTS, SIGNAL_CLI_OPTS, JAVA_TOOL_OPTIONS or JDK_JAVA_OPTIONS"},
	},
	{
		[]string{"Missing required native library"},
		&StartFailure{Cause: "this build of signal-cli has no libsignal for this machine", NextStep: "install a build of signal-cli for this system and processor"},
	},
	{
		[]string{"signal-cli: error: unrecognized arguments"},
		&StartFailure{Cause: "this signal-cli is too old to know the options that wigwag gives it", NextStep: updateSignalCLI},
	},
	{
		[]string{"Invalid account (phone number)"},
		&StartFailure{Cause: "this signal-cli is too old to run an account that has no phone number", NextStep: updateSignalCLI},
	},
	{
		[]string{"[499]", "version is too old for the Signal-Server"},
		&StartFailure{Cause: Outdated.Cause(), NextStep: updateSignalCLI},
	},
	{
		[]string{"unmappable characters"},
		&StartFailure{
			Cause:    "Java cannot read the name of the state folder, since this machine has no UTF-8 locale or the name is not in UTF-8",
			NextStep: "install a UTF-8 locale, such as C.UTF-8, or choose a --state-dir whose path is plain ASCII",
		},
	},
	{
		[]string{"Failed to load config from", "Failed to parse configuration file"},
		&StartFailure{Cause: "signal-cli cannot read its own config file", NextStep: "correct or delete /etc/signal-cli/config.json"},
	},
	{
		[]string{
			"Write failed!", "Closed unexpectedly", "Connection closed!", "Connection refused", "Connection reset", "Failed to connect", "onnect timed out",
			"Network is unreachable", "No route to host", "UnknownHostException", "name resolution", "Name or service not known", "nodename nor servname",
			"[500]", "[502]", "[503]", "[504]",
		},
		ErrNoNetwork,
	},
}

// DiagnoseStart returns why a signal-cli that logged this could not start, or nil if that is not known.
func DiagnoseStart(log string) *StartFailure {
	for _, known := range startFailures {
		for _, sign := range known.signs {
			if strings.Contains(log, sign) {
				return known.failure
			}
		}
	}
	return nil
}

// maxQuotedBytes is how much of a log line is shown in an error.
const maxQuotedBytes = 300

// LastLogLine is the last line of a log that is worth quoting in an error. It may hold a phone number.
func LastLogLine(log string) string {
	last := ""
	for line := range strings.Lines(log) {
		isStackFrame := strings.HasPrefix(line, "\t")
		trimmed := strings.TrimSpace(line)
		if trimmed != "" && !isStackFrame && !EchoesJavaOptions(line) {
			last = trimmed
		}
	}
	return text.CutBytes(strings.ToValidUTF8(last, ""), maxQuotedBytes)
}

// EchoesJavaOptions reports whether a line of the log is Java repeating its options, which may hold a proxy's password.
func EchoesJavaOptions(line string) bool {
	return strings.HasPrefix(strings.TrimPrefix(line, "NOTE: "), "Picked up ")
}
