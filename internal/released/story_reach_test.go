//go:build unix

package released

// This file is the part of the hub's story in which a phone and an app in the cloud reach it.

import (
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/bridge/telegram/telegramtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
)

const robinsTelegramID = 1001

// telegramServer returns a Bot API, and the flags that give a hub its bot.
func (m machine) telegramServer() (*telegramtest.Server, []string) {
	server := telegramtest.New(m.t)
	server.Set(func(trouble *telegramtest.Trouble) { trouble.Unpaced = true })
	m.Setenv("WIGWAG_TELEGRAM_TOKEN", telegramtest.Token)
	m.Setenv("WIGWAG_TELEGRAM_API", server.URL)
	return server, []string{"--telegram"}
}

func (m machine) pairTelegram(server *telegramtest.Server) {
	awaitRow(m.t, m.hub, `telegram_bots WHERE bot_name <> ''`)
	var link struct{ URL string }
	m.RunJSON(&link, "telegram", "pair")
	_, code, _ := strings.Cut(link.URL, "start=")
	server.Deliver(server.Person(robinsTelegramID, "Robin").Writes("/start " + code))
	awaitRow(m.t, m.hub, `telegram_bots WHERE user_id <> 0`)
}

// leaveTelegramANotice has the owner ask for help while nothing can be sent, so that the answer stays in the queue.
func (m machine) leaveTelegramANotice(server *telegramtest.Server) {
	server.Set(func(trouble *telegramtest.Trouble) { trouble.Blocked = true })
	server.Deliver(server.Person(robinsTelegramID, "Robin").Writes("/start"))
	awaitRow(m.t, m.hub, `telegram_queue WHERE direction = 'out'`)
}

// connectedApp is what an app keeps once the owner has allowed it.
type connectedApp struct{ clientID, accessToken, refreshToken string }

// connectApp takes an app through OAuth, and has the owner allow it as a new agent of this name.
func (h hubAt) connectApp(ownerToken, name string) connectedApp {
	registration := object{"client_name": "Cloud app", "redirect_uris": []string{"https://app.example/callback"}}
	_, _, registered := fetch(h.t, "POST", h.url+"/oauth/register", http.Header{}, registration)
	clientID := text(at(decode[any](registered), "client_id"))

	query := url.Values{"client_id": {clientID}, "response_type": {"code"}, "code_challenge": {hubtest.Challenge}, "code_challenge_method": {"S256"}}
	_, _, page := fetch(h.t, "GET", h.url+"/oauth/authorize?"+query.Encode(), nil, nil)
	shown := regexp.MustCompile(`data-ticket="(.*?)" data-code="(.*?)"`).FindStringSubmatch(string(page))
	ticket, matchCode := shown[1], shown[2]
	h.ask(probe{As: ownerToken, Call: "POST /consents/" + matchCode + "/allow", With: object{"name": name}})

	back := must(url.Parse(text(at(h.postForm("/oauth/decision", url.Values{"ticket": {ticket}}), "redirect"))))
	tokens := h.postForm("/oauth/token", url.Values{
		"grant_type": {"authorization_code"}, "client_id": {clientID}, "code": back.Query()["code"], "code_verifier": {hubtest.Verifier},
	})
	return connectedApp{clientID, text(at(tokens, "access_token")), text(at(tokens, "refresh_token"))}
}

func (h hubAt) postForm(path string, form url.Values) any {
	return h.post(path, "", "application/x-www-form-urlencoded", strings.NewReader(form.Encode()))
}

// post sends a body that is no JSON, and returns the JSON answer. token may be empty.
func (h hubAt) post(path, token, contentType string, body io.Reader) any {
	request := must(http.NewRequestWithContext(h.t.Context(), http.MethodPost, h.url+path, body))
	request.Header.Set("Content-Type", contentType)
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	check(h.t, err)
	defer response.Body.Close()
	return decode[any](must(io.ReadAll(response.Body)))
}
