package manifests_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	hubtools "github.com/wigwag-mcp/wigwag/internal/hub/tools"
	"github.com/wigwag-mcp/wigwag/internal/signal/tools"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
	"github.com/wigwag-mcp/wigwag/internal/tool"
)

const toolReference = repo + "/docs/reference/tools.md"

func TestTheHubToolReferenceIsFresh(t *testing.T) {
	var sections []string
	for _, declared := range hubtools.All() {
		sections = append(sections, toolSection(declared, ""))
	}
	testenv.GeneratedSection(t, toolReference, "hub", strings.Join(sections, "\n"), *update)
}

func TestTheSignalToolReferenceIsFresh(t *testing.T) {
	var sections []string
	for _, declared := range new(tools.Provider).All() {
		sections = append(sections, toolSection(declared.Tool, fmt.Sprintf(" Toolset `%s`.", declared.Toolset)))
	}
	testenv.GeneratedSection(t, toolReference, "signal", strings.Join(sections, "\n"), *update)
}

// escapeMarkdown keeps a description from being read as HTML or emphasis.
var escapeMarkdown = strings.NewReplacer("<", "&lt;", "*", `\*`, "\n", " ")

// toolSection says what a tool does, takes and gives. Of its description it
// has the first sentence, since the rest is advice to a model.
func toolSection(t *tool.Tool, note string) string {
	does, _, _ := strings.Cut(strings.TrimSuffix(t.Description, "."), ". ")
	result := testenv.CodeList(t.OutputSchema().PropertyOrder...)
	section := fmt.Sprintf("### `%s`\n\n%s.%s Gives %s.\n", t.Name, escapeMarkdown.Replace(does), note, result)
	if arguments := argumentList(t.InputSchema(), ""); arguments != "" {
		section += "\n" + arguments
	}
	return section
}

// argumentList is a Markdown list of an object's properties, with nested objects as sub-lists.
func argumentList(schema *jsonschema.Schema, indent string) (lines string) {
	for _, name := range schema.PropertyOrder {
		if name == "account" {
			continue // Every Signal tool takes it, so the page names it once.
		}
		argument, shown := schema.Properties[name], "`"+name+"`"
		if slices.Contains(schema.Required, name) {
			shown = "**" + shown + "**"
		}
		if kind := typeName(argument); kind != "string" {
			shown += " (" + kind + ")"
		}
		if argument.Description != "" {
			shown += ": " + escapeMarkdown.Replace(argument.Description)
		}
		lines += indent + "- " + shown + "\n"
		lines += argumentList(cmp.Or(argument.Items, argument), indent+"  ")
	}
	return lines
}

// typeName is a schema's type in words, or its allowed values if it lists them.
func typeName(s *jsonschema.Schema) string {
	if s.Items != nil {
		return "list"
	}
	var choices []string
	for _, choice := range s.Enum {
		choices = append(choices, fmt.Sprint(choice))
	}
	return cmp.Or(testenv.CodeList(choices...), s.Type)
}
