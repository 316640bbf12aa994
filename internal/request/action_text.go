package request

import (
	"strconv"
	"strings"
	"unicode"
)

// ShellTool is what hosts call the tool that runs a command.
const ShellTool = "Bash"

// Text draws the action as plain text, for Signal, mail, notifications and the API:
//
//	Claude Code wants to run a command in /shop, with timeout=5000:
//	rm -rf build
//
// Everything but the body is on the first line, so no line of the body can pass
// for one of ours. It is left to each channel to spell out invisible characters.
func (a Action) Text() string {
	heading := a.Host + " wants to " + a.intent()
	if a.Folder != "" {
		heading += " in " + QuoteName(a.Folder)
	}
	if len(a.Arguments) > 0 {
		heading += ", with " + a.listArguments()
	}
	return heading + ":\n" + a.body()
}

// intent says what the call does, and names its tool unless that goes without saying.
func (a Action) intent() string {
	tool := QuoteName(a.Tool)
	switch {
	case a.Command != "" && a.Tool == ShellTool:
		return "run a command"
	case a.Command != "":
		return "run a command (" + tool + ")"
	case len(a.Diff) == 1:
		return "change a file (" + tool + ")"
	case len(a.Diff) > 1:
		return "change " + strconv.Itoa(len(a.Diff)) + " files (" + tool + ")"
	case a.Plan != "":
		return "follow a plan (" + tool + ")"
	}
	return "use " + tool
}

func (a Action) listArguments() string {
	pairs := make([]string, len(a.Arguments))
	for i, argument := range a.Arguments {
		pairs[i] = QuoteName(argument.Name) + "=" + argument.Value
	}
	return strings.Join(pairs, ", ")
}

// body is the command, diff, plan or input. A valid action has only one of them.
func (a Action) body() string {
	files := make([]string, len(a.Diff))
	for i, file := range a.Diff {
		files[i] = file.text()
	}
	return a.Command + strings.Join(files, "\n") + a.Plan + a.Input
}

func (f FileDiff) text() string {
	label := "File: "
	if f.Whole {
		label = "Whole file: "
	}
	return label + QuoteName(f.Path) + "\n" + strings.TrimSuffix(f.Lines, "\n")
}

// QuoteName returns the name of a tool, folder, file or argument for use in a
// sentence. It quotes a name that could otherwise be read as more than a name.
func QuoteName(name string) string {
	breaksOut := func(r rune) bool { return r == ' ' || r == '"' || !unicode.IsPrint(r) }
	if name == "" || strings.ContainsFunc(name, breaksOut) {
		return strconv.Quote(name)
	}
	return name
}
