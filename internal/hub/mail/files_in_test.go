package mail_test

import (
	"encoding/base64"
	"fmt"
	"io"
	"mime"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/secret"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// withFiles attaches files to a plain mail.
func withFiles(plain string, files ...file) string {
	var raw strings.Builder
	raw.WriteString(strings.Replace(plain, "Content-Type: ", "Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\nContent-Type: ", 1))
	for _, f := range files {
		disposition := mime.FormatMediaType("attachment", map[string]string{"filename": f.name})
		fmt.Fprintf(&raw, "--b\r\nContent-Type: image/png\r\nContent-Disposition: %s\r\nContent-Transfer-Encoding: base64\r\n\r\n", disposition)
		for line := range slices.Chunk([]byte(f.content), 57) {
			raw.WriteString(base64.StdEncoding.EncodeToString(line) + "\r\n")
		}
		raw.WriteString("\r\n")
	}
	return raw.String() + "--b--\r\n"
}

// wantLastFiles checks the files of the last message that the agent posted in its one-on-one.
func (c *chat) wantLastFiles(want ...file) {
	c.t.Helper()
	posted := slices.DeleteFunc(c.messages(c.setup.ChatID), func(m hub.ChatMessage) bool { return m.FromRole != hub.RoleAgent })
	var got []file
	for _, f := range posted[len(posted)-1].Files {
		content := testenv.Must(c.owner.OpenFile(c.t.Context(), f.ID))
		got = append(got, file{f.Name, string(testenv.Must(io.ReadAll(content.Bytes)))})
	}
	if !slices.Equal(got, want) {
		c.t.Errorf("the message has the files %.40q, want %.40q", got, want)
	}
}

func (f *fixture) wantStoredFiles(want int) {
	f.t.Helper()
	var got int
	hubtest.Check(f.t, hubtest.RawDB(f.t, f.h.Location).QueryRow(`SELECT count(*) FROM files`).Scan(&got))
	if got != want {
		f.t.Errorf("the hub stores %d files, want %d", got, want)
	}
}

func (f *fixture) withFiles(id, text string, files ...file) string {
	return withFiles(written(botAddress, f.joinAddress, id, text), files...)
}

func TestFilesAloneArePostedOnce(t *testing.T) {
	eachJoined(t, func(t *testing.T, f *fixture) {
		long := strings.Repeat("n", 300) + ".csv"
		raw := f.withFiles("a", "", file{"", "1"}, file{`C:\Temp\a.csv`, "2"}, file{long, "3"}, file{f.joinAddress + ".eml", "4"})
		f.take(raw)
		f.advance(time.Hour)
		f.take(raw)
		f.take("Received: a second copy\r\n" + raw)
		f.await("")
		shortened := f.messages(f.setup.ChatID)[1].Files[2].Name
		if !strings.HasSuffix(shortened, "nnn.csv") {
			t.Errorf("the long name became %q", shortened)
		}
		f.wantLastFiles(file{"file-1.png", "1"}, file{"a.csv", "2"}, file{shortened, "3"}, file{"hub+…@wigwag.test.eml", "4"})
		f.wantStoredFiles(4)
	})
}

func TestAJoiningMailMayBeFilesAlone(t *testing.T) {
	f := newFixture(t, hubtest.SQLite(t))
	f.take(f.withFiles("join", "", file{"a.csv", "x"}))
	f.await("")
	f.wantLastFiles(file{"a.csv", "x"})
	f.next("Welcome")
	if count := len(f.messages(f.setup.ChatID)); count != 2 {
		t.Errorf("the chat has %d messages, want the welcome and the file", count)
	}
}

func TestFilesThatAreNotKeptAreNamed(t *testing.T) {
	eachJoined(t, func(t *testing.T, f *fixture) {
		var kept []file
		for i := range 10 {
			kept = append(kept, file{fmt.Sprint(i, ".txt"), "x"})
		}
		refused := []file{{"[a](b) `c`", ""}, {"env", f.setup.Key}, {"big", noise(2000)}, {"broken", "BROKEN"}}
		extra := slices.Repeat([]file{{"extra", "x"}}, 22)
		raw := f.withFiles("a", "Here", slices.Concat(refused, kept, extra)...)
		f.take(strings.Replace(raw, base64.StdEncoding.EncodeToString([]byte("BROKEN")), "!!!!", 1))
		f.wantLastFiles(kept...)
		f.wantStoredFiles(len(kept))
		lines := []string{
			"(wigwag did not keep `[a](b) 'c'`. The file is empty",
			"(wigwag did not keep `env`. The file holds a wigwag key",
			"(wigwag did not keep `big`. This agent's files may take 1000 B",
			"(wigwag did not keep `broken`. The file is damaged",
			"`extra`, and 2 more. A message takes 10 files.",
		}
		posted := strings.Split(f.said(f.setup.ChatID)[0], "\n\n")
		if !slices.EqualFunc(posted, append([]string{"Here"}, lines...), strings.Contains) {
			t.Errorf("the post says %q", posted)
		}
		if told := f.next(lines...); strings.Contains(told.text, "not posted") {
			t.Errorf("the agent is told %q", told.text)
		}
		f.wantNoRefusal()

		f.take(f.withFiles("b", "", file{"empty", ""}))
		if got := f.said(f.setup.ChatID)[1]; !strings.HasPrefix(got, "(wigwag did not keep `empty`.") {
			t.Errorf("a mail of nothing but an empty file is posted as %q", got)
		}
	}, hubtest.WithLimits(hub.Limits{AgentStorage: 1000}))
}

func TestWordsArePostedThoughTheDiskHasNoRoomForFiles(t *testing.T) {
	t.Parallel()
	// The hub keeps all of so small a disk for messages.
	testenv.OnSmallDisk(t, 8, nil, func(disk testenv.Disk) {
		f := newFixture(t, filepath.Join(disk.Dir, "hub.db"))
		f.take(f.withFiles("a", "Here", file{"a.csv", "x"}))
		f.await("Here\n\n(wigwag did not keep `a.csv`. " + fault.DiskFull.Message + ")")
	})
}

func TestAMailThatIsNotPostedStoresNothing(t *testing.T) {
	eachJoined(t, func(t *testing.T, f *fixture) {
		chart := file{"chart.png", "x"}
		f.take(withFiles(written(botAddress, "hub+"+secret.NewMailToken()+"@wigwag.test", "a", "unknown token"), chart))
		f.take(withFiles(written("other@wigwag.test", f.joinAddress, "b", "forged"), chart))
		f.take("Auto-Submitted: auto-replied\r\n" + f.withFiles("c", "out of office", chart))
		f.take(f.withFiles("d", "my key is "+f.setup.Key, chart))
		f.wantRefused("holds a wigwag key")
		testenv.Must(f.owner.RotateKey(t.Context(), "Bot"))
		f.take(f.withFiles("e", "dead token", chart))
		f.await()
		f.wantStoredFiles(0)
	})
}

func TestAHeldMailKeepsItsFilesForAsLongAsItWaits(t *testing.T) {
	eachJoined(t, func(t *testing.T, f *fixture) {
		tidy := func() { hubtest.Check(t, f.h.Tidy(t.Context())) }
		// At one an hour, the mail with the file waits for longer than an upload is kept.
		var want []string
		for i := range int(hub.UnpostedKept/time.Hour) + 2 {
			want = append(want, fmt.Sprint("n", i))
			f.write(want[i], f.now())
		}
		f.take(f.withFiles("a", "last", file{"a.csv", "x"}))
		want = append(want, "last")
		for posted := 1; posted < len(want); posted++ {
			f.await(want[:posted]...)
			tidy()
			f.advance(time.Hour)
		}
		f.await(want...)
		f.wantLastFiles(file{"a.csv", "x"})

		// The files of a held mail that is dropped do not stay.
		f.take(f.withFiles("b", "dropped", file{"b.csv", "x"}))
		f.wantStoredFiles(2)
		testenv.Must(f.owner.RotateKey(t.Context(), "Bot"))
		f.advance(time.Hour)
		eventually(t, "the refusal", func() bool { return f.mail().LastRefused != nil })
		f.advance(hub.UnpostedKept)
		tidy()
		f.wantStoredFiles(1)
	}, hubtest.WithLimits(hub.Limits{MessagesPerHour: 1}))
}

// A mailbox that is read again must find the marks that a released version stored.
func TestAMailsDigestsAreThoseOfTheLastRelease(t *testing.T) {
	f := newFixture(t, hubtest.SQLite(t))
	withID := written(botAddress, f.joinAddress, "a", "one")
	withoutID := strings.Replace(written(botAddress, f.joinAddress, "b", "two"), "Message-ID", "X-ID", 1)
	for raw, identity := range map[string]string{withID: "a@bot.test", withoutID: withoutID} {
		f.take(raw)
		for _, mark := range []string{"mail " + identity, "copy " + identity + " " + raw} {
			if !testenv.Must(f.h.Store.MailTaken(t.Context(), f.setup.AgentID, secret.Digest(mark))) {
				t.Errorf("no digest of %.20q", mark)
			}
		}
	}
}
