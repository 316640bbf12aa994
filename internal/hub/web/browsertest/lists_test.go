package browsertest

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
)

// countListReads counts the reads of the two lists from now on.
func (h *runningHub) countListReads() *atomic.Int64 {
	var reads atomic.Int64
	h.beforeHub.Store(new(func(_ http.ResponseWriter, r *http.Request) bool {
		if r.Method == http.MethodGet && (r.URL.Path == "/api/v1/chats" || r.URL.Path == "/api/v1/agents") && r.URL.RawQuery == "" {
			reads.Add(1)
		}
		return false
	}))
	return &reads
}

// wantListsAsOnHub waits for the tab's lists to equal the hub's. Its own reads have a query, so that they are not counted.
func (b *browser) wantListsAsOnHub() {
	b.t.Helper()
	eventually(b.t, "the lists to be the hub's", func() bool {
		return eval[bool](b, `Promise.all([import("/static/js/store.js"), import("/static/js/api.js")]).then(async ([{state}, {call}]) => {
			const [{chats}, {agents}] = await Promise.all([call("GET", "/chats?test"), call("GET", "/agents?test")]);
			const inOrder = (key, value) => value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value;
			// No event follows a call that changes nothing else.
			const spell = (lists) => JSON.stringify(lists, (key, value) => key === "last_seen_at" ? undefined : inOrder(key, value));
			return spell([state.chats, state.agents]) === spell([chats, agents]);
		})`)
	})
}

func TestTheListsFollowEventsWithNoRead(t *testing.T) {
	b, h := start(t, "Failed to load resource")
	scout, mira := h.addAgent("Scout"), h.addAgent("Mira")
	b.signIn(h)
	group := eval[string](b, callAPI+`.then((made) => made.chat_id)`, "POST", "/chats", args{"name": "Ops", "agent_ids": []string{"Scout", "Mira"}})
	other := b.newTab(h.proxy.URL+"/#/settings", "Failed to load resource")
	other.see(".chat-row", "Ops")
	b.openChat("Ops")
	inBoth := func(selector, text string) {
		t.Helper()
		for _, tab := range []*browser{b, other} {
			tab.see(selector, text)
			tab.wantListsAsOnHub()
		}
	}
	inBoth(".chat-row:first-child", "Ops")
	reads := h.countListReads()

	scout.say(scout.chatID, "one")
	scout.say(scout.chatID, "two")
	inBoth(`.chat-row:first-child [aria-label="2 unread"]`, "")
	asked := mira.ask("request_approval", args{"action": "Deploy"})
	inBoth(".chat-row:first-child .waiting", "Needs you")

	b.fill("textarea", "Status?\r")
	inBoth(".chat-row:first-child", "You: Status?")
	mira.call("get_new_messages", args{"chat_id": group})
	b.see(".receipts", "Waiting for Scout, Mira · Fetched by Mira")
	scout.call("get_new_messages", args{"chat_id": group})
	scout.say(group, "All green")
	b.see(".receipts", "Waiting for Mira · Fetched by Scout, Mira")
	inBoth(".chat-row:first-child:not(:has(.badge))", "Scout: All green") // It is read in the open chat.
	b.look("lists-from-events")

	b.elsewhere("POST", "/requests/"+asked+"/answer", args{"decision": "approve"})
	inBoth(".chat-row:first-child:not(:has(.waiting))", "Mira")
	b.elsewhere("PATCH", "/chats/"+group, args{"remove_agent_ids": []string{"Scout"}})
	b.elsewhere("PATCH", "/agents/Scout", args{"name": "Ranger"})
	inBoth(".chat-row", "Ranger: All green")
	h.addAgent("Newcomer")
	inBoth(".chat-row:first-child", "Newcomer")
	h.install.Run("agent", "remove", "Mira")
	b.elsewhere("DELETE", "/chats/"+mira.chatID, nil)
	other.until(`document.querySelectorAll(".chat-row").length === 3`)
	inBoth(".chat-row", "Ops")
	if reads.Load() != 0 {
		t.Errorf("the tabs read a list %d times", reads.Load())
	}

	b.cutOff(h)
	scout.say(scout.chatID, "in the outage")
	h.mend()
	inBoth(".chat-row:first-child", "in the outage")
}

func TestAnEventOutlastsAnOlderAnswerOfTheLists(t *testing.T) {
	b, h := start(t)
	scout := h.addAgent("Scout")
	b.signIn(h)
	b.wantListsAsOnHub()

	answered, release := make(chan struct{}), make(chan struct{})
	h.beforeHub.Store(new(func(w http.ResponseWriter, r *http.Request) bool {
		if !strings.HasSuffix(r.URL.Path, "/chats") {
			return false
		}
		h.mend()
		answer := httptest.NewRecorder()
		h.proxy.Config.Handler.ServeHTTP(answer, r)
		close(answered)
		<-release
		_, _ = answer.Body.WriteTo(w)
		return true
	}))
	eval[bool](b, `import("/static/js/store.js").then(({refreshLists}) => Boolean(window.reading = refreshLists()))`)
	<-answered
	scout.say(scout.chatID, "newer than the answer")
	b.see(".chat-row", "newer than the answer")
	close(release)
	eval[bool](b, `reading.then(() => true)`)
	b.wantListsAsOnHub()
}

func TestAReceiptThatAKilledHubLostShowsAfterTheOutage(t *testing.T) {
	b, h := start(t, "Failed to load resource")
	h.addAgent("Scout")
	h.addAgent("Mira")
	b.signIn(h)
	b.elsewhere("POST", "/chats", args{"name": "Ops", "agent_ids": []string{"Scout", "Mira"}})
	b.openChat("Ops")
	b.fill("textarea", "Status?\r")
	b.see(".receipts", "Waiting for Scout, Mira")

	// This is what a kill leaves: the inbox has changed, and no event says so.
	b.cutOff(h)
	db := hubtest.RawDB(t, filepath.Join(h.install.Home, ".local/state/wigwag/hub.db"))
	_, err := db.Exec(`UPDATE inbox SET shown = TRUE, cleared = TRUE WHERE agent_id = (SELECT id FROM agents WHERE name = 'Scout')`)
	hubtest.Check(t, err)
	h.mend()
	b.see(".receipts", "Waiting for Mira · Fetched by Scout")
}
