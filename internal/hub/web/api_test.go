package web

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/request"
)

func TestAgents(t *testing.T) {
	eachDB(t, func(t *testing.T, h *hubtest.Hub, c client) {
		equal(t, "an empty list", c.fetch("GET", apiRoot+"/agents", "").body, `{"agents":[]}`+"\n")
		setup := ok[hub.Setup](c, "POST", "/agents", `{"name": "Scout"}`)
		equal(t, "the key being in the setup message", strings.Contains(setup.Message, setup.Key), true)
		c.refused(409, "already have", "POST", "/agents", `{"name": "scout"}`)

		path := "/agents/" + setup.AgentID
		changed := ok[hub.AgentInfo](c, "PATCH", path, `{"description": "Reads the news"}`)
		equal(t, "the changed agent", changed.Name+": "+changed.Description, "Scout: Reads the news")
		equal(t, "the state", ok[hub.AgentInfo](c, "POST", path+"/disable", "").State, hub.AgentDisabled)
		_, err := h.SignInAgent(t.Context(), ok[hub.Setup](c, "POST", path+"/rotate", "").Key)
		hubtest.Check(t, err)
		equal(t, "the state", ok[hub.AgentInfo](c, "GET", path, "").State, hub.AgentConnected)
		equal(t, "the agent without a link", ok[hub.AgentInfo](c, "DELETE", path+"/wake-link", "").ID, setup.AgentID)

		ok[done](c, "DELETE", path, "")
		c.refused(404, "no agent", "GET", path, "")
		equal(t, "its chat being closed", ok[hub.ChatInfo](c, "GET", "/chats/"+setup.ChatID, "").Closed, true)
	})
}

func TestProfile(t *testing.T) {
	eachDB(t, func(t *testing.T, _ *hubtest.Hub, c client) {
		ok[hub.Profile](c, "PATCH", "/me", `{"name": "<b>Kim", "instructions": "Be brief."}`)
		equal(t, "the instructions", ok[hub.Profile](c, "GET", "/me", "").Instructions, "Be brief.")
		_, token, _ := strings.Cut(ok[hub.SignInLink](c, "POST", "/sign-in-links", "").URL, "/signin/")
		equal(t, "the name being escaped", strings.Contains(c.fetch("GET", "/signin/"+token, "").body, "&lt;b&gt;Kim"), true)
	})
}

func TestGroupsAndMessages(t *testing.T) {
	eachDB(t, func(t *testing.T, h *hubtest.Hub, c client) {
		scout := h.Connect("Scout")
		id := ok[map[string]string](c, "POST", "/chats", fmt.Sprintf(`{"name": "Ops", "agent_ids": [%q]}`, scout.ID()))["chat_id"]
		path := "/chats/" + id
		first := ok[hub.Posted](c, "POST", path+"/messages", `{"text": "one", "idempotency_key": "k"}`)
		equal(t, "a retry", ok[hub.Posted](c, "POST", path+"/messages", `{"text": "one", "idempotency_key": "k"}`),
			hub.Posted{MessageID: first.MessageID, Duplicate: true})
		ok[hub.Posted](c, "POST", path+"/messages", fmt.Sprintf(`{"text": "two", "replying_to": %q}`, first.MessageID))
		_, err := scout.Reply(t.Context(), hub.Reply{ChatID: id, Text: "three"})
		hubtest.Check(t, err)

		page := ok[hub.ChatPage](c, "GET", path+"/messages?limit=2&before=", "")
		equal(t, "the last page", texts(page), "two three more")
		equal(t, "replying_to", page.Messages[0].ReplyingTo, first.MessageID)
		equal(t, "the page before", texts(ok[hub.ChatPage](c, "GET", path+"/messages?limit=&before="+page.Messages[0].ID, "")), "one")
		equal(t, "the hits", texts(ok[hub.ChatPage](c, "GET", "/search?query=THREE&chat_id="+id, "")), "three")
		equal(t, "exported lines of the group", strings.Count(c.fetch("GET", apiRoot+"/export", "").body, `"chat":"Ops"`), 3)

		equal(t, "unread", ok[chatList](c, "GET", "/chats", "").Chats[0].Unread, 1)
		ok[done](c, "POST", path+"/read", "")
		renamed := ok[hub.ChatInfo](c, "PATCH", path, `{"name": "Night shift"}`)
		equal(t, "the group", fmt.Sprint(renamed.Name, len(renamed.Members), renamed.Unread), "Night shift1 0")
		ok[done](c, "DELETE", path, "")
		c.refused(404, "no chat", "GET", path, "")
	})
}

func texts(page hub.ChatPage) string {
	var words []string
	for _, message := range page.Messages {
		words = append(words, message.Text)
	}
	if page.More {
		words = append(words, "more")
	}
	return strings.Join(words, " ")
}

