//go:build unix

package released

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/mail"
	"net/url"
	"slices"
	"strings"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapserver"
	"github.com/emersion/go-imap/v2/imapserver/imapmemserver"
	"github.com/emersion/go-smtp"

	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
)

const hubAddress, botAddress = "hub@wigwag.test", "bot@wigwag.test"

// useHub fills the hub, and returns the probes of what it then holds.
func (m machine) useHub() []probe {
	t := m.t
	mailbox, replyTo, mailFlags := m.mailServers()
	botAPI, telegramFlags := m.telegramServer()
	serving := m.Install.Serve(slices.Concat(mailFlags, telegramFlags, []string{"--signal", "--wake-allow=127.0.0.1", "--check-interval=0"})...)
	awaitRow(m.t, m.hub, `bridges WHERE channel = 'signal'`)
	m.pairTelegram(botAPI)
	h := hubAt{t, serving.URL}
	call := h.want

	var owner, revoked, other struct {
		Token string
		ID    string `json:"credential_id"`
	}
	var scout, pilot, bot, retired hubtest.Setup
	m.Run("owner", "rename", "Robin")
	m.RunJSON(&owner, "owner", "token")
	m.RunJSON(&revoked, "owner", "token")
	m.RunJSON(&scout, "agent", "add", "Scout", "--platform=cloud", "--description=Finds things", "--instructions=Cite sources.")
	m.RunJSON(&pilot, "agent", "add", "Pilot")
	m.RunJSON(&bot, "agent", "add", "Bot")
	m.RunJSON(&retired, "agent", "add", "Retired")
	token := owner.Token
	call(token, "DELETE /credentials/"+revoked.ID, nil)
	call(token, "PATCH /me", object{"instructions": "Be brief."})
	var link struct{ URL string }
	m.RunJSON(&link, "owner", "login")
	browser := asBrowser(hubtest.SignIn(t, link.URL))
	group := text(at(call(token, "POST /chats", object{"name": "Release 🚀", "agent_ids": []string{scout.AgentID, pilot.AgentID}}), "chat_id"))

	// Calls to it fail, and so stay in the queue.
	down := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) }))
	defer down.Close()
	call(pilot.Key, "set_wake_link", object{"url": down.URL, "key": "sesame"})
	push := hubtest.NewBrowser(strings.Replace(down.URL, "http", "https", 1))
	call(browser, "POST /push", object{"endpoint": push.Endpoint, "p256dh": push.P256dh, "auth": push.Auth})

	outdated := text(at(call(retired.Key, "reply", object{"chat_id": retired.ChatID, "text": "Packing up."}), "message_id"))
	call(retired.Key, "reply", object{"chat_id": retired.ChatID, "text": "Signing off."})
	m.Run("agent", "disable", "Retired")
	call(token, "PATCH /agents/Retired", object{"name": "Emeritus"})
	call(scout.Key, "report_setup", object{"method": "watcher", "check_every_seconds": 60})
	call(scout.Key, "get_new_messages", nil)
	since := at(call(scout.Key, "check_messages", nil), "cursor")
	after := text(at(call(token, "GET /events", nil), 0, "id"))
	post := object{"text": "@Scout is the **Café** budget ready? 预算", "idempotency_key": "budget"}
	question := text(at(call(token, "POST /chats/"+group+"/messages", post), "message_id"))
	call(scout.Key, "get_new_messages", nil)
	report := text(at(call(scout.Key, "reply", object{"chat_id": group, "text": "Ready:\n- it's 50", "replying_to": question, "ask_agents": []string{"Pilot"}}), "message_id"))
	call(token, "POST /chats/"+group+"/read", object{"message_id": report})
	call(token, "PATCH /chats/"+group, object{"muted": true})

	asked := func(tool string, with, answer object) object {
		id := at(call(scout.Key, tool, with), "request_id")
		if answer != nil {
			call(token, "POST /requests/"+text(id)+"/answer", answer)
		}
		return object{"request_id": id}
	}
	approved := asked("request_approval", object{"action": "Deploy", "context": "It is ready."}, object{"decision": "approve", "note": "Go."})
	declined := asked("request_approval", object{"action": "DROP TABLE old"}, object{"decision": "decline"})
	answered := asked("ask_owner", object{"question": "Which colour?", "options": []string{"red", "green"}}, object{"answer": "green"})
	pending := asked("request_approval", object{"action": "Force push"}, nil)
	call(token, "POST /chats/"+scout.ChatID+"/messages", object{"text": "One more thing."})

	app := h.connectApp(token, "Cloud")
	appsChat := text(at(call(token, "GET /agents/Cloud", nil), "chat_id"))
	photo := text(at(h.post("/api/v1/files?name=photo.png", token, "image/png", blankPicture()), "file_id"))
	call(token, "POST /chats/"+appsChat+"/messages", object{"text": "Look at this.", "files": []string{photo}})
	fetch(t, "GET", h.url+"/api/v1/files/"+photo+"/thumbnail", http.Header{"Authorization": {"Bearer " + token}}, nil)
	m.fillSearchIndex(h, token)
	onRunner := m.useRunner(h, token)
	awaitRow(m.t, m.hub, `telegram_requests`)
	m.leaveTelegramANotice(botAPI)

	join := fmt.Sprintf("From: %s\r\nTo: %s\r\nMessage-ID: <join@wigwag.test>\r\nSubject: Hi\r\n\r\nJoined by mail.\r\n", botAddress, bot.JoinAddress)
	must(mailbox.Append("INBOX", strings.NewReader(join), &imap.AppendOptions{}))
	awaitRow(m.t, m.hub, `mail_threads`)
	mailToken := tokenIn(<-replyTo)
	awaitRow(m.t, m.mirrorPath, `ask_crossings`)
	m.Run("owner", "add", "Sam")
	m.RunJSON(&other, "owner", "token", "--owner=Sam")
	stop(t, serving.Cmd)
	m.leaveWorkUnfinished(outdated)

	return append(onRunner, []probe{
		{As: token, Call: "GET /me", says: "Be brief."},
		{As: browser, Call: "GET /credentials", says: owner.ID},
		{As: browser, Call: "GET /push", says: `"subscribed":true`},
		{As: revoked.Token, Call: "GET /me", says: "unauthenticated"},
		{As: other.Token, Call: "GET /chats", says: `"chats":[]`},
		{As: token, Call: "GET /agents", says: botAddress},
		{As: token, Call: "GET /chats", says: `"muted":true`},
		{As: token, Call: "GET /export", says: "Signing off."},
		{As: token, Call: "GET /chats/" + group + "/messages?before=" + report, says: question},
		{As: token, Call: "GET /search?query=" + url.QueryEscape("CAFE"), says: question},
		{As: token, Call: "GET /search?query=quokka", says: "Page 1 of the log"},
		{As: token, Call: "GET /chats/" + retired.ChatID + "/messages?after=" + outdated, says: "Signing off."},
		{As: token, Call: "GET /requests", says: "Force push"},
		{As: token, Call: "GET /events?after=" + url.QueryEscape(after), says: `"type"`},
		{As: token, Call: "POST /chats/" + group + "/messages", With: post, says: `"duplicate":true`},
		{As: scout.Key, Call: "check_messages", With: object{"since": since}, says: `"count":5`},
		{As: scout.Key, Call: "list_chats", says: "Release"},
		{As: scout.Key, Call: "search_messages", With: object{"query": "预算"}, says: question},
		{As: scout.Key, Call: "get_new_messages", says: "One more thing."},
		{As: pilot.Key, Call: "get_new_messages", says: report},
		{As: scout.Key, Call: "get_request", With: approved, says: `"approved"`},
		{As: scout.Key, Call: "get_request", With: declined, says: `"declined"`},
		{As: scout.Key, Call: "get_request", With: answered, says: `"green"`},
		{As: browser, Call: "POST /requests/" + text(pending["request_id"]) + "/answer", With: object{"decision": "approve"}, says: `"approved"`},
		{As: mailToken, Call: "email", With: object{"id": "later", "from": botAddress, "text": "Mailed after the upgrade."}, says: "taken"},
		{As: token, Call: "GET /chats/" + bot.ChatID + "/messages", says: "Mailed after the upgrade."},
		{As: token, Call: "GET /telegram", says: `"paired":true`},
		{As: token, Call: "GET /agents/Cloud/connectors", says: "app.example"},
		{As: app.accessToken, Call: "get_new_messages", says: "photo.png"},
		{As: app.refreshToken, Call: "refresh", With: object{"client_id": app.clientID}, says: "Bearer"},
	}...)
}

