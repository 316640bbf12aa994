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

// everySignalTool is the argument that the reference names once.
const everySignalTool = "account"

// toolReference is docs/tools.md.
func toolReference() []byte {
	page := bytes.NewBufferString(referenceHead)
	page.WriteString("\n## Signal\n\n`wigwag mcp` serves these, and `wigwag list` prints their schemas. [The Signal tools](signal-tools.md) has their rules. " +
		"Each also takes `" + everySignalTool + "`, a label, where there are several.\n")
	usual := new(tools.Provider).Offered()
	for _, t := range new(tools.Provider).All() {
		toolset := fmt.Sprintf("Toolset `%s`. ", t.Toolset)
		if _, err := tools.Find(usual, t.Name); err != nil {
			toolset = fmt.Sprintf("Toolset `%s`, off by default. ", t.Toolset)
		}
		describe(page, t.Tool, toolset, everySignalTool)
	}
	page.WriteString("\n## The hub\n\n`wigwag serve` serves these at `/mcp`. [Agents](agents.md) has their rules. At `/mcp/shared`, each also takes `agent_key`.\n")
	for _, t := range hubtools.All() {
		describe(page, t, "", "")
	}
	return page.Bytes()
}

// asText keeps a description from being read as HTML, emphasis or the end of a cell.
var asText = strings.NewReplacer("<", "&lt;", "|", `\|`, "*", `\*`, "\n", " ")

func describe(page *bytes.Buffer, t *tool.Tool, lead, omit string) {
	fmt.Fprintf(page, "\n### `%s`\n\n%s%s\n", t.Name, lead, asText.Replace(t.Description))
	if lines := arguments(t.InputSchema(), "", omit); lines != "" {
		page.WriteString("\n" + lines)
	}
}

func arguments(schema *jsonschema.Schema, indent, omit string) (lines string) {
	for _, name := range schema.PropertyOrder {
		if name == omit {
			continue
		}
		argument, shown := schema.Properties[name], "`"+name+"`"
		if slices.Contains(schema.Required, name) {
			shown = "**" + shown + "**"
		}
		line := fmt.Sprintf("%s- %s (%s): %s", indent, shown, kindOf(argument), asText.Replace(argument.Description))
		lines += strings.TrimSuffix(line, ": ") + "\n" + arguments(cmp.Or(argument.Items, argument), indent+"  ", "")
	}
	return lines
}

func kindOf(s *jsonschema.Schema) string {
	if s.Items != nil {
		return "list of " + kindOf(s.Items) + "s"
	}
	var choices []string
	for _, choice := range s.Enum {
		choices = append(choices, fmt.Sprintf("`%v`", choice))
	}
	return cmp.Or(strings.Join(choices, ", "), s.Type)
}
