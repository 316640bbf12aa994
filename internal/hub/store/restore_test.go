package store_test

import (
	"archive/zip"
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/channels"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/mail"
	"github.com/wigwag-mcp/wigwag/internal/hub/push"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/hub/wake"
	"github.com/wigwag-mcp/wigwag/internal/secret"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// kept is a hub that keeps its record in a state folder.
type kept struct {
	*hub.Hub
	store *store.Store
	owner *hub.Owner
}

func openKept(t *testing.T, location, stateDir string) kept {
	t.Helper()
	s, err := store.OpenWith(t.Context(), location, store.OpenOptions{StateDir: stateDir})
	check(t, err)
	t.Cleanup(func() { _ = s.Close() })
	h := channels.NewHub(s, hub.Options{}, channels.Config{Mail: mail.Config{Address: "hub@example.org"}})
	owners := must(s.Owners(t.Context()))
	name := ""
	if len(owners) > 0 {
		name = owners[0].ID
	}
	return kept{h, s, must(h.LocalOwner(t.Context(), name))}
}

func must[T any](value T, err error) T { return testenv.Must(value, err) }

func (k kept) backup(t *testing.T) string {
	path := hubtest.SQLite(t)
	check(t, k.store.Backup(t.Context(), path))
	return path
}

func (k kept) secretsAreOff(t *testing.T) bool {
	return must(k.store.SecretsOff(t.Context(), "")) != store.SecretsOff{}
}

func (k kept) agent(t *testing.T, name string) (*hub.Agent, hub.Setup) {
	setup := must(k.owner.AddAgent(t.Context(), hub.NewAgent{Name: name}))
	agent := must(k.SignInAgent(t.Context(), setup.Key))
	must(agent.NewMessages(t.Context(), "", 0))
	return agent, setup
}

func (k kept) browser(t *testing.T) (owner *hub.Owner, subscription push.Subscription) {
	owner = must(k.SignInWithToken(t.Context(), must(k.owner.NewToken(t.Context(), "")).Token))
	subscription = hubtest.NewBrowser("https://push.example/" + secret.New("")).Subscription
	check(t, push.Subscribe(t.Context(), owner, subscription))
	return owner, subscription
}

func (k kept) signInLink(t *testing.T) string {
	return filepath.Base(must(k.owner.NewSignInLink(t.Context())).URL)
}

func TestEveryKindOfSecretStaysDead(t *testing.T) {
	hubtest.EachLocation(t, func(t *testing.T, location string) {
		ctx, stateDir := t.Context(), t.TempDir()
		live := openKept(t, location, stateDir)
		session := must(live.RedeemSignInLink(ctx, live.signInLink(t), ""))
		usedLink, unusedLink := live.signInLink(t), live.signInLink(t)
		unsubscribed, _ := live.browser(t)
		resubscribed, subscription := live.browser(t)
		relinked, _ := live.agent(t, "Relinked")
		unlinked, _ := live.agent(t, "Unlinked")
		for _, agent := range []*hub.Agent{relinked, unlinked} {
			must(wake.SetLink(ctx, agent, "https://first.example", ""))
		}
		_, mailer := live.agent(t, "Mailer")
		join := mail.Incoming{Token: secret.MailTokenIn(mail.JoinAddressOf(mailer)), From: "bot@example.org", Identity: "join"}
		check(t, mail.Of(live.Hub).Take(ctx, join))
		backup := live.backup(t)

		must(live.RedeemSignInLink(ctx, usedLink, ""))
		check(t, must(live.SignInWithSession(ctx, session)).SignOut(ctx))
		check(t, push.Unsubscribe(ctx, unsubscribed))
		check(t, push.Unsubscribe(ctx, resubscribed))
		check(t, push.Subscribe(ctx, resubscribed, subscription))
		must(wake.SetLink(ctx, relinked, "https://second.example", ""))
		must(wake.SetLink(ctx, relinked, "https://first.example", ""))
		must(wake.RemoveLink(ctx, live.owner, "Unlinked"))
		must(live.owner.RotateKey(ctx, "Mailer"))

		restored := openKept(t, backup, stateDir)
		if _, err := restored.SignInWithSession(ctx, session); err == nil {
			t.Error("the sign-in works")
		}
		for _, link := range []string{usedLink, unusedLink} {
			if _, err := restored.CheckSignInLink(ctx, link); err == nil {
				t.Error("a sign-in link works")
			}
		}
		if left := hubtest.Dump(t, backup)["push_subscriptions"]; len(left) != 1 || !strings.Contains(left[0], subscription.Endpoint) {
			t.Errorf("subscriptions: %v", left)
		}
		for name, want := range map[string]string{"Relinked": "first.example", "Unlinked": ""} {
			if got := wake.InfoOf(must(restored.owner.Agent(ctx, name))).WakeHost; got != want {
				t.Errorf("%s is woken at %q", name, got)
			}
		}
		join.Identity, join.Text = "later", "still here"
		check(t, mail.Of(restored.Hub).Take(ctx, join))
		if got := mail.InfoOf(must(restored.owner.Agent(ctx, "Mailer"))); got.Address != "" || got.LastRefused == nil {
			t.Errorf("mail stands at %+v", got)
		}
	})
}

func TestNothingGoesOutForAnApprovalOrWhileSecretsAreOff(t *testing.T) {
	ctx := t.Context()
	live := openKept(t, hubtest.SQLite(t), t.TempDir())
	live.browser(t)
	asker, _ := live.agent(t, "Asker")
	written, setup := live.agent(t, "Written")
	for _, agent := range []*hub.Agent{asker, written} {
		must(wake.SetLink(ctx, agent, "https://wake.example", ""))
	}
	asked := must(asker.RequestApproval(ctx, "wipe", "", hub.Asking{}))
	must(live.owner.Answer(ctx, asked.ID, hub.Answer{Decision: "approve"}))
	must(live.owner.Post(ctx, setup.ChatID, hub.Post{Text: "hello"}))

	restored := openKept(t, live.backup(t), t.TempDir())
	due := func(kind string) []store.Delivery { return must(restored.store.Deliveries(ctx, kind, 10)) }
	if len(due(wake.Kind))+len(due(push.Kind)) > 0 {
		t.Error("something is due while secrets are off")
	}
	mailRead := make(chan bool)
	go func() { mailRead <- mail.Of(restored.Hub).AwaitAddresses(ctx) }()
	if !must(restored.store.HasMailOff(ctx)) {
		t.Error("the mailbox would be read")
	}

	must(restored.TurnSecretsOn(ctx, ""))
	if wakes := due(wake.Kind); len(wakes) != 1 || wakes[0].TargetID != setup.AgentID || !<-mailRead {
		t.Errorf("want only the wake call for the post, got %+v", wakes)
	}
}

func TestARecordThatMissedSomethingIsNotTrusted(t *testing.T) {
	hubtest.EachLocation(t, func(t *testing.T, location string) {
		here := t.TempDir()
		first := openKept(t, location, here)
		listening, stop := context.WithCancel(t.Context())
		defer stop()
		check(t, first.store.Listen(listening))
		first.agent(t, "Ada")
		earlierFolder := t.TempDir()
		check(t, os.CopyFS(earlierFolder, os.DirFS(here)))
		first.agent(t, "Bob")
		whole, beforeSplit, besideOldFolder := first.backup(t), first.backup(t), first.backup(t)
		if openKept(t, whole, here).secretsAreOff(t) {
			t.Error("a whole record is not trusted")
		}
		if !openKept(t, besideOldFolder, earlierFolder).secretsAreOff(t) {
			t.Error("a state folder from before the backup is trusted")
		}

		// A process on another machine does not find the first one's folder.
		_, err := hubtest.RawDB(t, location).Exec(`UPDATE settings SET value = $1 WHERE name = 'record_folder'`, t.TempDir())
		check(t, err)
		there := t.TempDir()
		second := openKept(t, location, there)
		testenv.Eventually(t, 30*time.Second, "the first hub to notice", func() bool {
			return len(must(filepath.Glob(filepath.Join(here, "*", "*.complete")))) == 0
		})
		for backup, stateDir := range map[string]string{beforeSplit: here, second.backup(t): there} {
			if !openKept(t, backup, stateDir).secretsAreOff(t) {
				t.Error("one replica's record is trusted")
			}
		}
	})
}

// releasedHub returns a copy of the hub that release 0.1.0 stored.
func releasedHub(t *testing.T) string {
	archive := must(zip.OpenReader("../../released/testdata/0.1.0/hub-sqlite.zip"))
	defer archive.Close()
	dir := t.TempDir()
	check(t, os.CopyFS(dir, archive))
	return filepath.Join(dir, "hub.db")
}

func TestOnlyAReleasedBackupIsTakenForOne(t *testing.T) {
	stateDir := t.TempDir()
	openKept(t, releasedHub(t), stateDir).agent(t, "OnTrial")
	file := releasedHub(t)
	upgraded := openKept(t, file, stateDir)
	if upgraded.store.WasRestored() || upgraded.secretsAreOff(t) {
		t.Error("an upgrade, first tried out on a copy, was taken for a restore")
	}

	upgraded.agent(t, "Later")
	check(t, upgraded.store.Close())
	check(t, os.RemoveAll(filepath.Dir(file)))
	check(t, os.Rename(filepath.Dir(releasedHub(t)), filepath.Dir(file)))
	if !openKept(t, file, stateDir).secretsAreOff(t) {
		t.Error("a copy from before the upgrade is trusted")
	}

	// That release's backups differ from their hub only in when their tables were made.
	backup := releasedHub(t)
	db := hubtest.RawDB(t, backup)
	must(db.Exec(`UPDATE hub_schema SET tstamp = datetime(tstamp, '+1 day')`))
	check(t, db.Close())
	if !openKept(t, backup, t.TempDir()).secretsAreOff(t) {
		t.Error("a backup is trusted on a new machine")
	}
}

func TestABackupRemovesOnlyWhatBackupsLeft(t *testing.T) {
	live := openKept(t, hubtest.SQLite(t), "")
	folder := t.TempDir()
	for _, name := range []string{".wigwag-backup" + rand.Text(), ".wigwag-backups"} {
		check(t, os.Mkdir(filepath.Join(folder, name), 0o700))
		check(t, os.WriteFile(filepath.Join(folder, name, "hub.db"), []byte("messages"), 0o600))
	}
	check(t, live.store.Backup(t.Context(), filepath.Join(folder, "copy.db")))
	if left := must(filepath.Glob(filepath.Join(folder, ".*"))); len(left) != 1 || filepath.Base(left[0]) != ".wigwag-backups" {
		t.Errorf("left %v", left)
	}
}
