package history

// These tests are of a message whose two copies each have something that the other lacks.

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/files"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

const (
	longTextSent = 1741000090000
	// liveDirections has the size of the sample's file, and tells the two apart.
	liveDirections = "left at the oak..."
	// notExported is the sample's file, as an export without media has it.
	notExported = `"attachments":[{"pointer":{"contentType":"text/plain","fileName":"directions.txt","locatorInfo":{"size":18}}}]`
)

var (
	longText           = strings.Repeat("One more chapter, then bed. ", 90) + "LAST LINE"
	exportedDirections = string(testenv.Must(os.ReadFile(testenv.Must(filepath.Glob(sample + "/files/bf/*"))[0])))
)

func (f *fixture) withoutMedia(lines ...string) string {
	dir := f.sampleWith(lines...)
	check(f.t, os.RemoveAll(filepath.Join(dir, "files")))
	return dir
}

// download puts a file where signal-cli would.
func (f *fixture) download(id, content string) {
	check(f.t, os.MkdirAll(f.label.AttachmentsDir(), 0o700))
	check(f.t, os.WriteFile(filepath.Join(f.label.AttachmentsDir(), id), []byte(content), 0o600))
}

func withDirections(m fake.Message, id string) fake.Message {
	return m.AttachingAs(signalcli.Attachment{ID: id, Filename: "directions.txt", ContentType: "text/plain", Size: 18}, nil)
}

// fileOf returns the content of the file of a message of Alice's, or "" if that cannot be had.
func (f *fixture) fileOf(sent int64) string {
	var content strings.Builder
	_ = files.StoreOf(f.label).Copy(f.ofAlice(sent).Files[0].ID, &content)
	return content.String()
}

func replyTo(quote string) string {
	return `"standardMessage":{"text":{"body":"ok"},"quote":{"authorId":"4",` + quote + `}}`
}

func TestLiveMessagesFillTheGapsOfAnExport(t *testing.T) {
	export := func(f *fixture) string {
		f.download("live.txt", liveDirections)
		return f.withoutMedia(
			item(1, 4, later, replyTo(`"targetSentTimestamp":"1500000000000","text":{"body":"long ago"}`)),
			item(1, 4, later+1, replyTo(`"text":{"body":"never had it"}`)),
			item(1, 4, later+2, replyTo(`"text":{"body":"door code 4471"}`)),
			item(1, 4, later+4, `"revisions":[{"dateSent":"1741000200003",`+saying("short")+`}],`+
				`"standardMessage":{"text":{"body":"One more"},"longText":{"locatorInfo":{"size":2529}}}`),
		)
	}
	inBothOrders(t, export, []fake.Message{
		withDirections(aliceAt(directionsSent).Text("Directions"), "live.txt"),
		fake.SentIn(club).At(longTextSent).LongText(longText, longText, nil),
		aliceAt(later).Quoting(alice, 1500000000000, "long ago").Text("ok"),
		aliceAt(later+1).Quoting(alice, 1500000000001, "never had it").Text("ok"),
		aliceAt(later+2).Quoting(alice, 1741000040000, "door code 4471").Text("ok"),
		aliceAt(later + 3).Text("short"),
		aliceAt(later+4).Editing(later+3).LongText(longText, longText, nil),
	}, func(f *fixture) {
		f.scrub()
		f.equal("the file", f.fileOf(directionsSent), liveDirections)
		f.equal("the long texts", []string{f.message(bookClub, robin, longTextSent).Text, f.ofAlice(later + 3).Text}, []string{longText, longText})
		f.equal("hits for their end", f.hits(`"LAST LINE"`), 2)
		f.equal("a quote of what is not in the export", f.ofAlice(later).Quote.Text, "long ago")
		f.equal("the id of a quote that had none", f.ofAlice(later+1).Quote.ID.Sent, int64(1500000000001))
		f.wantNotOnDisk("door code 4471")
	})
}

func TestAnExportFillsTheGapsOfLiveMessages(t *testing.T) {
	export := func(f *fixture) string {
		f.download("failed.txt", "left")
		return sample
	}
	inBothOrders(t, export, []fake.Message{
		withDirections(aliceAt(directionsSent).Text("Directions"), "failed.txt"),
		fake.SentIn(club).At(longTextSent).LongText(longText, "", nil),
	}, func(f *fixture) {
		f.equal("the file", f.fileOf(directionsSent), exportedDirections)
		f.equal("the long text", f.message(bookClub, robin, longTextSent).Text, longText)
		f.receive(aliceAt(later).Deleting(directionsSent))
		f.scrub()
		f.equal("attachments after a delete", f.attachments(), 0)
	})
}

