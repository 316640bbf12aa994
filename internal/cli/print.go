package cli

import (
	"encoding/json"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"
)

// addJSONFlag adds the --json that [call.print] obeys.
func addJSONFlag(cmd *cobra.Command) {
	cmd.Flags().Bool("json", false, "print the result as JSON")
}

func (c *call) wantsJSON() bool { return c.boolFlag("json") }

// print writes result as one line of JSON under --json, and text otherwise.
func (c *call) print(result any, text string) error {
	if c.wantsJSON() {
		return c.printLine(result)
	}
	_, err := fmt.Fprintln(c.cmd.OutOrStdout(), strings.TrimRight(text, "\n"))
	return err
}

// printLine writes value as one line of JSON.
func (c *call) printLine(value any) error {
	out := json.NewEncoder(c.cmd.OutOrStdout())
	out.SetEscapeHTML(false)
	return out.Encode(value)
}

// cellEscaper keeps a name from posing as another row or column.
var cellEscaper = strings.NewReplacer("\n", `\u000a`, "\t", `\u0009`)

// table lines up one row for each item under header, whose columns are
// separated by tabs. Without items it returns whenEmpty.
func table[T any](header string, items []T, row func(T) []string, whenEmpty string) string {
	if len(items) == 0 {
		return whenEmpty
	}
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	lines := []string{header}
	for _, item := range items {
		var cells []string
		for _, cell := range row(item) {
			cells = append(cells, cellEscaper.Replace(cell))
		}
		lines = append(lines, strings.Join(cells, "\t"))
	}
	// Writing to a strings.Builder cannot fail.
	_, _ = columns.Write([]byte(strings.Join(lines, "\n") + "\n"))
	_ = columns.Flush()
	return text.String()
}

// localTime formats t for a table cell.
func localTime(t time.Time) string {
	if t.IsZero() {
		return "never"
	}
	return t.Local().Format("2006-01-02 15:04")
}
