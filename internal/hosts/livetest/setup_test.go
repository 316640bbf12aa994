package livetest

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

func TestTheAdaptersAreThoseThatUsersGet(t *testing.T) {
	requireIsolation(t)
	for _, host := range hosts.WithACP() {
		adapter := host.ACP.Adapter
		if adapter == nil {
			continue
		}
		script := testenv.Must(filepath.EvalSymlinks(testenv.Must(exec.LookPath(adapter.Program))))
		var installed struct{ Name, Version string }
		testenv.Check(t, json.Unmarshal(testenv.Must(os.ReadFile(filepath.Join(script, "../../package.json"))), &installed))
		if got := installed.Name + "@" + installed.Version; got != adapter.Package {
			t.Errorf("these tests run %s, but wigwag fetches %s", got, adapter.Package)
		}
	}
}

// OpenCode is left out: with no account, it falls back on its maker's free models.
func TestAHostThatIsNotSignedInSaysWhatToRun(t *testing.T) {
	t.Parallel()
	for _, host := range []hosts.Host{hosts.ClaudeCode, hosts.Codex, hosts.GeminiCLI} {
		t.Run(host.Name, func(t *testing.T) {
			d := newDesk(t)
			for _, variable := range []string{"ANTHROPIC_API_KEY", "GEMINI_API_KEY", "GOOGLE_GEMINI_BASE_URL"} {
				d.unset(variable)
			}
			d.write(".codex/config.toml", "")
			d.write(".gemini/settings.json", "{}")
			o := d.up(host)
			o.say("Hello.")
			o.awaitPost("`" + host.ACP.SignIn + "`")
		})
	}
}
