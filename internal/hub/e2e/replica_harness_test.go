package e2e

import (
	"bufio"
	"database/sql"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// replicas are `wigwag serve` processes on one PostgreSQL database.
type replicas struct {
	t       *testing.T
	install *hubtest.Install
	db      *sql.DB
	serving []*hubtest.Serving
	token   string
}

// startReplicas starts them all at once, with the same flags.
func startReplicas(t *testing.T, location string, count int, flags ...string) *replicas {
	t.Helper()
	r := &replicas{t: t, install: hubtest.NewInstall(t, location), db: hubtest.RawDB(t, location), serving: make([]*hubtest.Serving, count)}
	together(count, func(i int) { r.serving[i] = r.install.Serve(append([]string{"--wake-allow=127.0.0.1"}, flags...)...) })
	if t.Failed() {
		t.FailNow()
	}
	r.token = newToken(r.install)
	return r
}

func together(count int, fn func(i int)) {
	var running sync.WaitGroup
	for i := range count {
		running.Go(func() { fn(i) })
	}
	running.Wait()
}

// owner and agent go round the replicas as i grows.
func (r *replicas) owner(i int) caller { return r.agent(i, hub.Setup{Key: r.token}) }

func (r *replicas) agent(i int, a hub.Setup) caller {
	return caller{base: r.serving[i%len(r.serving)].Listening, secret: a.Key}
}

// connect adds an agent, and returns a cursor past its welcome.
func (r *replicas) connect(t *testing.T, name string) (a hub.Setup, cursor string) {
	t.Helper()
	check(t, r.owner(0).json("POST", "/api/v1/agents", object{"name": name}, &a))
	var welcome hub.Arrivals
	check(t, r.agent(0, a).tool("wait_for_messages", object{}, &welcome))
	return a, welcome.Cursor
}

func (r *replicas) group(t *testing.T, name string, agents ...hub.Setup) (chatID string) {
	t.Helper()
	var ids []string
	for _, a := range agents {
		ids = append(ids, a.AgentID)
	}
	var made object
	check(t, r.owner(0).json("POST", "/api/v1/chats", object{"name": name, "agent_ids": ids}, &made))
	return made["chat_id"].(string)
}

func (r *replicas) count(t *testing.T, query string, args ...any) (n int) {
	t.Helper()
	check(t, r.db.QueryRow(`SELECT count(*) FROM `+query, args...).Scan(&n))
	return n
}

// Rows for [replicas.count].
const (
	blockedSessions = `pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`
	mailboxLocks    = `pg_locks WHERE locktype = 'advisory' AND objid = 100 AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`
)

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	testenv.Eventually(t, 45*time.Second, what, holds)
}

// heldWait is [openWait] once the wait has had time to find nothing, so that only a wake-up ends it.
// The hub gives no sign of that; a pause that is too short can only let a fault pass.
func heldWait(t *testing.T, agent caller) (rest func() string) {
	t.Helper()
	rest = openWait(t, agent)
	time.Sleep(100 * time.Millisecond)
	return rest
}

// eventReader follows an owner's events, and fails the test on a gap in their sequence.
type eventReader struct {
	t      *testing.T
	cursor string
	// messages are the ids of those seen, in order.
	messages []string
}

func seqOf(cursor string) int64 {
	seq, _ := strconv.ParseInt(cursor[len("c00000000"):], 16, 64)
	return seq
}

// read resumes until enough says so, or the stream ends. enough gets nil when the stream is open.
func (e *eventReader) read(owner caller, enough func(*hub.Event) bool) (stopped bool) {
	req, _ := owner.request("GET", "/api/v1/events?after="+e.cursor, nil)
	res, err := browser.Do(req)
	if err != nil {
		return false
	}
	defer res.Body.Close()
	if res.StatusCode/100 == 4 {
		e.t.Errorf("the cursor %s was refused with %s", e.cursor, res.Status)
		return true
	}
	var id string
	for lines := bufio.NewScanner(res.Body); lines.Scan(); {
		var event hub.Event
		switch field, value, _ := strings.Cut(lines.Text(), ": "); {
		case field == "id":
			id = value
		case field == "retry":
			if e.cursor = id; enough(nil) {
				return true
			}
		case field == "data" && json.Unmarshal([]byte(value), &event) == nil && event.Type != "":
			if seqOf(id) != seqOf(e.cursor)+1 {
				e.t.Errorf("event %d came after %d", seqOf(id), seqOf(e.cursor))
			}
			if e.cursor = id; event.Type == "message" {
				e.messages = append(e.messages, event.ID)
			}
			if enough(&event) {
				return true
			}
		}
	}
	return false
}

// eventsFromNow starts at the present.
func eventsFromNow(t *testing.T, owner caller) *eventReader {
	t.Helper()
	e := &eventReader{t: t}
	if !e.read(owner, func(*hub.Event) bool { return true }) {
		t.Fatal("no event stream")
	}
	return e
}

func says(text string) func(*hub.Event) bool {
	return func(e *hub.Event) bool { return e != nil && e.Message != nil && e.Message.Text == text }
}

// wakeLink counts the calls that it gets for waiting messages, by agent.
type wakeLink struct {
	sync.Mutex
	url   string
	calls map[string]int
}

// startWakeLink never answers a call for which hang, given the agent's calls so far, says so.
func startWakeLink(t *testing.T, hang func(calls int) bool) *wakeLink {
	l := &wakeLink{calls: map[string]int{}}
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var call struct{ Type string }
		if json.NewDecoder(r.Body).Decode(&call) != nil || call.Type != "messages.waiting" {
			return
		}
		l.Lock()
		l.calls[r.URL.Path[1:]]++
		calls := l.calls[r.URL.Path[1:]]
		l.Unlock()
		if hang(calls) {
			<-t.Context().Done()
		}
	}))
	t.Cleanup(server.Close)
	l.url = server.URL
	return l
}

func (l *wakeLink) set(t *testing.T, agent caller, id string) {
	t.Helper()
	check(t, agent.tool("set_wake_link", object{"url": fmt.Sprint(l.url, "/", id)}, &object{}))
}

func (l *wakeLink) callsTo(id string) int {
	l.Lock()
	defer l.Unlock()
	return l.calls[id]
}
