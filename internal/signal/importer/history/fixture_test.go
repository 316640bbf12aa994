package history

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

const (
	sample   = "../export/testdata/sample"
	bookClub = "group:HwdMAy7uXmuqlDMHm55j6kOlH9ZDKEwAHIu8htMmVnM="

	// These are when Alice sent some of the sample's messages.
	cabinSent      = 1741000010000
	lampsSent      = 1741000030000
	directionsSent = 1741000050000
	// later is after all of the sample's messages, and before it was exported.
	later = 1741000200000
)

var (
	check            = testenv.Check
	robin, alice, bo = fake.Robin, fake.Alice, fake.Bo
)

// fixture is Robin's linked account.
type fixture struct {
	t     *testing.T
	label label.Label
	// live is the mirror as a receiver has it open, once a test has used it.
	live *mirror.Mirror
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	return linked(t, robin)
}

func linked(t *testing.T, as fake.Person) *fixture {
	f := &fixture{t: t, label: label.Label{Name: label.Default, Dir: t.TempDir()}}
	fake.New(t).Link(f.label.ConfigDir(), as)
	return f
}

func (f *fixture) mirror() *mirror.Mirror {
	if f.live == nil {
		f.live = testenv.Must(mirror.Open(f.t.Context(), f.label.MirrorPath(), mirror.Options{AttachmentsDir: f.label.AttachmentsDir()}))
		f.t.Cleanup(func() { check(f.t, f.live.Close()) })
		check(f.t, f.live.Claim(f.t.Context(), robin.UUID, robin.Number))
	}
	return f.live
}

func (f *fixture) reader() mirror.Reader { return f.mirror().Reader(mirror.Filter{}) }

func (f *fixture) receive(messages ...fake.Message) {
	f.t.Helper()
	var lines [][]byte
	for _, m := range messages {
		lines = append(lines, m.Line())
	}
	ingested := testenv.Must(f.mirror().Ingest(f.t.Context(), lines, 0))
	f.equal("lines set aside", ingested.SetAside, 0)
}

func (f *fixture) scrub() { testenv.Must(f.mirror().Scrub(f.t.Context())) }

func (f *fixture) imports(path string) Counts {
	f.t.Helper()
	prepared, err := Prepare(f.t.Context(), f.label, path)
	check(f.t, err)
	defer prepared.Close()
	counts, err := prepared.Run(f.t.Context(), func(Progress) {})
	check(f.t, err)
	return counts
}

// sampleWith returns a copy of the sample with more lines.
func (f *fixture) sampleWith(lines ...string) string {
	return f.sampleChanged(func(main string) string { return main + strings.Join(lines, "\n") })
}

func (f *fixture) sampleChanged(change func(main string) string) string {
	dir := f.t.TempDir()
	check(f.t, os.CopyFS(dir, os.DirFS(sample)))
	main := filepath.Join(dir, "main.jsonl")
	check(f.t, os.WriteFile(main, []byte(change(string(testenv.Must(os.ReadFile(main))))), 0o600))
	return dir
}

// item is the line of a message that was read. In the sample, Alice is author 4 and has chat 1, and the book club has chat 2.
func item(chat, author int, sent int64, fields string) string {
	return fmt.Sprintf(`{"chatItem":{"chatId":"%d","authorId":"%d","dateSent":"%d","incoming":{"read":true},%s}}`, chat, author, sent, fields)
}

func saying(text string) string { return fmt.Sprintf(`"standardMessage":{"text":{"body":%q}}`, text) }

func (f *fixture) view(chat string) []mirror.Message {
	f.t.Helper()
	messages, _, err := f.reader().View(f.t.Context(), chat, mirror.Span{Limit: 10_000})
	check(f.t, err)
	return messages
}

func (f *fixture) message(chat string, author fake.Person, sent int64) mirror.Message {
	f.t.Helper()
	message, err := f.reader().Message(f.t.Context(), chat, mirror.MessageID{Author: author.UUID, Sent: sent})
	check(f.t, err)
	return message
}

func (f *fixture) ofAlice(sent int64) mirror.Message {
	f.t.Helper()
	return f.message(alice.UUID, alice, sent)
}

func (f *fixture) chat(id string) mirror.Chat {
	return testenv.Must(f.reader().Chat(f.t.Context(), id))
}

func (f *fixture) hits(query string) int {
	f.t.Helper()
	found, _, err := f.reader().Search(f.t.Context(), mirror.SearchQuery{Text: query, Span: mirror.Span{Limit: 100}})
	check(f.t, err)
	return len(found)
}

func (f *fixture) attachments() int { return len(testenv.Must(os.ReadDir(f.label.AttachmentsDir()))) }

// disk closes the mirror, and returns the content of all the account's files.
func (f *fixture) disk() (content []byte) {
	if f.live != nil {
		check(f.t, f.live.Close())
	}
	check(f.t, filepath.WalkDir(f.label.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			content = append(content, testenv.Must(os.ReadFile(path))...)
		}
		return err
	}))
	return content
}

// wantNotOnDisk must be a test's last step.
func (f *fixture) wantNotOnDisk(texts ...string) {
	f.t.Helper()
	disk := f.disk()
	if !bytes.Contains(disk, []byte("renew the passport")) {
		f.t.Fatal("the mirror's text cannot be seen on the disk, so its absence proves nothing")
	}
	for _, text := range texts {
		if bytes.Contains(disk, []byte(text)) {
			f.t.Errorf("%q is on the disk", text)
		}
	}
}

func (f *fixture) equal(what string, got, want any) {
	f.t.Helper()
	if !reflect.DeepEqual(got, want) {
		f.t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}
