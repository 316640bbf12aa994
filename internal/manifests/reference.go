package manifests

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	hubtools "github.com/wigwag-mcp/wigwag/internal/hub/tools"
	"github.com/wigwag-mcp/wigwag/internal/signal/tools"
	"github.com/wigwag-mcp/wigwag/internal/tool"
)

const referenceHead = "# Tool reference\n\n" +
	"<!-- Generated from the tools' declarations by `go test ./internal/manifests -update`. -->\n\n" +
	"Each tool, in the words that an agent sees. Required arguments are **bold**.\n"

// accountArgument is taken by every Signal tool, so the reference names it once.
const accountArgument = "account"

// toolReference is docs/tools.md.
func toolReference() []byte {
	page := bytes.NewBufferString(referenceHead)
	page.WriteString("\n## Signal\n\n`wigwag mcp` serves these, and `wigwag list` prints their schemas. [The Signal tools](signal-tools.md) has their rules. " +
		"Each also takes `" + accountArgument + "`, a label, where there are several.\n")
	onByDefault := new(tools.Provider).Offered()
	for _, t := range new(tools.Provider).All() {
		toolset := fmt.Sprintf("Toolset `%s`. ", t.Toolset)
		if _, err := tools.Find(onByDefault, t.Name); err != nil {
			toolset = fmt.Sprintf("Toolset `%s`, off by default. ", t.Toolset)
		}
		writeTool(page, t.Tool, toolset, accountArgument)
	}
	page.WriteString("\n## The hub\n\n`wigwag serve` serves these at `/mcp`. [Agents](agents.md) has their rules. At `/mcp/shared`, each also takes `agent_key`.\n")
	for _, t := range hubtools.All() {
		writeTool(page, t, "", "")
	}
	return page.Bytes()
}

// escapeMarkdown keeps a description from being read as HTML, emphasis or the end of a cell.
var escapeMarkdown = strings.NewReplacer("<", "&lt;", "|", `\|`, "*", `\*`, "\n", " ")

// writeTool writes a tool's section. lead comes before its description, and omit
// names an argument to leave out.
func writeTool(page *bytes.Buffer, t *tool.Tool, lead, omit string) {
	fmt.Fprintf(page, "\n### `%s`\n\n%s%s\n", t.Name, lead, escapeMarkdown.Replace(t.Description))
	if lines := argumentList(t.InputSchema(), "", omit); lines != "" {
		page.WriteString("\n" + lines)
	}
}

// argumentList is a Markdown list of an object's properties, with nested objects as sub-lists.
func argumentList(schema *jsonschema.Schema, indent, omit string) (lines string) {
	for _, name := range schema.PropertyOrder {
		if name == omit {
			continue
		}
		argument, shown := schema.Properties[name], "`"+name+"`"
		if slices.Contains(schema.Required, name) {
			shown = "**" + shown + "**"
		}
		line := fmt.Sprintf("%s- %s (%s): %s", indent, shown, typeName(argument), escapeMarkdown.Replace(argument.Description))
		lines += strings.TrimSuffix(line, ": ") + "\n" + argumentList(cmp.Or(argument.Items, argument), indent+"  ", "")
	}
	return lines
}

// typeName is a schema's type in words, or its allowed values if it lists them.
func typeName(s *jsonschema.Schema) string {
	if s.Items != nil {
		return "list of " + typeName(s.Items) + "s"
	}
	var choices []string
	for _, choice := range s.Enum {
		choices = append(choices, fmt.Sprintf("`%v`", choice))
	}
	return cmp.Or(strings.Join(choices, ", "), s.Type)
}
