package acptest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// QueueLogName is the file in its folder to which the `codex` of [DeskPath] appends each call's arguments.
const QueueLogName = "codex-queue.log"

// fakeCodex refuses the message REFUSE as the real one does an unknown session, warns of STUCK as it does
// without its daemon, and holds HANG until its folder has a file "gate".
const fakeCodex = `#!/bin/sh
[ "$1" = queue ] || exit 0
{ printf '%s|' "$@"; echo "$WIGWAG_RUNNER"; } >>` + QueueLogName + `
case $3 in
--message=REFUSE) echo "Error: failed to queue session message: no rollout found" >&2; exit 1 ;;
--message=STUCK) echo "Warning: message was queued, but could not resume thread" >&2 ;;
--message=HANG) while [ ! -e gate ] && [ -e ` + QueueLogName + ` ]; do sleep 0.05; done ;;
esac
`

// DeskPath returns a PATH on which the scripted agent is Claude Code's adapter, beside stand-ins for `claude` and `codex`.
func DeskPath(t testing.TB) string {
	bin := t.TempDir()
	testenv.Check(t, os.Symlink(Program(t), filepath.Join(bin, "claude-agent-acp")))
	testenv.Check(t, os.WriteFile(filepath.Join(bin, "claude"), []byte("#!/bin/sh\necho []\n"), 0o700))
	testenv.Check(t, os.WriteFile(filepath.Join(bin, "codex"), []byte(fakeCodex), 0o700))
	return bin + string(filepath.ListSeparator) + os.Getenv("PATH")
}

// WriteSession gives the agent in a folder a session that has had one prompt.
func WriteSession(t testing.TB, folder, id, prompt string) {
	line := append(testenv.Must(json.Marshal(prompt)), '\n')
	testenv.Check(t, os.WriteFile(filepath.Join(folder, id+".session"), line, 0o600))
}
