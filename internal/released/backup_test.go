//go:build unix

package released

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
)

const (
	// backupFile has a backup, and the record of revoked secrets as it was a little later.
	backupFile   = "backup.zip"
	backupProbes = "backup.jsonl"
	backupName   = "backup.db"
)

func freezeBackup(t *testing.T, r release) {
	install := hubtest.NewInstall(t, "")
	stateDir := t.TempDir()
	install.Setenv("WIGWAG_STATE_DIR", stateDir)
	var owner struct{ Token string }
	var kept, replaced hubtest.Setup
	install.Run("owner", "add", "Robin")
	install.RunJSON(&owner, "owner", "token")
	install.RunJSON(&kept, "agent", "add", "Kept")
	install.RunJSON(&replaced, "agent", "add", "Replaced")
	install.Run("backup", filepath.Join(stateDir, backupName))
	install.Run("agent", "rotate", "Replaced")

	r.pack(t, backupFile, stateDir, func(path string) bool { return path == backupName || strings.HasPrefix(path, "hub.record/") })
	r.record(t, backupProbes, []probe{
		{As: owner.Token, Call: "GET /agents/Replaced", says: `"disabled"`},
		{As: kept.Key, Call: "list_chats", says: "Kept"},
	}, replayBackup)
}

// replayBackup restores a backup beside its record, with the real binary.
func replayBackup(t *testing.T, r release, probes []probe) (answers []any) {
	stateDir := t.TempDir()
	r.unpack(t, backupFile, stateDir)
	h := hubAt{t, hubtest.NewInstall(t, filepath.Join(stateDir, backupName)).Serve("--state-dir", stateDir).URL}
	for _, p := range probes {
		answers = append(answers, h.ask(p))
	}
	return answers
}

func TestAStoredBackupRestoresWithoutWhatWasRevokedSince(t *testing.T) {
	t.Parallel()
	eachLaterRelease(t, func(t *testing.T, r release) { r.verify(t, backupProbes, replayBackup) })
}
