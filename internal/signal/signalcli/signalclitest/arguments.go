package signalclitest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// Values of --receive-mode.
const (
	OnStart      = "on-start"
	OnConnection = "on-connection"
	Manual       = "manual"
)

// exitError ends a run with a code and a line on stderr.
type exitError struct {
	code    int
	message string
}

func (e *exitError) Error() string { return e.message }

func exitWith(code int, format string, args ...any) error {
	return &exitError{code: code, message: fmt.Sprintf(format, args...)}
}

var (
	shortFlags = map[string]string{"-a": "--account", "-c": "--config", "--data-dir": "--config", "-o": "--output", "-v": "--verbose", "-n": "--name"}
	// In these lists, a flag that takes a value ends in "=".
	receiveFlags = []string{"--receive-mode=", "--ignore-attachments", "--ignore-stories", "--ignore-avatars", "--ignore-stickers", "--send-read-receipts"}
	// commandFlags has each command's flags, and under "" the global ones.
	commandFlags = map[string][]string{
		"":             {"--version", "--verbose", "--scrub-log", "--config=", "--account=", "--output=", "--log-file=", "--trust-new-identities=", "--service-environment="},
		"daemon":       append([]string{"--socket=", "--tcp=", "--http=", "--no-receive-stdout"}, receiveFlags...),
		"jsonRpc":      receiveFlags,
		"link":         {"--name="},
		"listAccounts": {},
	}
	flagChoices = map[string][]string{
		"--receive-mode":         {OnStart, OnConnection, Manual},
		"--output":               {"plain-text", "json"},
		"--trust-new-identities": {"on-first-use", "always", "never"},
		"--service-environment":  {"live", "staging"},
	}
)

const daemonUsage = `usage: signal-cli daemon [-h] [--dbus] [--dbus-system]
                  [--bus-name BUS_NAME] [--socket [SOCKET]] [--tcp [TCP]]
                  [--http [HTTP]] [--no-receive-stdout]
                  [--receive-mode {on-start,on-connection,manual}]
                  [--ignore-attachments] [--ignore-stories]
                  [--send-read-receipts]
`

// parseArguments reads a command line as signal-cli does, and returns the flags by long name. A switch has
// the value "on". A global flag counts only before the command. Unlike in signal-cli, --socket, --tcp
// and --http need an address, since no test may listen on a default one.
func parseArguments(args []string) (command string, flags map[string]string, err error) {
	flags = map[string]string{}
	for i := 0; i < len(args); i++ {
		name, inlineValue, hasInlineValue := strings.Cut(args[i], "=")
		if long, ok := shortFlags[name]; ok {
			name = long
		}
		_, isCommand := commandFlags[name]
		isSwitch := slices.Contains(commandFlags[command], name)
		takesValue := slices.Contains(commandFlags[command], name+"=")
		valueFollows := i+1 < len(args) && !strings.HasPrefix(args[i+1], "-")
		switch {
		case isCommand && command == "":
			command = name
		case isSwitch:
			flags[name] = "on"
		case !takesValue:
			return "", nil, usageError(command, "unrecognized arguments: '%s'", args[i])
		case hasInlineValue:
			flags[name] = inlineValue
		case valueFollows:
			i++
			flags[name] = args[i]
		default:
			return "", nil, usageError(command, "argument %s: expected one argument", name)
		}
		if choices := flagChoices[name]; choices != nil && !slices.Contains(choices, flags[name]) {
			return "", nil, usageError(command, "argument %s: invalid choice: '%s'", name, flags[name])
		}
	}
	if command == "" && flags["--version"] == "" {
		return "", nil, usageError(command, "too few arguments")
	}
	return command, flags, nil
}

func usageError(command, format string, args ...any) error {
	usage := "usage: signal-cli [-h] ...\n"
	if command == "daemon" {
		usage = daemonUsage
	}
	return exitWith(signalcli.ExitUser, "%ssignal-cli: error: %s", usage, fmt.Sprintf(format, args...))
}
