package card

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/credential"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/runner/acp"
	"github.com/wigwag-mcp/wigwag/internal/runner/transcript"
	"github.com/wigwag-mcp/wigwag/internal/text"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// maxRemark bounds what the model or the host says about a call, which proves nothing.
const maxRemark = 1000

var (
	errTooLong     = fmt.Errorf("it is over %d characters, which is too long to show whole", request.MaxLongAction)
	errSaysNothing = errors.New("the host did not say what would happen")
)

// Permission is the request for a host's prompt. It shows all of the call's input, but
// for the tokens in it, or fails. host is its title, and folder is where the agent works.
func Permission(host, folder string, call acp.ToolCall, options Options) (work.Ask, error) {
	action, remark := readCall(call)
	action.Host = host
	action.Folder = transcript.Exact(resolve(action.Folder, folder))

	var remarks []string
	if strings.Contains(action.Text(), credential.Masked) {
		remarks = append(remarks, request.MaskedRemark)
	}
	if remark = transcript.Line(remark, maxRemark); remark != "" {
		remarks = append(remarks, request.UncheckedLabel+remark)
	}
	ask := work.Ask{
		Kind: request.Approval, ToolCall: &action, Context: strings.Join(remarks, " "),
		Choices: options.choiceNames(), MustChoose: options.once == "",
	}
	if utf8.RuneCountInString(action.Text()) > request.MaxLongAction {
		return work.Ask{}, errTooLong
	}
	if ask.Spec().Validate() != nil {
		return work.Ask{}, errSaysNothing
	}
	return ask, nil
}

// readCall gives a call as a diff, a command or a plan where it is one, and otherwise as all that the host has said of it.
func readCall(call acp.ToolCall) (action request.Action, remark string) {
	action.Tool = transcript.Line(cmp.Or(call.Name, call.Kind, "a tool"), work.MaxLine)
	input, isObject := inputOf(call)
	diffs := call.Diffs()
	switch {
	case !isObject:
		return anyCall(call), ""
	case len(diffs) > 0:
		action.Diff = input.takeDiffs(diffs)
		remark = call.Text()
	case input.hasCommand():
		action.Command = transcript.Exact(input.takeCommand())
		action.Folder = resolve(input.takeText("workdir"), input.takeText("cwd"))
		action.Tool = commandTool(call)
		remark = input.takeText("description")
	case hasCommandInTitle(call):
		action.Command = transcript.Exact(call.Title)
		if named := geminiFolder().FindStringSubmatch(call.Text()); named != nil {
			action.Folder = named[1]
		}
		action.Tool = commandTool(call)
		remark = call.Text()
	case input.text("plan") != "":
		action.Plan = transcript.Exact(input.takeText("plan"))
	case call.Kind == "switch_mode" && strings.TrimSpace(call.Text()) != "":
		action.Plan = transcript.Exact(call.Text())
	default:
		return anyCall(call), ""
	}
	action.Arguments = input.arguments()
	return action, remark
}

// hasCommandInTitle recognizes Gemini CLI's shape, whose text only names the folder. Under any other text, the title may be a mere description.
func hasCommandInTitle(call acp.ToolCall) bool {
	if call.Kind != "execute" || call.HasInput() || strings.TrimSpace(call.Title) == "" {
		return false
	}
	words := call.Text()
	return words == "" || strings.HasPrefix(words, "[current working directory ") || geminiFolder().MatchString(words)
}

var geminiFolder = text.LazyRegexp(`(?s)^\[in (.+?)\](?:$| \(| \[)`)

// resolve returns where a call runs, given the folder that it names, which may be empty or relative to base.
func resolve(named, base string) string {
	if filepath.IsAbs(named) {
		return named
	}
	return filepath.Join(base, named)
}

// commandTool names a tool that takes a command, unless it is simply the host's shell.
func commandTool(call acp.ToolCall) string {
	if call.Kind == "execute" {
		return request.ShellTool
	}
	return toolName(call)
}

func toolName(call acp.ToolCall) string {
	return cmp.Or(transcript.Line(cmp.Or(call.Name, call.Title, call.Kind), work.MaxLine), "a tool")
}

// anyCall lists all that is known of a call. Some hosts give its arguments only in the title.
func anyCall(call acp.ToolCall) request.Action {
	lines := []string{call.Title}
	var indented bytes.Buffer
	if call.HasInput() && json.Indent(&indented, credential.MaskJSON(call.RawInput), "", " ") == nil {
		lines = append(lines, indented.String())
	}
	lines = append(lines, call.Text())
	for _, location := range call.Locations {
		lines = append(lines, "At: "+request.QuoteName(location.Path))
	}
	for _, diff := range call.Diffs() {
		lines = append(lines, "File: "+request.QuoteName(diff.Path), transcript.FileDiff(diff).Lines)
	}
	lines = slices.DeleteFunc(lines, func(line string) bool { return line == "" })
	return request.Action{Tool: toolName(call), Input: transcript.Exact(strings.Join(lines, "\n"))}
}

// callInput holds the fields of a call's input that have not been shown yet.
type callInput map[string]json.RawMessage

// inputOf reads a call's input, which counts as an empty object if there is none.
func inputOf(call acp.ToolCall) (input callInput, isObject bool) {
	if !call.HasInput() {
		return nil, true
	}
	err := json.Unmarshal(call.RawInput, &input)
	return input, err == nil
}

// text is a field that is a string with something in it, or "".
func (in callInput) text(name string) string {
	var value string
	_ = json.Unmarshal(in[name], &value) // Anything else leaves it empty.
	if strings.TrimSpace(value) == "" {
		return ""
	}
	return value
}

func (in callInput) takeText(name string) string {
	value := in.text(name)
	if value != "" {
		delete(in, name)
	}
	return value
}

// command reads a command line, or a list of words.
func (in callInput) command() string {
	var words []string
	if json.Unmarshal(in["command"], &words) != nil {
		return in.text("command")
	}
	for i, word := range words {
		words[i] = text.ShellQuote(word)
	}
	return strings.Join(words, " ")
}

func (in callInput) hasCommand() bool { return in.command() != "" }

func (in callInput) takeCommand() string {
	command := in.command()
	delete(in, "command")
	return command
}

// takeDiffs draws the changes, and drops the fields that only repeat them.
func (in callInput) takeDiffs(diffs []acp.Diff) []request.FileDiff {
	var files []request.FileDiff
	var shown []string
	for _, diff := range diffs {
		files = append(files, transcript.FileDiff(diff))
		shown = append(shown, diff.Path, diff.NewText)
		if diff.OldText != nil {
			shown = append(shown, *diff.OldText)
		}
	}
	for name := range in {
		value := in.text(name)
		isShown := value != "" && slices.Contains(shown, value)
		// A command stays, even if it reads the same as a text that is written.
		if isShown && name != "command" {
			delete(in, name)
		}
	}
	in.takeText("diff") // OpenCode gives the same change as a patch too.
	return files
}

// arguments lists the remaining fields by name.
func (in callInput) arguments() []request.Argument {
	var arguments []request.Argument
	for _, name := range slices.Sorted(maps.Keys(in)) {
		var value bytes.Buffer
		_ = json.Compact(&value, credential.MaskJSON(in[name])) // It was decoded from valid JSON.
		arguments = append(arguments, request.Argument{Name: transcript.Exact(name), Value: transcript.Clean(value.String())})
	}
	return arguments
}
