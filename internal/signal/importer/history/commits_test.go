package history

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

func (f *fixture) exec(statement string) {
	check(f.t, f.mirror().Update(f.t.Context(), func(tx mirror.Tx) error { return tx.Exec(statement) }))
}

// slowClock makes each step of a commit seem to take 100 ms.
func slowClock() func() time.Time {
	now := time.Now()
	return func() time.Time {
		now = now.Add(100 * time.Millisecond)
		return now
	}
}

func TestTheFilesOfACommitThatFailedAreDeleted(t *testing.T) {
	f := newFixture(t)
	f.exec(`CREATE TRIGGER full_disk AFTER INSERT ON meta WHEN new.key LIKE '%export' BEGIN SELECT raise(ABORT, 'full'); END`)
	prepared := testenv.Must(Prepare(t.Context(), f.label, sample))
	defer prepared.Close()
	_, err := prepared.Run(t.Context(), func(Progress) {})
	f.equal("failed, and attachments", []any{err != nil, f.attachments()}, []any{true, 0})
}

func TestTheScrubDeletesTheFilesOfAnImportThatWasKilled(t *testing.T) {
	f := newFixture(t)
	put := func(id string, sent int64, outcome error) {
		file := mirror.Content{Files: []mirror.File{{ID: id}}}
		message := mirror.PastMessage{Original: mirror.Event{Kind: mirror.Posted, Chat: alice.UUID, Sent: sent, Content: file}}
		_ = f.mirror().ImportMessages(t.Context(), []mirror.PastMessage{message}, func(tx mirror.ImportTx) error {
			f.download(testenv.Must(tx.ClaimFiles([]string{id}))[0], "x")
			return outcome
		})
	}
	f.download("live", "x")
	put("stray", later, context.Canceled)
	put("kept", later+1, nil)
	put("last-stray", later+2, context.Canceled)
	f.scrub()
	var names []string
	for _, entry := range testenv.Must(os.ReadDir(f.label.AttachmentsDir())) {
		names = append(names, entry.Name())
	}
	f.equal("attachments", names, []string{"kept", "live"})
}

func TestSlowWorkIsSpreadOverCommits(t *testing.T) {
	f := newFixture(t)
	var contacts []string
	for id := 20; id < 25; id++ {
		contacts = append(contacts, fmt.Sprintf(`{"recipient":{"id":"%d","contact":{"e164":"155555502%[1]d"}}}`, id))
	}
	prepared := testenv.Must(Prepare(t.Context(), f.label, f.sampleWith(contacts...)))
	defer prepared.Close()
	prepared.now = slowClock()

	slow := testenv.Must(mirror.Open(t.Context(), f.label.MirrorPath(), mirror.Options{Now: slowClock()}))
	f.equal("contacts in one commit", testenv.Must(slow.ImportContacts(t.Context(), prepared.directory.Contacts)), 5)
	check(t, slow.Close())

	// The last message fails, so what is stored then came in commits of its own.
	f.exec(`CREATE TRIGGER full_disk AFTER INSERT ON messages WHEN new.ts = 1741000130000 BEGIN SELECT raise(ABORT, 'full'); END`)
	_, err := prepared.Run(t.Context(), func(Progress) {})
	f.equal("failed, and messages stored", []any{err != nil, len(f.view(alice.UUID))}, []any{true, 7})
	f.exec(`DROP TRIGGER full_disk`)
	counts := testenv.Must(prepared.Run(t.Context(), func(Progress) {}))
	f.equal("counts", counts, Counts{Messages: 15, Contacts: 8, Groups: 1, Files: 1, MissingFiles: 1, Notices: 1})
	f.wantSampleState()
}

func TestFilesThatCannotBeReadAreNotCalledMissing(t *testing.T) {
	f := newFixture(t)
	path := f.withoutMedia()
	check(t, os.Symlink(filepath.Join(f.sampleWith(), "files"), filepath.Join(path, "files")))
	counts := f.imports(path)
	f.equal("unreadable files, with the long text", counts.UnreadableFiles, 2)
	f.equal("the cause is named", strings.Contains(counts.FirstUnreadable, `"files": path escapes`), true)
	f.equal("fixable", counts.LeftOutFixable(), true)
}
