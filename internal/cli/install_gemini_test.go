//go:build unix

package cli

import (
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/secret"
)

func TestInstallReplacesTheGeminiPolicyThatDrewWarnings(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	h, url := startHub(t)
	key := h.Connect("Shop").Key
	m.run(key, 0, "is on the hub", "install", "gemini-cli", "--hub", url)
	const policyFile, recordFile = ".gemini/policies/wigwag-hub.toml", ".local/share/wigwag/installed.json"
	m.has(policyFile, "mcpName = \"wigwag-hub\"\ntoolName = \"mcp_wigwag-hub_reply\"", `!"reply"`, `!"ask_owner"`, "!set_wake_link")

	// Release 0.1.0 gave every tool its bare name.
	current := m.text(policyFile)
	released := strings.ReplaceAll(current, "mcp_wigwag-hub_", "")
	m.put(policyFile, released)
	m.put(recordFile, strings.ReplaceAll(m.text(recordFile), secret.Digest(current), secret.Digest(released)))

	m.run(key, 0, "is on the hub", "install", "gemini-cli", "--hub", url)
	if got := m.text(policyFile); got != current {
		t.Errorf("the policy is still:\n%s", got)
	}
}
