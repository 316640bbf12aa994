package history

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/files"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// expected is a message in sample.expected.json.
type expected struct {
	ID, Text, Quotes, File, Poll string
	Reactions                    []string
	Edited, Deleted              bool
	FileMissing                  string `json:"file_missing"`
	ViewOnce                     bool   `json:"view_once"`
}

// describe puts a message in the form of sample.expected.json, and notes the hash of its file.
func (f *fixture) describe(m mirror.Message, hashes map[string]string) expected {
	e := expected{ID: m.ID.String(), Text: m.Shown, Edited: m.EditedAt != 0, Deleted: m.Deleted, ViewOnce: m.ViewOnce}
	for _, r := range m.Reactions {
		e.Reactions = append(e.Reactions, r.Emoji)
	}
	if m.Quote != nil {
		e.Quotes = m.Quote.ID.String()
	}
	if m.Poll != nil {
		e.Poll = m.Poll.Question
	}
	for _, file := range m.Files {
		hash := sha256.New()
		err := files.StoreOf(f.label).Copy(file.ID, hash)
		if errors.Is(err, files.ErrMissing) {
			e.FileMissing = file.Name
			continue
		}
		check(f.t, err)
		e.File, hashes[file.Name] = file.Name, hex.EncodeToString(hash.Sum(nil))
	}
	return e
}

// wantSampleState returns the texts that must be absent.
func (f *fixture) wantSampleState() (absent []string) {
	f.t.Helper()
	var want struct {
		Chats  map[string][]expected
		Files  map[string]string
		Absent []string
	}
	check(f.t, json.Unmarshal(testenv.Must(os.ReadFile(sample+".expected.json")), &want))
	chats, _, err := f.reader().Chats(f.t.Context(), mirror.ChatQuery{Limit: 100})
	check(f.t, err)
	got, hashes := map[string][]expected{}, map[string]string{}
	for _, chat := range chats {
		for _, m := range f.view(chat.ID) {
			got[chat.ID] = append(got[chat.ID], f.describe(m, hashes))
		}
	}
	f.equal("chats", got, want.Chats)
	f.equal("files", hashes, want.Files)
	return want.Absent
}

func TestTheSampleGivesItsExpectedState(t *testing.T) {
	f := newFixture(t)
	f.equal("counts", f.imports(sample), Counts{Messages: 15, Contacts: 3, Groups: 1, Files: 1, MissingFiles: 1, Notices: 1})
	f.wantSampleState()
	f.equal("counts of a second import", f.imports(sample), Counts{Known: 15, Contacts: 3, Groups: 1, MissingFiles: 1, Notices: 1})
	f.scrub()
	absent := f.wantSampleState()

	f.equal("hits for the end of the long text", f.hits(`"LAST LINE"`), 1)
	f.equal("hits for a mention", f.hits("@Alice"), 1)
	f.equal("hits for the marker of a deleted message", f.hits("deleted"), 0)
	f.equal("Alice's chat", f.chat(alice.UUID), mirror.Chat{ID: alice.UUID, Name: alice.Name, Number: alice.Number, LastActivity: 1741000065000})
	f.equal("members", len(testenv.Must(f.reader().Members(t.Context(), bookClub))), 3)
	reply := f.message(alice.UUID, robin, 1741000020000)
	f.equal("quote and receipt", []any{reply.Quote.Text, len(reply.ReadBy)}, []any{"The cabin is free in March", 1})
	f.equal("leftovers", len(testenv.Must(os.ReadDir(f.label.OutboxDir()))), 0)
	f.wantNotOnDisk(absent...)
}

func TestNoKeyOfTheExportIsStored(t *testing.T) {
	f := newFixture(t)
	const pin = "pin-73915482"
	path := f.sampleChanged(func(main string) string {
		return strings.Replace(main, `"givenName"`, `"svrPin":"`+pin+`","givenName"`, 1) + `{"account":{"svrPin":"` + pin + `" damaged`
	})
	f.imports(path)
	secrets := []string{pin}
	main := testenv.Must(os.ReadFile(filepath.Join(path, "main.jsonl")))
	for _, found := range regexp.MustCompile(`"\w*[kK]ey":"([^"]+)"`).FindAllSubmatch(main, -1) {
		key := testenv.Must(base64.StdEncoding.DecodeString(string(found[1])))
		secrets = append(secrets, string(found[1]), string(key), hex.EncodeToString(key))
	}
	f.equal("keys in the sample", len(secrets)/3, 8)
	f.wantNotOnDisk(secrets...)
}

func TestAnotherAccountsExportIsRefused(t *testing.T) {
	t.Parallel()
	for _, as := range []fake.Person{alice, fake.Eve} {
		f := linked(t, as)
		_, err := Prepare(t.Context(), f.label, sample)
		if !fault.Is(err, fault.Conflict) || !strings.Contains(err.Error(), `"Robin Okafor"`) {
			t.Errorf("as %s: %v", as.Name, err)
		}
		if _, err := os.Stat(f.label.MirrorPath()); err == nil {
			t.Error("a mirror was made")
		}
	}
}

