package request_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/request"
)

// What tools can send is tested through them, in package parity. These tests cover the rest.

func TestActionsAsText(t *testing.T) {
	for want, action := range map[string]request.Action{
		"Codex wants to run a command:\nls":           {Host: "Codex", Tool: "Bash", Command: "ls"},
		"Codex wants to run a command (shell):\nls":   {Host: "Codex", Tool: "shell", Command: "ls"},
		"Codex wants to follow a plan (Plan):\n1. Go": {Host: "Codex", Tool: "Plan", Plan: "1. Go"},
		`Codex wants to use "a:\nb" in "/my shop", with "x y"=1, z="2":` + "\n{}": {
			Host: "Codex", Tool: "a:\nb", Folder: "/my shop", Input: "{}",
			Arguments: []request.Argument{{Name: "x y", Value: "1"}, {Name: "z", Value: `"2"`}},
		},
		"Codex wants to change 2 files (patch):\nFile: a\n@@ -1 +1 @@\n-x\n+y\nWhole file: \"b\\n+\"\n+z": {
			Host: "Codex", Tool: "patch",
			Diff: []request.FileDiff{{Path: "a", Lines: "@@ -1 +1 @@\n-x\n+y\n"}, {Path: "b\n+", Lines: "+z", Whole: true}},
		},
	} {
		spec := request.Spec{Kind: request.Approval, Action: &action}
		if err := spec.Validate(); err != nil {
			t.Errorf("%q: %v", want, err)
		}
		if got := spec.Text(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestMisleadingActionsAreRefused(t *testing.T) {
	diff := func(path, lines string) func(*request.Spec) {
		return func(s *request.Spec) {
			s.Action.Command = ""
			s.Action.Diff = []request.FileDiff{{Path: path, Lines: lines}}
		}
	}
	argument := func(value string) func(*request.Spec) {
		return func(s *request.Spec) { s.Action.Arguments = []request.Argument{{Name: "a", Value: value}} }
	}
	for _, tt := range []struct {
		name, refusal string
		change        func(*request.Spec)
	}{
		{"other words beside it", "action must be empty", func(s *request.Spec) { s.Subject = "only lists" }},
		{"in a question", "A question has no tool_call", func(s *request.Spec) { s.Kind = request.Question }},
		{"no host", "host", func(s *request.Spec) { s.Action.Host = " " }},
		{"a host that ends the heading", "host", func(s *request.Spec) { s.Action.Host = "Codex wants to use Read:\nx" }},
		{"a long host", "host", func(s *request.Spec) { s.Action.Host = strings.Repeat("a", request.MaxHostName+1) }},
		{"no tool", "tool is blank", func(s *request.Spec) { s.Action.Tool = "" }},
		{"no body", "exactly one", func(s *request.Spec) { s.Action.Command = "" }},
		{"two bodies", "exactly one", func(s *request.Spec) { s.Action.Plan = "only lists" }},
		{"a blank body", "shows nothing", func(s *request.Spec) { s.Action.Command = " \n" }},
		{"a carriage return", "carriage return", func(s *request.Spec) { s.Action.Command = "ls \\\r\nrm x" }},
		{"broken text", "UTF-8", func(s *request.Spec) { s.Action.Folder = "/\xff" }},
		{"a long command", "limit is 20000", func(s *request.Spec) { s.Action.Command = strings.Repeat("x", request.MaxText) }},
		{"a value that is two arguments", "arguments[0]", argument("1, sandbox=true")},
		{"a value on two lines", "arguments[0]", argument("[\n1]")},
		{"a diff without a path", "diff[0]", diff("", "+a")},
		{"a diff without lines", "diff[0]", diff("a", "")},
		{"a line that names another file", "diff[0]", diff("a", "+a\nFile: b\n+b")},
	} {
		spec := request.Spec{Kind: request.Approval, Action: &request.Action{Host: "Codex", Tool: "Bash", Command: "ls"}}
		tt.change(&spec)
		_, err := spec.Clean()
		if !fault.Is(err, fault.InvalidArgument) || !strings.Contains(err.Error(), tt.refusal) {
			t.Errorf("%s gave %v, want a refusal with %q", tt.name, err, tt.refusal)
		}
	}
}

func TestCleanKeepsTheSpacingThatAShellTakesForPartOfAWord(t *testing.T) {
	for _, command := range []string{"rm notes\r", "rm notes\u00a0", "rm notes\u2028", "\u3000ls", "\vls"} {
		spec, err := request.Spec{Kind: request.Approval, Subject: " \t" + command + " \r\n"}.Clean()
		if err != nil {
			t.Fatal(err)
		}
		if spec.Subject != command {
			t.Errorf("%q became %q", command, spec.Subject)
		}
	}
}

func TestCleanLeavesAnActionAsItIs(t *testing.T) {
	action := request.Action{Host: "Codex", Tool: "Bash", Command: " ls \n"}
	given := action
	spec, err := request.Spec{Kind: request.Approval, Action: &given}.Clean()
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(*spec.Action, action) {
		t.Errorf("it became %+v", *spec.Action)
	}
}
