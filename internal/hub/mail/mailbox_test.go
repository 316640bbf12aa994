package mail_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/mail"
)

func TestADamagedOrRenumberedMailboxLosesAndRepeatsNothing(t *testing.T) {
	t.Parallel()
	p, f := newPostOffice(t), newFixture(t, hubtest.SQLite(t))
	p.startRelay()
	p.send(written(botAddress, f.joinAddress, "a", "damaged"))
	damaged := p.files("hub")[0]
	p.send(written(botAddress, f.joinAddress, "b", "sound"))
	hubtest.Check(t, os.Chmod(damaged, 0))
	stop := p.startMailbox()
	// read connects once, and gives how many mails are set aside, or -1 if it did not get through.
	read := func() int {
		ctx, hangUp := context.WithCancel(t.Context())
		defer hangUp()
		left := -1
		t.Log(f.channel.Follow(ctx, p.server("imaps"), func(aside int) {
			left = aside
			hangUp()
		}))
		return left
	}
	retryNow := func() {
		cursor, err := f.channel.LoadCursor(t.Context())
		hubtest.Check(t, err)
		cursor.RetryAt = time.Time{}
		hubtest.Check(t, f.channel.SaveCursor(t.Context(), cursor))
	}
	wantAside := func(want int) {
		t.Helper()
		if got := read(); got != want {
			t.Fatalf("%d mails are set aside, want %d", got, want)
		}
	}
	for range mail.MaxTries {
		wantAside(-1)
	}
	f.await()
	wantAside(1)
	f.await("sound")
	retryNow()
	wantAside(-1)
	wantAside(1)
	hubtest.Check(t, os.Chmod(damaged, 0o600))
	retryNow()
	wantAside(0)
	f.await("sound", "damaged")

	// Without its records Dovecot numbers anew, and the new mail gets a number that was already read.
	stop()
	records, _ := filepath.Glob(filepath.Join(p.dir, "boxes", "hub", "dovecot*"))
	for _, file := range append(records, damaged) {
		if !strings.Contains(file, "uidvalidity") {
			hubtest.Check(t, os.Remove(file))
		}
	}
	f.advance(time.Hour)
	p.send(written(botAddress, f.joinAddress, "c", "new"))
	p.startMailbox()
	wantAside(0)
	f.await("sound", "damaged", "new")
	if cursor, err := f.channel.LoadCursor(t.Context()); err != nil || cursor.UID != 2 {
		t.Errorf("the mailbox was not renumbered: %+v, %v", cursor, err)
	}
}

func TestTheOwnerSeesAnUnreadableMailbox(t *testing.T) {
	t.Parallel()
	s := newServed(t, hubtest.SQLite(t))
	s.serve(s.url("smtp"))
	s.addAgent(t)
	eventually(t, "the fault to show", func() bool { return strings.Contains(s.mail().MailboxFault, "check --imap") })
	if list := s.install.Run("agent", "list"); !strings.Contains(list, "cannot read its mailbox") {
		t.Errorf("agent list says %q", list)
	}
	s.startRelay()
	s.send(written(botAddress, s.joinAddress, "join", ""))
	s.startMailbox()
	eventually(t, "the fault to go", func() bool { return s.mail().MailboxFault == "" })
}
