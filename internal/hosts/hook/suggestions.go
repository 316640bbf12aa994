package hook

// With a prompt, Claude Code suggests changes that would keep it from asking again. This file puts them into words.

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/credential"
	"github.com/wigwag-mcp/wigwag/internal/request"
)

// A suggestion is one change to Claude Code's permissions.
type suggestion struct {
	Type, Destination string
	Behavior          string
	Rules             []struct{ ToolName, RuleContent string }
	Directories       []string
	Mode              string
}

// reaches says how far a change holds, by where it is kept.
var reaches = map[string]string{
	"session":         "for this session",
	"localSettings":   "in this project",
	"projectSettings": "in this project's shared settings",
	"userSettings":    "in all your projects",
}

// describeSuggestions returns the words of the wider choice that takes all of them.
// It is empty if there are none, or if the words would leave anything out.
func describeSuggestions(raw json.RawMessage) string {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.DisallowUnknownFields()
	var suggestions []suggestion
	if err := decoder.Decode(&suggestions); err != nil {
		return ""
	}
	var changes []string
	for _, suggested := range suggestions {
		change, reach := suggested.describe(), reaches[suggested.Destination]
		if change == "" || reach == "" {
			return ""
		}
		changes = append(changes, change+" "+reach)
	}
	if len(changes) == 0 {
		return ""
	}
	return credential.Mask("Always " + strings.Join(changes, ", and "))
}

// describe is empty for a kind of change that wigwag does not know.
func (s suggestion) describe() string {
	var names []string
	switch {
	case s.Type == "addRules" && s.Behavior == "allow" && len(s.Rules) > 0:
		for _, rule := range s.Rules {
			name := "every use of " + rule.ToolName
			if rule.RuleContent != "" {
				name = rule.ToolName + "(" + rule.RuleContent + ")"
			}
			names = append(names, name)
		}
		return "allow " + strings.Join(names, " and ")
	case s.Type == "addDirectories" && len(s.Directories) > 0:
		for _, folder := range s.Directories {
			names = append(names, request.QuoteName(folder))
		}
		return "allow access to " + strings.Join(names, " and ")
	case s.Type == "setMode" && s.Mode == "acceptEdits":
		return "accept edits"
	}
	return ""
}
