//go:build unix

package released

// This file leaves a Signal account with work half done, and tests that a later version finishes that.

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/db"
	"github.com/wigwag-mcp/wigwag/internal/db/sqlite"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/relay"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

const (
	exportFile     = "signal-export.zip"
	cutUpgradeFile = "signal-cut-upgrade.zip"

	wordsForHub      = "Written while the hub was off."
	queuedNotice     = "say that on your phone"
	unconfirmedText  = "Never confirmed."
	replyThatWaits   = "Got it all the same."
	importedMessages = 1100
)

// leaveSignalsQueuesFull needs the receiver running, and the hub stopped.
func (m machine) leaveSignalsQueuesFull() {
	m.Deliver(fake.NoteToSelf().Text("@Scout " + wordsForHub))
	awaitRow(m.t, m.mirrorPath, `ask_words`)

	// The notice that only the phone may say this meets a rate limit.
	m.SetOutcome(fake.Robin, signalcli.RateLimitFailure)
	m.Deliver(fake.NoteToSelf().Device(5).Text("/back"))
	m.awaitSend(queuedNotice)
	m.SetOutcome(fake.Robin, signalcli.Success)

	// A notification arrives, and its sender dies before it hears so. The owner's reply waits for that word.
	release := m.HangNext("send")
	defer release()
	notify := m.Command("notify", unconfirmedText)
	check(m.t, notify.Start())
	arrived := m.awaitSend(unconfirmedText)
	check(m.t, notify.Process.Kill())
	_ = notify.Wait()
	m.Deliver(fake.NoteToSelf().Quoting(fake.Robin, arrived.Sent.Timestamp, "").Text("@Scout " + replyThatWaits))
	awaitRow(m.t, m.mirrorPath, `ask_waiting`)
	m.SetOutcome(fake.Robin, signalcli.RateLimitFailure) // The receiver tries its notices once more as it stops.
}

func (m machine) awaitSend(words string) fake.Call {
	await(m.t, "a send of "+words, func() bool { return slices.ContainsFunc(m.Calls("send"), saying(words)) })
	sends := m.Calls("send")
	return sends[slices.IndexFunc(sends, saying(words))]
}

func saying(words string) func(fake.Call) bool {
	return func(send fake.Call) bool { return strings.Contains(send.Text("message"), words) }
}

func TestStoredSignalQueuesAreWorkedOff(t *testing.T) {
	t.Parallel()
	eachLaterRelease(t, func(t *testing.T, r release) {
		ctx := t.Context()
		world, l := loadSignal(t, r, signalFile)
		world.ServeLabel(l)
		connection := ask.Connection{Sender: signalcli.OverSocket(must(l.Socket()), "")}

		// The receiver's part runs here, where the clock can be set.
		now := fromLines[probe](r.read(signalProbes))[0].At.Add(time.Minute)
		options := ask.Options{Address: fake.Robin.Number, Now: func() time.Time { return now }}
		settler := ask.NewSettler(options, relay.Router{})
		m := must(mirror.Open(ctx, l.MirrorPath(), mirror.Options{Now: options.Now, Hook: settler}))
		defer m.Close()
		check(t, m.UpdateReceiver(ctx, func(receiver *mirror.Receiver) { receiver.Receiving, receiver.SubscribedAt = true, 0 }))
		for range 2 { // Nothing is sent again in the round that applies a reply.
			must(settler.RunDue(ctx, m, connection))
		}

		for _, wanted := range []string{unconfirmedText, queuedNotice} {
			if !slices.ContainsFunc(world.Calls("send"), saying(wanted)) {
				t.Errorf("%q was not sent, only %v", wanted, world.Calls("send"))
			}
		}
		awaitRow(t, l.MirrorPath(), `ask_words WHERE words LIKE '%`+replyThatWaits+`%'`)
		forHub, _, err := relay.NewQueue(m, ask.New(m, connection.Sender, options)).Next(ctx)
		check(t, err)
		if !strings.Contains(forHub.Text, wordsForHub) {
			t.Errorf("the hub would get %+v", forHub)
		}
	})
}

// cutAnImportShort has an import fail after its first commit of messages, and keeps the export.
func (m machine) cutAnImportShort(r release) {
	const firstSent = 1_700_000_000_000
	export := m.t.TempDir()
	check(m.t, os.CopyFS(export, os.DirFS("../signal/importer/export/testdata/sample")))
	lines := must(os.ReadFile(filepath.Join(export, "main.jsonl")))
	for i := range importedMessages {
		const line = `{"chatItem":{"chatId":"4","authorId":"6","dateSent":"%d","standardMessage":{"text":{"body":"line %d"}}}}` + "\n"
		lines = fmt.Appendf(lines, line, firstSent+i, i)
	}
	writeFile(m.t, filepath.Join(export, "main.jsonl"), lines)
	r.pack(m.t, exportFile, export, func(string) bool { return true })

	execSQL(m.t, m.mirrorPath, fmt.Sprintf(`CREATE TRIGGER cut_short BEFORE INSERT ON messages WHEN new.ts = %d
		BEGIN SELECT RAISE(ABORT, 'cut short'); END`, firstSent+importedMessages-1))
	said, _ := m.Command("import", export).CombinedOutput()
	if !strings.Contains(string(said), "cut short") {
		m.t.Fatalf("the import said: %s", said)
	}
	execSQL(m.t, m.mirrorPath, `DROP TRIGGER cut_short`)
}

func TestAStoredImportGoesOnWhereItStopped(t *testing.T) {
	t.Parallel()
	eachLaterRelease(t, func(t *testing.T, r release) {
		world, l := loadSignal(t, r, signalFile)
		export := must(filepath.Abs(filepath.Join(string(r), exportFile)))
		said, err := hubtest.NewInstall(t, "").Command("import", export, "--state-dir", world.StateDir).CombinedOutput()
		check(t, err)
		if !strings.Contains(string(said), "Resuming at") {
			t.Errorf("it began again: %s", said)
		}
		awaitCount(t, l.MirrorPath(), `messages WHERE content LIKE '%"line %'`, func(rows int) bool { return rows == importedMessages })
	})
}

// freezeCutUpgrade keeps the first release's account as a kill leaves it between the migrations
// and the indexing that follows them. Only then has partly_indexed a row. It returns the mirror's path.
func freezeCutUpgrade(t *testing.T, r release) string {
	world, l := loadSignal(t, firstRelease, signalFile)
	schema := db.Schema{Table: "mirror_version", Migrations: os.DirFS("../signal/mirror/migrations")}
	check(t, must(sqlite.Open(t.Context(), l.MirrorPath(), schema)).Close())
	r.pack(t, cutUpgradeFile, world.StateDir, func(string) bool { return true })
	return l.MirrorPath()
}

func TestAnUpgradeThatWasCutShortOpensWhole(t *testing.T) {
	t.Parallel()
	eachLaterRelease(t, func(t *testing.T, r release) {
		world, l := loadSignal(t, r, cutUpgradeFile)
		firstRelease.verify(t, signalProbes, func(t *testing.T, _ release, probes []probe) []any { return askSignal(t, world, l, probes) })
		awaitNoRow(t, l.MirrorPath(), `partly_indexed`)
	})
}
