package cli

import (
	"cmp"
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/wigwag-mcp/wigwag/internal/settings"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

var update = flag.Bool("update", false, "rewrite the generated parts of the reference")

func TestTheCommandReferenceIsFresh(t *testing.T) {
	root := newRoot(new(bool))
	table := testenv.TableHead("Command", "Does", "Own flags")
	for _, group := range root.Groups() {
		for _, cmd := range root.Commands() {
			if cmd.GroupID == group.ID {
				table += commandRows(cmd)
			}
		}
	}
	testenv.GeneratedSection(t, "../../docs/reference/commands.md", "commands", table, *update)
}

// commandRows describes a command and those below it.
func commandRows(cmd *cobra.Command) (rows string) {
	onlyHoldsOthers := cmd.HasSubCommands() && !cmd.HasLocalFlags()
	if !onlyHoldsOthers {
		usage := strings.TrimPrefix(cmd.Parent().CommandPath()+" "+cmd.Use, "wigwag ")
		rows = testenv.TableRow(testenv.CodeList(usage), cmd.Short, testenv.CodeList(ownFlags(cmd)...))
	}
	for _, sub := range cmd.Commands() {
		rows += commandRows(sub)
	}
	return rows
}

// ownFlags are a command's flags that are not settings.
func ownFlags(cmd *cobra.Command) (names []string) {
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		isSetting := slices.ContainsFunc(settings.All, func(s settings.Any) bool { return s.Describe().Name == f.Name })
		if !isSetting && !f.Hidden {
			names = append(names, "--"+f.Name)
		}
	})
	return names
}

func TestTheSettingsReferenceIsFresh(t *testing.T) {
	root := newRoot(new(bool))
	table := testenv.TableHead("Setting", "Meaning")
	for _, setting := range settings.All {
		spec := setting.Describe()
		name := spec.Name
		if !anyTakes(root, name) {
			name = cmp.Or(spec.Alias, spec.Variable())
		}
		meaning := spec.Usage
		if spec.Default != "" {
			meaning += " (default `" + spec.Default + "`)"
		}
		table += testenv.TableRow(testenv.CodeList(name), meaning)
	}
	testenv.GeneratedSection(t, "../../docs/reference/settings.md", "settings", table, *update)
}
