package work_test

import (
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/work"
)

func TestCommandsAsPeopleTypeThem(t *testing.T) {
	for message, want := range map[string][2]string{
		"/stop":              {work.Stop, ""},
		" /STOP. \n":         {work.Stop, ""},
		"／ｓｔｏｐ。":             {work.Stop, ""},
		"/mode  acceptEdits": {work.Mode, "acceptEdits"},
		"/model\u00a0Opus 4": {work.Model, "Opus 4"},
		"`/stop`":            {work.Stop, ""},
		"/stop?":             {work.Stop, ""},
		"/mode: plan":        {work.Mode, "plan"},
		"/new@Ada":           {work.New, "@Ada"},
		"/resume\n2":         {work.Resume, "2"},
	} {
		if name, argument, ok := work.ParseCommand(message); !ok || [2]string{name, argument} != want {
			t.Errorf("%q gave %q, %q, %v", message, name, argument, ok)
		}
	}
	for _, message := range []string{"", "/", "stop", "//stop", "/ stop", "/stopped", "/compact", "/new/file.go", "please /stop", "`/stop` is a command"} {
		if name, _, ok := work.ParseCommand(message); ok {
			t.Errorf("%q was taken for %s", message, name)
		}
	}
}