func TestAnAccountWhoseUUIDIsUnknownIsToldWhatToRun(t *testing.T) {
	t.Parallel()
	onDaemon := label.Label{Name: label.DaemonName, Dir: t.TempDir(), Daemon: &label.Daemon{Number: robin.Number}}
	for want, l := range map[string]label.Label{"wigwag link": {Name: "work", Dir: t.TempDir()}, "wigwag sync": onDaemon} {
		if _, err := Prepare(t.Context(), l, sample); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	f := &fixture{t: t, label: onDaemon}
	f.mirror()
	f.equal("messages, once a receiver has stored the uuid", f.imports(sample).Messages, 15)
	f.equal("a file is ours, not the daemon's", files.IsKept(f.ofAlice(directionsSent).Files[0].ID), true)
}

func TestAnImportGoesOnWhereItStopped(t *testing.T) {
	f := newFixture(t)
	lines := []string{"damaged"}
	for i := range int64(batchMessages + 200) {
		lines = append(lines, item(1, 4, later+i, saying("again")))
	}
	path := f.sampleWith(lines...)
	prepared := testenv.Must(Prepare(t.Context(), f.label, path))
	defer prepared.Close()

	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var stoppedAt int
	_, err := prepared.Run(ctx, func(p Progress) {
		if stoppedAt = p.Line; stoppedAt > 0 {
			stop()
		}
	})
	f.equal("stopped", errors.Is(err, context.Canceled), true)
	other := testenv.Must(Prepare(t.Context(), f.label, sample))
	defer other.Close()
	f.equal("where another export would start", testenv.Must(readCheckpoint(t.Context(), f.mirror(), other.directory)).Line, 0)

	var reported []int
	counts := testenv.Must(prepared.Run(t.Context(), func(p Progress) { reported = append(reported, p.Line) }))
	f.equal("progress", reported, []int{stoppedAt, 28 + len(lines)})
	f.equal("counts", counts, Counts{
		Messages: 15 + len(lines) - 1, Contacts: 3, Groups: 1, Files: 1, MissingFiles: 1, Notices: 1, DamagedLines: 1, FirstDamagedLine: 29,
	})
}

func TestAMessageThatTheMirrorRefusesCostsNoOther(t *testing.T) {
	f := newFixture(t)
	huge := strings.Repeat("a", 300<<10)
	counts := f.imports(f.sampleWith(
		item(1, 4, 0, saying("no time")),
		item(1, 4, 1<<60, saying("too late")),
		item(1, 4, later, saying(huge)),
		item(1, 4, later+2, saying(huge)+`,"revisions":[{"dateSent":"1741000200001",`+saying("outdated")+`}]`),
		item(1, 4, later+3, `"standardMessage":{"text":{"body":"kept"},"reactions":[{"emoji":"👍","authorId":"1","sentTimestamp":"999999999999999999"}]}`),
	))
	f.equal("messages, damaged lines and the first", []int{counts.Messages, counts.DamagedLines, counts.FirstDamagedLine}, []int{16, 4, 29})
	f.equal("hits", []int{f.hits("kept"), f.hits("outdated")}, []int{1, 0})
}

func TestALaterExportBringsTheFilesThatTheFirstLacked(t *testing.T) {
	f := newFixture(t)
	damaged := f.sampleWith()
	directions := testenv.Must(filepath.Glob(filepath.Join(damaged, "files/bf/*")))[0]
	check(t, os.WriteFile(directions, []byte("turn right instead"), 0o600))
	counts := f.imports(damaged)
	f.equal("messages, files and damaged files", []int{counts.Messages, counts.Files, counts.DamagedFiles, f.attachments()}, []int{15, 0, 1, 0})
	f.equal("files of the second import", f.imports(sample).Files, 1)
	f.wantSampleState()
}

func TestPollsPinsTimersAndAnAdminsDelete(t *testing.T) {
	f := newFixture(t)
	f.imports(f.sampleWith(
		item(2, 4, later, `"poll":{"question":"Days?","allowMultiple":true,"hasEnded":true,"options":[`+
			`{"option":"Mon","votes":[{"voterId":"5","voteCount":2}]},{"option":"Tue"},{"option":"Wed","votes":[{"voterId":"5","voteCount":2}]}]}`),
		item(2, 4, later+1, saying("pinned")+`,"pinDetails":{"pinnedAtTimestamp":"1741000300000","pinNeverExpires":true}`),
		item(2, 4, later+2, saying("once pinned")+`,"pinDetails":{"pinnedAtTimestamp":"1741000300000","pinExpiresAtTimestamp":"1741000400000"}`),
		item(2, 4, later+3, `"adminDeletedMessage":{"adminId":"5"}`),
		item(1, 4, later+4, `"updateMessage":{"expirationTimerChange":{"expiresInMs":"60000"}}`),
		strings.Replace(item(1, 4, later+5, saying("unread")), `"read":true`, "", 1),
	))
	poll := f.message(bookClub, alice, later).Poll
	f.equal("the poll", []any{poll.Closed, poll.Votes}, []any{true, []mirror.Vote{{From: mirror.Person{ID: bo.UUID, Name: bo.Name}, Options: []int{0, 2}}}})
	f.equal("pins", []bool{f.message(bookClub, alice, later+1).Pinned, f.message(bookClub, alice, later+2).Pinned}, []bool{true, false})
	f.equal("deleted by an admin", f.message(bookClub, alice, later+3).DeletedByAdmin, true)
	f.equal("the change of the timer", []any{f.ofAlice(later + 4).TimerChange, f.ofAlice(later + 4).TimerSeconds}, []any{true, 60})
	f.equal("unread", f.chat(alice.UUID).Unread, 1)
}
