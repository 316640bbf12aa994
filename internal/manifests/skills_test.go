package manifests_test

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	hubtools "github.com/wigwag-mcp/wigwag/internal/hub/tools"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/tools"
	"github.com/wigwag-mcp/wigwag/internal/tool"
	"github.com/wigwag-mcp/wigwag/plugin"
)

type skill struct{ name, description, body string }

// The shims read a description as one line, which must be plain YAML.
var skillFormat = regexp.MustCompile(`^---\nname: ([a-z-]{1,64})\ndescription: (\w[^:#\n]{1,999})\n---\n((?s).+)$`)

func skills(t *testing.T) (all []skill) {
	paths, err := fs.Glob(plugin.Files, "skills/*/SKILL.md")
	check(t, err)
	for _, file := range paths {
		text, err := plugin.Files.ReadFile(file)
		check(t, err)
		parts := skillFormat.FindStringSubmatch(string(text))
		if parts == nil || parts[1] != path.Base(path.Dir(file)) || len(text) > 2000 {
			t.Fatalf("%s needs its folder's name, a one-line description and at most 2,000 bytes", file)
		}
		all = append(all, skill{parts[1], parts[2], parts[3]})
	}
	return all
}

// wordsOf lists a schema's fields and their allowed values.
func wordsOf(schema *jsonschema.Schema) (words []string) {
	if schema == nil {
		return nil
	}
	for name, property := range schema.Properties {
		words = append(append(words, name), wordsOf(property)...)
	}
	for _, value := range schema.Enum {
		words = append(words, value.(string))
	}
	return append(words, wordsOf(schema.Items)...)
}

// TestSkillsAgreeWithTheTools wants each tool in its toolset's skill, and each
// word in backquotes to be a tool, or to belong to one of the skill's own.
func TestSkillsAgreeWithTheTools(t *testing.T) {
	toolsOf := map[string][]*tool.Tool{"wigwag-hub": hubtools.All()}
	anywhere := []string{
		string(fault.Uncertain), string(fault.Pending), string(fault.Declined), string(fault.Forbidden),
		string(request.Approved), string(request.Expired), "wigwag trust", "wigwag captcha",
	}
	for _, declared := range new(tools.Provider).All() {
		name := "wigwag-" + declared.Toolset
		toolsOf[name], anywhere = append(toolsOf[name], declared.Tool), append(anywhere, declared.Name)
	}
	all := skills(t)
	if len(all) != len(toolsOf) {
		t.Errorf("there are %d skills for %d toolsets, the hub's included", len(all), len(toolsOf))
	}
	for _, s := range all {
		known := slices.Clone(anywhere)
		for _, own := range toolsOf[s.name] {
			known = slices.Concat(known, []string{own.Name}, wordsOf(own.InputSchema()), wordsOf(own.OutputSchema()))
			// The hub's briefing and setup message teach the rest of its tools.
			if s.name != "wigwag-hub" && !strings.Contains(s.body, "`"+own.Name+"`") {
				t.Errorf("%s does not mention %s", s.name, own.Name)
			}
		}
		for i, word := range strings.Split(s.body, "`") {
			if i%2 == 1 && !slices.Contains(known, word) {
				t.Errorf("%s names `%s`, which its tools do not have", s.name, word)
			}
		}
	}
}
