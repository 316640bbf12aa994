package store_test

import (
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
)

func TestATrialRestoreLeavesTheHubItsSecrets(t *testing.T) {
	hubtest.EachLocation(t, func(t *testing.T, location string) {
		ctx, stateDir := t.Context(), t.TempDir()
		live := openKept(t, location, stateDir)
		_, ada := live.agent(t, "Ada")
		_, bob := live.agent(t, "Bob")
		backup, sameBackup := live.backup(t), live.backup(t)

		must(openKept(t, backup, stateDir).owner.RotateKey(ctx, "Ada"))
		if _, err := openKept(t, location, stateDir).SignInAgent(ctx, ada.Key); err != nil {
			t.Errorf("a key that only the trial replaced: %v", err)
		}

		// The trial may have been the real restore.
		if _, err := openKept(t, sameBackup, stateDir).SignInAgent(ctx, ada.Key); err == nil {
			t.Error("a second restore revives what the first one revoked")
		}

		must(live.owner.RotateKey(ctx, "Bob"))
		if _, err := openKept(t, backup, stateDir).SignInAgent(ctx, bob.Key); err == nil {
			t.Error("a key that the hub replaced works in its copy")
		}
	})
}

func TestARevocationWhoseCommitWasLostHolds(t *testing.T) {
	hubtest.EachLocation(t, func(t *testing.T, location string) {
		ctx, stateDir := t.Context(), t.TempDir()
		live := openKept(t, location, stateDir)
		_, ada := live.agent(t, "Ada")
		_, bob := live.agent(t, "Bob")
		db := hubtest.RawDB(t, location)
		var digest string
		check(t, db.QueryRow(`SELECT key_digest FROM agents WHERE id = $1`, ada.AgentID).Scan(&digest))
		must(live.owner.RotateKey(ctx, "Ada"))
		must(db.Exec(`UPDATE agents SET key_digest = $1 WHERE id = $2`, digest, ada.AgentID))

		restarted := openKept(t, location, stateDir)
		if _, err := restarted.SignInAgent(ctx, ada.Key); err == nil {
			t.Error("the replaced key works")
		}
		if _, err := restarted.SignInAgent(ctx, bob.Key); err != nil {
			t.Errorf("another key: %v", err)
		}
		if restarted.store.WasRestored() {
			t.Error("the hub was taken for a backup")
		}
	})
}

// copyPostgres returns a plain copy of a database that nobody has open.
func copyPostgres(t *testing.T, location string) string {
	nameOf := func(location string) string { return strings.TrimPrefix(must(url.Parse(location)).Path, "/") }
	copied := hubtest.Postgres(t)
	admin := hubtest.RawDB(t, os.Getenv("WIGWAG_TEST_POSTGRES"))
	must(admin.Exec(`DROP DATABASE ` + nameOf(copied)))
	must(admin.Exec(`CREATE DATABASE ` + nameOf(copied) + ` TEMPLATE ` + nameOf(location)))
	return copied
}

func TestACopyInPostgresDoesNotOutdateItsHub(t *testing.T) {
	location, stateDir := hubtest.Postgres(t), t.TempDir()
	live := openKept(t, location, stateDir)
	live.agent(t, "Ada")
	check(t, live.store.Close())
	trial, nightly := copyPostgres(t, location), copyPostgres(t, location)

	openKept(t, trial, stateDir).agent(t, "OnTrial")
	live = openKept(t, location, stateDir)
	if live.store.WasRestored() {
		t.Error("the hub was taken for a backup of its copy")
	}

	live.agent(t, "Later")
	if !openKept(t, nightly, stateDir).store.WasRestored() {
		t.Error("a copy that the hub has left behind is trusted")
	}
}

func TestARestoredApprovalSaysThatItNoLongerCounts(t *testing.T) {
	ctx, stateDir := t.Context(), t.TempDir()
	live := openKept(t, hubtest.SQLite(t), stateDir)
	asker, ada := live.agent(t, "Ada")
	_, bob := live.agent(t, "Bob")
	group := must(live.owner.AddGroup(ctx, "Ops", []string{"Ada", "Bob"}))
	asked := must(asker.RequestApproval(ctx, "wipe", "", hub.Asking{ChatID: group}))
	must(live.owner.Answer(ctx, asked.ID, hub.Answer{Decision: "approve"}))

	restored := openKept(t, live.backup(t), stateDir)
	for _, key := range []string{ada.Key, bob.Key} {
		agent := must(restored.SignInAgent(ctx, key))
		for _, m := range must(agent.NewMessages(ctx, "", 0)).Messages {
			if strings.Contains(m.Text, "Approved") {
				t.Errorf("the approval waits: %+v", m)
			}
		}
		history := must(agent.ReadChat(ctx, group, "", 0)).Messages
		hits := must(agent.Search(ctx, "Approved", "", "", 0)).Messages
		for _, m := range []hub.Message{history[len(history)-1], hits[0]} {
			if m.ExpectsYourReply || !strings.Contains(m.Text, "no longer counts") {
				t.Errorf("the approval reads as %+v", m)
			}
		}
	}
}
