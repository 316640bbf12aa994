package e2e

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapserver"
	"github.com/emersion/go-imap/v2/imapserver/imapmemserver"

	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
)

func loopback(t *testing.T) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

func TestOneReplicaReadsTheMailboxAndAnotherTakesOver(t *testing.T) {
	t.Parallel()
	mailbox, user := imapmemserver.New(), imapmemserver.NewUser("hub", "sesame")
	check(t, user.Create("INBOX", nil))
	mailbox.AddUser(user)
	location := hubtest.Postgres(t)
	r := &replicas{install: hubtest.NewInstall(t, location), db: hubtest.RawDB(t, location)}
	check(t, os.WriteFile(filepath.Join(r.install.Home, "mail.env"), []byte("WIGWAG_IMAP_PASSWORD=sesame\n"), 0o600))

	// Each replica has its own port of the one mailbox, which shows who connects.
	var sessions [2]atomic.Int64
	silentRelay := loopback(t)
	serve := func(i int) *hubtest.Serving {
		port := loopback(t)
		server := imapserver.New(&imapserver.Options{InsecureAuth: true, NewSession: func(*imapserver.Conn) (imapserver.Session, *imapserver.GreetingData, error) {
			sessions[i].Add(1)
			return hubtest.IMAPSession(mailbox), nil, nil
		}})
		go func() { _ = server.Serve(port) }() // until the port closes
		return r.install.Serve("--env-file=mail.env", "--mail-address=hub@wigwag.test",
			"--smtp-relay=smtp://"+silentRelay.Addr().String(), "--imap=imap://hub@"+port.Addr().String())
	}
	first := serve(0)
	var bot hubtest.Setup
	r.install.RunJSON(&bot, "agent", "add", "Bot")
	arrives := func(text string) {
		t.Helper()
		mail := fmt.Sprintf("From: bot@wigwag.test\r\nTo: %s\r\nMessage-ID: <%s@wigwag.test>\r\nSubject: Hi\r\n\r\n%[2]s\r\n", bot.JoinAddress, text)
		_, err := user.Append("INBOX", strings.NewReader(mail), &imap.AppendOptions{})
		check(t, err)
		eventually(t, "the mail "+text, func() bool { return r.count(t, `messages WHERE text = $1`, text) > 0 })
	}
	arrives("one")
	serve(1)
	eventually(t, "the second to stand by", func() bool { return r.count(t, mailboxLocks+` AND NOT granted`) == 1 })
	arrives("two")
	if sessions[1].Load() != 0 {
		t.Error("both replicas read the mailbox")
	}
	first.Kill()
	arrives("three")

	// The lock goes with its connection, so the reader must stop and take it again.
	_, err := r.db.Exec(`SELECT pg_terminate_backend(pid, 10000) FROM ` + mailboxLocks)
	check(t, err)
	eventually(t, "a new session", func() bool { return sessions[1].Load() == 2 })
	arrives("four")
	if posts := r.count(t, `messages WHERE agent_id = $1`, bot.AgentID); posts != 4 {
		t.Errorf("4 mails made %d posts", posts)
	}
}
