package request

import "github.com/wigwag-mcp/wigwag/internal/credential"

// These remarks stand under a tool call that waits for approval, whether a hook or the runner asks.
const (
	// MaskedRemark is for a call from which a secret was taken out.
	MaskedRemark = "Secrets are shown as " + credential.Masked + "."
	// UncheckedLabel starts the model's own account of a call, which proves nothing.
	UncheckedLabel = "The agent's own words, unchecked: "
)
