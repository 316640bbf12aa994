//go:build unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

const (
	sampleExport   = "../importer/export/testdata/sample"
	exportReminder = "The export is not encrypted."
)

// changedExport returns a copy of the sample whose lines were changed.
func changedExport(t *testing.T, change func(lines []string) []string) string {
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS(sampleExport)))
	main := filepath.Join(dir, "main.jsonl")
	lines := strings.Split(string(testenv.Must(os.ReadFile(main))), "\n")
	check(t, os.WriteFile(main, []byte(strings.Join(change(lines), "\n")), 0o600))
	return dir
}

// exportWithNoGroup does not show whose it is.
func exportWithNoGroup(t *testing.T) string {
	return changedExport(t, func(lines []string) []string {
		return slices.DeleteFunc(lines, func(line string) bool {
			return strings.Contains(line, "masterKey") || strings.Contains(line, `"recipientId":"7"`) || strings.Contains(line, `"chatId":"2"`)
		})
	})
}

func TestAnAgentFindsWhatWasImportedWithoutSync(t *testing.T) {
	t.Parallel()
	m := linkedMachine(t)
	m.wigwag("import", "signal-2026-01-02.backup").exits(1, "There is no ")
	m.wigwag("import", "my", "export").exits(2, "in quotes")
	unproven := exportWithNoGroup(t)
	m.wigwag("import", unproven).exits(2, `"Robin Okafor"`, "no terminal", "--yes", exportReminder)
	if exists(m.label.MirrorPath()) {
		t.Fatal("a refused import made a mirror")
	}
	m.wigwag("import", "--yes", unproven).exits(0, "100%", "Imported 10 messages and 1 file", exportReminder)
	m.wigwag("import", "--json", sampleExport).exits(0, `{"messages":5,"already_there":10,`, exportReminder)
	m.tool(0, "Bring 4 lamps", `{"method":"search","query":"lamps"}`, "run", "signal_chat_read")
	save := fmt.Sprintf(`{"chat":%q,"id":"%[1]s:1741000050000"}`, fake.Alice.UUID)
	m.tool(0, `"sha256":"24467377bbc15aa3`, save, "run", "signal_file_save", "--toolsets", "all")

	foreign := changedExport(t, func(lines []string) []string {
		return append(lines, `{"recipient":{"id":"9","contact":{"aci":"fB5KUpsNT2OKFy1ebzABAA=="}}}`)
	})
	m.wigwag("import", "--yes", foreign).exits(1, "another Signal account", exportReminder)
	damaged := changedExport(t, func(lines []string) []string { return append(lines, "damaged") })
	m.wigwag("import", damaged).exits(2, "has damaged or missing lines")
	m.wigwag("import", "--yes", damaged).exits(0, "1 damaged line", "Keep it until")
}

func TestAnImportBesideSyncOutlivesKill9(t *testing.T) {
	t.Parallel()
	const count, first = 2500, 1700000000000
	m := syncedMachine(t)
	path := changedExport(t, func(lines []string) []string {
		for i := range count {
			lines = append(lines, fmt.Sprintf(`{"chatItem":{"chatId":"4","authorId":"6","dateSent":"%d","standardMessage":{"text":{"body":"line %d"}}}}`, first+i, i))
		}
		return lines
	})
	// The trigger keeps the second commit from ending, so that the import cannot finish before it is killed.
	m.reader()
	change := func(statement string) {
		check(t, m.mirror.Update(t.Context(), func(tx mirror.Tx) error { return tx.Exec(statement) }))
	}
	change(fmt.Sprintf(`CREATE TRIGGER stall AFTER INSERT ON messages WHEN new.ts = %d BEGIN
		SELECT count(*) FROM (WITH RECURSIVE endless (n) AS (SELECT 1 UNION ALL SELECT 1 FROM endless) SELECT n FROM endless); END`, first+1100))
	m.wigwag("import", path).says("%  line ").kill()
	change(`DROP TRIGGER stall`)

	resumed := m.wigwag("import", path).says("Resuming at ")
	m.aliceSays("meanwhile")
	resumed.exits(0, fmt.Sprintf("Imported %d messages and 1 file", count+15))
	m.await("the live message", func() bool { return slices.Contains(m.texts(), "meanwhile") })
	messages, _, err := m.reader().View(t.Context(), fake.Dee.UUID, mirror.Span{Limit: 2 * count})
	if len(messages) != count+1 {
		t.Errorf("the chat holds %d messages, want %d: %v", len(messages), count+1, err)
	}
}

func TestAnImportedYesAnswersNothingAndReachesNobody(t *testing.T) {
	t.Parallel()
	s := onLinkedDevice(t)
	b, local := s.bridged(), s.agent()
	mine := local.asksPermission("DROP TABLE old")
	id := b.scoutAsks("Deploy v2")
	theirs := s.phoneGets("Deploy v2").Sent.Timestamp
	s.wigwag("import", changedExport(t, func(lines []string) []string {
		const note = `{"chatItem":{"chatId":"3","authorId":"1","dateSent":"%d","outgoing":{},"standardMessage":{%s}}}`
		for i, request := range []int64{mine.Timestamp, theirs} {
			lines = append(lines,
				fmt.Sprintf(note, request, `"text":{"body":"PERMISSION"},"reactions":[{"emoji":"👍","authorId":"1"}]`),
				fmt.Sprintf(note, theirs+100+int64(i), fmt.Sprintf(`"text":{"body":"yes"},"quote":{"targetSentTimestamp":"%d","authorId":"1"}`, request)))
		}
		return lines
	})).exits(0, "Imported ")

	// This arrives after the import, so anything that the import had caused would be there before it.
	s.quotes(theirs, "which region?")
	b.ownerWrote(b.scout.ChatID, "which region?")
	local.finds(mine, "pending")
	local.call("check_replies", nil, `"count":0`)
	s.quotes(theirs, "no")
	b.scoutAwaits(id, "declined")
}

func TestAnExistingDaemonImportsOnlyWhatItWouldKeep(t *testing.T) {
	t.Parallel()
	m, _ := machineWithDaemon(t, fake.Options{})
	m.wigwag("import", sampleExport).exits(1, "stores no chats", "WIGWAG_TOOLSETS=chats")
	m.env = append(m.env, "WIGWAG_TOOLSETS=chats,asks")
	m.wigwag("import", sampleExport).exits(1, "removed after 14 days", "SIGNAL_INBOX_RETENTION_DAYS=0")
	inbox := filepath.Join(t.TempDir(), "inbox.jsonl")
	m.env = append(m.env, "SIGNAL_INBOX_RETENTION_DAYS=0", "SIGNAL_INBOX_PATH="+inbox, "SIGNAL_DEFAULT_RECIPIENT="+fake.Alice.Number)
	m.wigwag("import", sampleExport).exits(1, "Run `wigwag sync`")

	m.sync()
	m.AwaitReceiving(true)
	m.agent().call("send_message", args{"text": "Done."})
	m.wigwag("import", sampleExport).exits(0, "Imported 15 messages")
	m.aliceSays("thanks")
	m.await("the live reply in the inbox file", func() bool { return strings.Contains(contentOf(inbox), "thanks") })
	if got := contentOf(inbox); strings.Count(got, "\n") != 1 {
		t.Errorf("the inbox file holds %s", got)
	}
}