// fillSearchIndex posts enough for a segment of the index, with a rare word in it.
func (m machine) fillSearchIndex(h hubAt, token string) {
	chatID := text(at(h.want(token, "POST /agents", object{"name": "Scribe"}), "chat_id"))
	for page, subject := range []string{"A wombat", "A quokka", "A numbat"} {
		log := fmt.Sprintf("Page %d of the log. %s came by.%s", page, subject, strings.Repeat(" All is well.", 1000))
		h.want(token, "POST /chats/"+chatID+"/messages", object{"text": log})
	}
	awaitRow(m.t, m.hub, `search_segments`)
}

// blankPicture is a PNG that is large enough to get a thumbnail.
func blankPicture() io.Reader {
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, image.NewGray(image.Rect(0, 0, 2000, 2000))) // A buffer takes all.
	return &encoded
}

// mailServers returns a mailbox, the Reply-To of each mail sent, and the flags that give a hub both.
func (m machine) mailServers() (*imapmemserver.User, mailRelay, []string) {
	mailboxes, user, sent := imapmemserver.New(), imapmemserver.NewUser("hub", "sesame"), make(mailRelay, 100)
	check(m.t, user.Create("INBOX", nil))
	mailboxes.AddUser(user)
	m.Setenv("WIGWAG_IMAP_PASSWORD", "sesame")
	listen := func(serve func(net.Listener) error) string {
		port := must(net.Listen("tcp", "127.0.0.1:0"))
		m.t.Cleanup(func() { _ = port.Close() })
		go func() { _ = serve(port) }() // until the port closes
		return port.Addr().String()
	}
	reading := imapserver.New(&imapserver.Options{InsecureAuth: true, NewSession: func(*imapserver.Conn) (imapserver.Session, *imapserver.GreetingData, error) {
		return hubtest.IMAPSession(mailboxes), nil, nil
	}})
	return user, sent, []string{"--mail-address=" + hubAddress, "--imap=imap://hub@" + listen(reading.Serve), "--smtp-relay=smtp://" + listen(smtp.NewServer(sent).Serve)}
}

type mailRelay chan string

func (r mailRelay) NewSession(*smtp.Conn) (smtp.Session, error) { return r, nil }
func (mailRelay) Mail(string, *smtp.MailOptions) error          { return nil }
func (mailRelay) Rcpt(string, *smtp.RcptOptions) error          { return nil }
func (mailRelay) Reset()                                        {}
func (mailRelay) Logout() error                                 { return nil }

func (r mailRelay) Data(content io.Reader) error {
	letter, err := mail.ReadMessage(content)
	if err == nil {
		r <- letter.Header.Get("Reply-To")
	}
	return err
}
