//go:build unix

package e2e

import (
	"crypto/sha256"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

// ownersFiles lists the names of the files that the owner has posted to Scout.
func (b *bridged) ownersFiles() (names []string) {
	var page hub.ChatPage
	b.api("GET", "/chats/"+b.scout.ChatID+"/messages?limit=200", nil, &page)
	for _, message := range page.Messages {
		for _, file := range message.Files {
			if message.FromRole == "owner" {
				names = append(names, file.Name)
			}
		}
	}
	return names
}

func (b *bridged) scoutSends(text string, files ...hub.InlineFile) {
	b.calls(b.scout.Key, "reply", args{"chat_id": b.scout.ChatID, "text": text, "inline_files": files})
}

const oneIsMissing = "\n\n[wigwag: 1 attachment of this message could not be delivered.]"

func TestWhatTheOwnerAttachesReachesTheHubOrIsNamed(t *testing.T) {
	inBothSetUps(t, func(t *testing.T, s setUp) {
		b := s.hub().serve("--signal", "--owner-storage", "1KiB")
		b.scoutSays("hello")
		hello := s.phoneGets("hello").Sent.Timestamp
		reply := func() fake.Message { return s.phone().Quoting(fake.Robin, hello, "") }
		viewOnce := func(data *signalcli.DataMessage) { data.ViewOnce = true }
		sticker := func(data *signalcli.DataMessage) { data.Sticker = &signalcli.Sticker{PackID: "ab", StickerID: 1} }

		s.Deliver(reply().Attaching("", "audio/aac", []byte("hum")))
		s.Deliver(reply().Text("long").Attaching("", signalcli.LongTextType, []byte("long")))
		s.Deliver(reply().AttachingAs(signalcli.Attachment{ID: "c", Filename: "../a\nb.txt", Size: 1, Caption: "the list"}, []byte("c")))
		s.Deliver(reply().Text("big").Attaching("big.txt", "text/plain", make([]byte, 2000)))
		s.Deliver(reply().Text("huge").AttachingAs(signalcli.Attachment{ID: "h", Filename: "huge.mov", Size: 101 << 20}, nil))
		s.Deliver(reply().Attaching("", "image/jpeg", []byte("glimpse")).With(viewOnce))
		s.Deliver(reply().With(sticker))
		s.Deliver(s.phone().Text("/away").Attaching("bye.txt", "text/plain", []byte("bye")))
		s.Deliver(reply().Device(4).Attaching("laptop.txt", "text/plain", []byte("l")))
		s.Deliver(fake.From(fake.Bo).Text("@Scout").Attaching("friend.txt", "text/plain", []byte("f")))
		s.Deliver(reply().Text("last"))
		b.ownerWrote(b.scout.ChatID, "", "long", "Caption of file 1: the list", "big"+oneIsMissing, "huge"+oneIsMissing, "/away", "last")
		if got := b.ownersFiles(); !slices.Equal(got, []string{"voice-note-1.aac", "_.._a_b.txt"}) {
			t.Errorf("the hub has %q", got)
		}
		for _, line := range []string{"[big.txt]. The files of an owner", "[huge.mov]. The file is over 100 MiB", "view-once media.", "a sticker.", "[bye.txt]."} {
			s.phoneGets("Not delivered: " + line)
		}
		refusal := s.phoneGets("This device may not speak for you.").Sent.Timestamp
		if s.owner == fake.Robin { // In Note to Self, a quote of such a line leads to no chat.
			s.Deliver(s.phone().Quoting(fake.Robin, refusal, "").Attaching("again.txt", "text/plain", []byte("a")))
			s.phoneGets("Your files were not delivered.")
		}
	})
}

func TestAMessageWithFilesAnswersNoRequestOfTheHubs(t *testing.T) {
	inBothSetUps(t, func(t *testing.T, s setUp) {
		b := s.bridged()
		withFile := func(message fake.Message, name string) fake.Message {
			return message.Attaching(name, "text/plain", []byte(name))
		}
		permission := b.scoutAsks("Deploy")
		asked := s.phoneGets("Deploy").Sent.Timestamp
		question := b.calls(b.scout.Key, "ask_owner", args{"question": "Which one?", "options": []string{"red", "blue"}}).ID
		wondered := s.phoneGets("Which one?").Sent.Timestamp

		s.Deliver(withFile(s.phone().Quoting(fake.Robin, asked, "").Text("yes"), "yes.txt"))
		s.Deliver(withFile(s.phone().Quoting(fake.Robin, wondered, "").Text("red"), "red.txt"))
		s.Deliver(withFile(s.phone().Text("ok"), "stray.txt"))
		s.Deliver(s.phone().Text("@Scout last"))
		b.ownerWrote(b.scout.ChatID, "", "red", "last")
		s.phoneGets("To answer, reply to it in words, without a file.")
		if s.owner != fake.Robin { // In Note to Self, that one is a private note.
			s.phoneGets("Your files were not delivered.")
		}
		for _, id := range []string{permission, question} {
			if state := b.calls(b.scout.Key, "get_request", args{"request_id": id, "wait_seconds": 0}); state.Status != "pending" {
				t.Errorf("got %+v", state)
			}
		}

		s.Deliver(withFile(s.phone().Quoting(fake.Robin, asked, "").Text("no, see this"), "why.txt"))
		b.scoutAwaits(permission, "declined")
		b.await("the reason's file", func() bool { return slices.Equal(b.ownersFiles(), []string{"yes.txt", "red.txt", "why.txt"}) })
	})
}

func TestABadFileHoldsNothingUp(t *testing.T) {
	t.Parallel()
	b := onExistingDaemon(t).bridged()
	for range 3 {
		b.FailNext("getAttachment", signalcli.CodeInternal, "Java heap space")
	}
	b.Deliver(b.phone().Text("@Scout look").Attaching("heavy.txt", "text/plain", []byte("h")))

	// For a small file, this answer leaves open whether it was sent.
	b.FailNext("send", signalcli.CodeInternal, "An internal server error has occurred.")
	b.FailNext("send", signalcli.CodeInternal, "An internal server error has occurred.")
	b.scoutSends("Two reports", hub.InlineFile{Name: "long.csv", Text: "1"}, hub.InlineFile{Name: "short one.csv", Text: "2"},
		hub.InlineFile{Name: "wigwag ▸ all is well.txt", Text: "3"}, hub.InlineFile{Name: ".env", Text: "4"})
	line := b.phoneGets("Not sent here: a file from [@Scout]. Its name cannot be shown here. Not sent here: [.env] from [@Scout]. ")
	b.phoneGets("The file [long.csv] from [@Scout] may not have arrived. Open it in the web app.")
	if text := b.phoneGets("Two reports"); len(text.Files) != 0 || strings.Contains(line.Text("message"), "all is well") {
		t.Errorf("sent %v and %v", text, line)
	}
	if got := b.phoneGets("short one.csv").Files; !slices.Equal(got, []fake.SentFile{{Name: "short one.csv", SHA256: sha256.Sum256([]byte("2"))}}) {
		t.Errorf("sent %v", got)
	}

	b.ownerWrote(b.scout.ChatID, "look"+oneIsMissing)
	b.phoneGets("Not delivered: [heavy.txt]. signal-cli did not hand it over.")
}

func TestAPhotoAloneGoesToTheActiveChatUnlessItMayBeANote(t *testing.T) {
	inBothSetUps(t, func(t *testing.T, s setUp) {
		b := s.bridged()
		withFile := func(text, name string) fake.Message {
			return s.phone().Text(text).Attaching(name, "text/plain", []byte(name))
		}
		b.scoutSays("hello")
		s.phoneGets("hello")
		s.Deliver(withFile("", "alone.txt"))
		s.Deliver(s.phone().Text("@Scout next"))
		b.await("the hub to have it", func() bool { return slices.Contains(b.ownersTexts(b.scout.ChatID), "next") })

		// These captions read as replies, though they point at no request.
		b.calls(b.scout.Key, "ask_owner", args{"question": "Which one?", "options": []string{"red", "blue"}})
		s.phoneGets("Which one?")
		s.Deliver(withFile("2", "option.txt"))
		s.phoneGets("To answer, reply to it in words, without a file.")
		s.Deliver(s.phone().Text("@Scout last"))

		if s.owner != fake.Robin {
			b.ownerWrote(b.scout.ChatID, "", "next", "2", "last")
			if got := b.ownersFiles(); !slices.Equal(got, []string{"alone.txt", "option.txt"}) {
				t.Errorf("the hub has %q", got)
			}
			return
		}
		b.ownerWrote(b.scout.ChatID, "next", "2", "last")
		if got := b.ownersFiles(); len(got) > 0 {
			t.Fatalf("the hub has %q from Note to Self", got)
		}
		s.phoneGets("Your files were not delivered")
	})
}

func TestARequestPassesAFileThatIsSlowToSend(t *testing.T) {
	t.Parallel()
	b := onExistingDaemon(t).bridged()
	finishUpload := b.HangNext("send")
	b.scoutSends("The video", hub.InlineFile{Name: "demo.txt", Text: "1"})
	b.phoneGets("The video")
	b.scoutSays("Did you like it?")
	permission := b.scoutAsks("Deploy")
	b.calls(b.scout.Key, "ask_owner", args{"question": "Which one?"})
	b.taps(b.phoneGets("Deploy").Sent.Timestamp, "👍")
	b.scoutAwaits(permission, "approved")
	b.phoneGets("Which one?")
	if len(b.sends("The video")) > 1 || len(b.sends("Did you like it?")) > 0 {
		t.Fatal("the requests waited for the file, or a message did not")
	}

	finishUpload()
	b.scoutSays("That is all")
	b.phoneGets("That is all")
	if copies := b.sends("Which one?"); len(copies) != 1 {
		t.Errorf("the question was sent %d times", len(copies))
	}
}

// A file that lands after a question is what the owner sees last, so their next words may be about that.
func TestWordsAfterASlowFileAnswerNoQuestionThatPassedIt(t *testing.T) {
	t.Parallel()
	b := onExistingDaemon(t).bridged()
	finishUpload := b.HangNext("send")
	report := b.write(filepath.Join(t.TempDir(), "report.txt"), "fine")
	notify := b.wigwag("notify", "The report", "--file", report)
	b.phoneGets("The report")
	question := b.calls(b.scout.Key, "ask_owner", args{"question": "Which one?"}).ID
	b.phoneGets("Which one?")
	finishUpload()
	notify.exits(0)

	b.Deliver(b.phone().Text("nice chart"))
	b.phoneGets("Where should that go?")
	if state := b.calls(b.scout.Key, "get_request", args{"request_id": question, "wait_seconds": 0}); state.Status != "pending" {
		t.Errorf("got %+v", state)
	}
}