// askForApproval returns the id of a new request.
func askForApproval(t *testing.T, agent hubtest.Agent) string {
	asked, err := agent.RequestApproval(t.Context(), "Deploy", "", hub.Asking{})
	hubtest.Check(t, err)
	return asked.ID
}

func TestFirstAnswerWins(t *testing.T) {
	eachDB(t, func(t *testing.T, h *hubtest.Hub, c client) {
		asked := askForApproval(t, h.Connect("Scout"))
		equal(t, "the pending request", ok[hub.RequestPage](c, "GET", "/requests?status=pending", "").Requests[0].ID, asked)

		path := "/requests/" + asked
		for _, unclear := range []string{``, `{}`, `{"decision": true}`, `{"decision": "yes"}`, `{"answer": "approve"}`,
			`{"decision": "decline", "decision": "approve"}`, `{"decision": "decline", "Decision": "approve"}`} {
			c.refused(400, "", "POST", path+"/answer", unclear)
		}
		ok[hub.RequestInfo](c, "POST", path+"/answer", `{"decision": "decline", "note": "Not today"}`)
		c.refused(409, "already declined", "POST", path+"/answer", `{"decision": "approve"}`)
		settled := ok[hub.RequestInfo](c, "GET", path, "")
		equal(t, "the status", settled.Status, request.Declined)
		equal(t, "the note and channel", settled.Answer+" "+settled.AnsweredVia, "Not today api")
		equal(t, "pending requests", len(ok[hub.RequestPage](c, "GET", "/requests?status=pending", "").Requests), 0)
	})
}

func TestBadInputChangesNothing(t *testing.T) {
	eachDB(t, func(t *testing.T, h *hubtest.Hub, c client) {
		messages := "/chats/" + h.Connect("Scout").ChatID + "/messages"
		before := c.fetch("GET", apiRoot+"/export", "").body
		for _, tt := range []struct{ body, says string }{
			{``, "text is empty"},
			{`null`, "JSON object"},
			{`["hi"]`, "JSON object"},
			{`text=hi`, "not valid JSON"},
			{`{"text": "hi"`, "not valid JSON"},
			{`{"text": "hi"} {}`, "nothing after it"},
			{`{"text": 7}`, `"text" holds a JSON number where a string belongs`},
			{`{"txt": "hi"}`, `"txt". This route takes: text, replying_to, idempotency_key`},
			{`{"text": "a", "text": "b"}`, "twice"},
			{"{\"text\": \"\xff\"}", "UTF-8"},
			{`{"text": "a\ud800b"}`, "surrogate"},
			{`{"text": "a\u0000"}`, "NUL"},
			{`{"text": "` + strings.Repeat("a", hub.MaxText+1) + `"}`, "limit"},
			{`{"text": "` + strings.Repeat("a", maxBodyBytes) + `"}`, "1 MiB"},
		} {
			c.refused(400, tt.says, "POST", messages, tt.body)
		}
		c.refused(400, "an array", "POST", "/chats", `{"name": "Ops", "agent_ids": "Scout"}`)
		c.refused(400, "no keys", "POST", "/agents/Scout/disable", `{"really": false}`)
		c.refused(400, "whole number", "GET", messages+"?limit=ten", "")
		c.refused(400, "limit", "GET", messages+"?limit=-1", "")
		c.refused(400, "Percent-encode", "GET", messages+"?before=%zz", "")
		c.refused(400, "status", "GET", "/requests?status=open", "")
		c.refused(400, "cursor", "GET", "/events?after=garbage", "")
		c.refused(404, "openapi.json", "GET", "/nothing", "")
		equal(t, "Allow", c.refused(405, "GET or POST", "DELETE", "/chats", "").header.Get("Allow"), "GET, POST")
		equal(t, "the export", c.fetch("GET", apiRoot+"/export", "").body, before)
	})
}

func TestGarbageIDsAreTheCallersFault(t *testing.T) {
	eachDB(t, func(t *testing.T, h *hubtest.Hub, c client) {
		chatID := h.Connect("Scout").ChatID
		for _, garbage := range []string{"nope", "%00", "%ff", strings.Repeat("x", 5000)} {
			calls := [][2]string{
				{"GET", "/chats/" + chatID + "/messages?before=" + garbage},
				{"GET", "/requests?before=" + garbage},
				{"GET", "/search?query=a&chat_id=" + garbage},
			}
			for _, route := range routes() {
				if strings.Contains(route.path, "{id}") {
					calls = append(calls, [2]string{route.method, strings.ReplaceAll(route.path, "{id}", garbage)})
				}
			}
			for _, call := range calls {
				if got := c.fetch(call[0], apiRoot+call[1], ""); got.status != 400 && got.status != 404 {
					t.Errorf("%s %.60s: %d %s", call[0], call[1], got.status, got.body)
				}
			}
		}
	})
}
