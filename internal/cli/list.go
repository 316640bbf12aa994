package cli

import (
	"context"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/wigwag-mcp/wigwag/internal/settings"
	"github.com/wigwag-mcp/wigwag/internal/signal/tools"
)

// A listedTool is one entry of `wigwag list`, in the format of signal-tools.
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
		RunE:  run(listTools),
	}
	settings.AddFlags(cmd.Flags(), selectionSpecs...)
	settings.AddFlags(cmd.Flags(), toolSpecs...)
	return cmd
}

func listTools(_ context.Context, c *call) error {
	provider, err := c.toolProvider()
	if err != nil {
		return err
	}
	listed := []listedTool{} // With no tools, this prints [] and not null.
	for _, t := range provider.Offered() {
		listed = append(listed, listedTool{
			ID:           t.Name,
			Title:        t.Title,
			Intent:       t.Intent,
			Description:  t.Description,
			Toolset:      t.Toolset,
			Class:        t.Class,
			Annotations:  t.Definition().Annotations,
			InputSchema:  t.InputSchema(),
			OutputSchema: t.OutputSchema(),
		})
	}
	return c.printLine(listed)
}