func TestADuplicateChangesNothingThatIsWhole(t *testing.T) {
	f := newFixture(t)
	f.imports(f.sampleWith(item(1, 4, later, `"standardMessage":{`+notExported+`}`)))
	f.download("other.txt", liveDirections)
	f.receive(
		withDirections(aliceAt(directionsSent).Text(longText), "other.txt"),
		aliceAt(cabinSent).Quoting(alice, lampsSent, "invented").LongText(longText, longText, nil),
		fake.SentTo(alice).At(1741000020000).Quoting(alice, cabinSent, "invented").Text("Let us take it"),
		fake.SentIn(club).At(longTextSent).LongText(longText+"!", longText+"!", nil),
		aliceAt(later).AttachingAs(signalcli.Attachment{ID: "other.txt", ContentType: "text/plain", Size: 17}, nil),
	)
	f.equal("the file", f.fileOf(directionsSent), exportedDirections)
	f.equal("a file of another size", f.fileOf(later), "")
	f.equal("the long text", f.message(bookClub, robin, longTextSent).Text, longText)
	f.equal("a short text, and its quote", []any{f.ofAlice(cabinSent).Text, f.ofAlice(cabinSent).Quote == nil}, []any{"The cabin is free in March", true})
	f.equal("a quote", f.message(alice.UUID, robin, 1741000020000).Quote.Text, "The cabin is free in March")
}

func TestAnExportedEditWithoutMediaKeepsTheLiveFile(t *testing.T) {
	export := func(f *fixture) string {
		f.download("live.txt", liveDirections)
		version := `"standardMessage":{"text":{"body":"%s"},` + notExported + `}`
		return f.withoutMedia(item(1, 4, later+5, fmt.Sprintf(`"revisions":[{"dateSent":"%d",`+version+`}],`+version, later, "v1", "v2")))
	}
	inBothOrders(t, export, []fake.Message{withDirections(aliceAt(later).Text("v1"), "live.txt")}, func(f *fixture) {
		f.equal("text and file", []string{f.ofAlice(later).Text, f.fileOf(later)}, []string{"v2", liveDirections})
	})
}

func TestALaterExportBringsAFileThatTheAppHadNotDownloaded(t *testing.T) {
	f := newFixture(t)
	f.imports(f.sampleChanged(func(main string) string { return strings.ReplaceAll(main, "plaintextHash", "encryptedDigest") }))
	f.equal("files of the second import", f.imports(sample).Files, 1)
	f.wantSampleState()
}

func TestAQuoteKeepsItsTextWhereverTheQuotedMessageStands(t *testing.T) {
	f := newFixture(t)
	f.imports(f.sampleWith(
		item(1, 4, later, replyTo(`"text":{"body":"the blue one?"}`)),
		item(1, 4, later+2, replyTo(`"targetSentTimestamp":"1741000200001","text":{"body":"came late"}`)),
		item(1, 4, later+4, replyTo(`"targetSentTimestamp":"1741000200003","text":{"body":"taken back"}`)),
		item(1, 4, later+1, saying("came late")),
		item(1, 4, later+3, `"remoteDeletedMessage":{}`),
	))
	f.equal("a quote with no id", f.ofAlice(later).Quote, &mirror.Quote{Content: mirror.Content{Text: "the blue one?"}, Shown: "the blue one?"})
	f.equal("a quote of a later line", f.ofAlice(later+2).Quote.Text, "came late")
	f.wantNotOnDisk("taken back")
}

func TestATimerChangeThatDesktopFiledEarlyIsOneChange(t *testing.T) {
	export := func(f *fixture) string {
		return f.sampleWith(item(1, 4, later-1, `"updateMessage":{"expirationTimerChange":{"expiresInMs":"3600000"}}`))
	}
	change := aliceAt(later).Expiring(time.Hour).With(func(d *signalcli.DataMessage) { d.IsExpirationUpdate = true })
	inBothOrders(t, export, []fake.Message{change}, func(f *fixture) {
		f.equal("messages, and the chat's timer", []int{len(f.view(alice.UUID)), f.chat(alice.UUID).TimerSeconds}, []int{8, 3600})
	})
}

func TestAMessageThatWasEditedAndDeletedLeavesOneMarker(t *testing.T) {
	// An export knows a deleted message by its last edit alone.
	export := func(f *fixture) string { return f.sampleWith(item(1, 4, later+1, `"remoteDeletedMessage":{}`)) }
	inBothOrders(t, export, []fake.Message{aliceAt(later).Text("secret one"), aliceAt(later + 1).Editing(later).Text("secret two")}, func(f *fixture) {
		f.equal("messages", len(f.view(alice.UUID)), 8)
		f.equal("deleted", f.ofAlice(later).Deleted, true)
		f.scrub()
		f.wantNotOnDisk("secret one", "secret two")
	})
}

func TestTwoMessagesWithOneIDAreCountedApart(t *testing.T) {
	f := newFixture(t)
	picture := `"standardMessage":{"attachments":[{"pointer":{"locatorInfo":{"size":%d}}}]}`
	counts := f.imports(f.sampleWith(
		item(1, 4, later, saying("part 1")), item(1, 4, later, saying("part 2")), item(1, 4, later, saying("part 1")),
		item(1, 4, later+1, fmt.Sprintf(picture, 5)), item(1, 4, later+1, fmt.Sprintf(picture, 6)),
	))
	f.equal("added, already there and clashing", []int{counts.Messages, counts.Known, counts.Clashes}, []int{17, 1, 2})
}
