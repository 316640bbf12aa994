package cli

import (
	"context"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/wigwag-mcp/wigwag/internal/settings"
	"github.com/wigwag-mcp/wigwag/internal/signal/tools"
)

type listedTool struct {
	ID           string               `json:"id"`
	Title        string               `json:"title"`
	Intent       string               `json:"intent,omitempty"`
	Description  string               `json:"description"`
	Toolset      string               `json:"toolset"`
	Class        tools.Class          `json:"class"`
	Annotations  *mcp.ToolAnnotations `json:"annotations"`
	InputSchema  *jsonschema.Schema   `json:"input_schema"`
	OutputSchema *jsonschema.Schema   `json:"output_schema"`
}

func listCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list",
		Short: "Print the Signal tools that are on, as JSON",
		Args:  cobra.NoArgs,
		RunE: run(func(_ context.Context, c *call) error {
			provider, err := c.toolProvider()
			if err != nil {
				return err
			}
			listed := []listedTool{}
			for _, t := range provider.Offered() {
				listed = append(listed, listedTool{
					t.Name, t.Title, t.Intent, t.Description, t.Toolset, t.Class, t.Definition().Annotations, t.InputSchema(), t.OutputSchema(),
				})
			}
			return c.printLine(listed)
		}),
	}
	settings.AddFlags(cmd.Flags(), selectionSpecs...)
	settings.AddFlags(cmd.Flags(), toolSpecs...)
	return cmd
}
