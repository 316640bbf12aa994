// Package e2e tests `wigwag up` as its owner uses it: the real binary, the JSON API and a scripted ACP agent.
package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/runner/acptest"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// patience only bounds a test that is going to fail.
const patience = time.Minute

var check = testenv.Check

// A desk is one user's computer, with a state folder of its own.
type desk struct {
	*hubtest.Install
	t *testing.T
	// url is that of the hub that was last started here, and token its owner's.
	url, token string
}

// newDesk uses the database at location or, given none, the default one.
func newDesk(t *testing.T, location string) *desk {
	testenv.Slow(t)
	return &desk{Install: hubtest.NewInstall(t, location), t: t}
}

// parallelDesk is [newDesk] on SQLite, for a test that runs beside others.
func parallelDesk(t *testing.T) *desk {
	t.Parallel()
	return newDesk(t, "")
}

// folder returns the real path of a project's folder, which it makes if need be.
func (d *desk) folder(name string) string {
	path := filepath.Join(d.Home, "code", name)
	check(d.t, os.MkdirAll(path, 0o700))
	return testenv.Must(filepath.EvalSymlinks(path))
}

// scripted is the end of a command line that names the scripted agent.
func (d *desk) scripted(flags ...string) []string {
	return append([]string{"--", acptest.Program(d.t)}, flags...)
}

// An upProcess is a `wigwag up` that has printed its result.
type upProcess struct {
	Listening  string `json:"listening"`
	SignInURL  string `json:"sign_in_url"`
	HandedOver bool   `json:"handed_over"`
	Agents     []struct {
		ID     string `json:"agent_id"`
		Name   string `json:"name"`
		ChatID string `json:"chat_id"`
		Folder string `json:"folder"`
	} `json:"agents"`

	cmd *exec.Cmd
	// log may be read after wait.
	log  bytes.Buffer
	wait func() error
}

// kill is kill -9.
func (p *upProcess) kill() {
	_ = p.cmd.Process.Kill()
	_ = p.wait()
}

// up runs `wigwag up` in a project's folder. A hub that it starts takes a free port.
func (d *desk) up(project string, args ...string) *upProcess {
	d.t.Helper()
	p := &upProcess{cmd: d.Command(append([]string{"up", "--json", "--listen", "127.0.0.1:0"}, args...)...)}
	p.cmd.Dir, p.cmd.Stderr = d.folder(project), io.MultiWriter(&p.log, d.t.Output())
	stdout := testenv.Must(p.cmd.StdoutPipe())
	check(d.t, p.cmd.Start())
	p.wait = sync.OnceValue(p.cmd.Wait)
	d.t.Cleanup(func() {
		p.kill()
		d.awaitNoHosts() // They write in the folders that are about to be removed.
	})
	check(d.t, json.NewDecoder(stdout).Decode(p))
	if p.Listening != "" {
		d.useHub(p.Listening)
	}
	return p
}

// serve runs a hub by itself.
func (d *desk) serve(flags ...string) *hubtest.Serving {
	serving := d.Serve(flags...)
	d.useHub(serving.Listening)
	return serving
}

func (d *desk) useHub(url string) {
	d.url = url
	if d.token == "" {
		d.token = strings.TrimSpace(d.Run("owner", "token"))
	}
}

// hostsRunning lists the processes of the scripted agent that have ever run at this desk and still do.
func (d *desk) hostsRunning() (pids []int) {
	var started []string
	folders, _ := filepath.Glob(filepath.Join(d.Home, "code", "*"))
	for _, folder := range folders {
		for _, start := range acptest.Events(d.t, folder, "start") {
			started = append(started, fmt.Sprint(start.PID))
		}
	}
	if len(started) == 0 {
		return nil
	}
	// ps fails if none of them is left. One that has ended but was not yet reaped has no command line.
	listed, _ := exec.Command(testenv.Program(d.t, "ps"), "-o", "pid=,args=", "-p", strings.Join(started, ",")).Output()
	for line := range strings.Lines(string(listed)) {
		pid, command, _ := strings.Cut(strings.TrimSpace(line), " ")
		if strings.HasPrefix(command, acptest.Program(d.t)) {
			pids = append(pids, testenv.Must(strconv.Atoi(pid)))
		}
	}
	return pids
}

func (d *desk) awaitNoHosts() {
	d.t.Helper()
	testenv.Eventually(d.t, patience, "every host has ended", func() bool { return len(d.hostsRunning()) == 0 })
}

// try calls the JSON API as the owner, and decodes any answer into result, unless that is nil.
func (d *desk) try(method, path string, body, result any) (status int, err error) {
	response, err := testenv.CallAPI(d.t.Context(), d.url, d.token, method, path, body)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	if result == nil {
		return response.StatusCode, nil
	}
	return response.StatusCode, json.NewDecoder(response.Body).Decode(result)
}

// api is try for a call that must succeed.
func api[Result any](d *desk, method, path string, body any) (result Result) {
	d.t.Helper()
	var raw json.RawMessage
	status, err := d.try(method, path, body, &raw)
	check(d.t, err)
	if status != http.StatusOK {
		d.t.Fatalf("%s %s gave %d: %s", method, path, status, raw)
	}
	check(d.t, json.Unmarshal(raw, &result))
	return result
}

type object = map[string]any

func (d *desk) agent(name string) hub.AgentInfo {
	d.t.Helper()
	return api[hub.AgentInfo](d, "GET", "/agents/"+name, nil)
}

func (d *desk) awaitStatus(name string, want hub.AgentStatus) {
	d.t.Helper()
	testenv.Eventually(d.t, patience, fmt.Sprint(name, " is ", want), func() bool { return d.agent(name).Status == want })
}

// A chat is one that the owner has open. It remembers how far they have read.
type chat struct {
	*desk
	id string
	// project is the folder of the one-on-one's agent.
	project string
	read    int
}

// open opens an agent's one-on-one.
func (d *desk) open(name string) *chat {
	d.t.Helper()
	var agent hub.AgentInfo
	testenv.Eventually(d.t, patience, name+" is run and idle", func() bool {
		agent = d.agent(name)
		return agent.Workplace != nil && agent.Status == hub.StatusIdle
	})
	return &chat{desk: d, id: agent.ChatID, project: agent.Workplace.Folder}
}

func (d *desk) group(names ...string) *chat {
	d.t.Helper()
	made := api[hub.ChatInfo](d, "POST", "/chats", object{"name": "Team", "agent_ids": names})
	return &chat{desk: d, id: made.ID}
}

// start runs the scripted agent as shop-agent, and opens its chat.
func (d *desk) start(agentFlags ...string) (*upProcess, *chat) {
	d.t.Helper()
	return d.up("shop", d.scripted(agentFlags...)...), d.open("shop-agent")
}

func (c *chat) write(text string) (messageID string) {
	c.t.Helper()
	return api[hub.Posted](c.desk, "POST", "/chats/"+c.id+"/messages", object{"text": text}).MessageID
}

// said lists what agents have posted, without their requests, oldest first.
func (c *chat) said() (messages []hub.ChatMessage) {
	c.t.Helper()
	for before, more := "", true; more; {
		page := api[hub.ChatPage](c.desk, "GET", "/chats/"+c.id+"/messages?limit=200"+before, nil)
		messages = append(page.Messages, messages...)
		if more = page.More; more {
			before = "&before=" + page.Messages[0].ID
		}
	}
	return slices.DeleteFunc(messages, func(m hub.ChatMessage) bool { return m.FromRole != "agent" || m.Request != nil })
}

// next waits for the next thing that an agent posts, which must hold all of wanted.
func (c *chat) next(wanted ...string) hub.ChatMessage {
	c.t.Helper()
	var said []hub.ChatMessage
	testenv.Eventually(c.t, patience, fmt.Sprintf("an agent says %q", wanted), func() bool {
		said = c.said()
		return len(said) > c.read
	})
	message := said[c.read]
	c.read++
	contains(c.t, message.Text, wanted...)
	return message
}

// ask writes, and returns the answer.
func (c *chat) ask(text string, wanted ...string) hub.ChatMessage {
	c.t.Helper()
	c.write(text)
	return c.next(wanted...)
}

func (c *chat) pending() []hub.RequestInfo {
	c.t.Helper()
	page := api[hub.RequestPage](c.desk, "GET", "/requests?status=pending", nil)
	return slices.DeleteFunc(page.Requests, func(r hub.RequestInfo) bool { return r.ChatID != c.id })
}

// request waits until exactly one request is pending.
func (c *chat) request() (asked hub.RequestInfo) {
	c.t.Helper()
	testenv.Eventually(c.t, patience, "one request is pending", func() bool {
		pending := c.pending()
		if len(pending) == 1 {
			asked = pending[0]
		}
		return len(pending) == 1
	})
	return asked
}

func (c *chat) awaitNoRequest() {
	c.t.Helper()
	testenv.Eventually(c.t, patience, "no request is pending", func() bool { return len(c.pending()) == 0 })
}

var (
	approve = object{"decision": "approve"}
	decline = object{"decision": "decline"}
)

// answer settles the pending request, and returns it.
func (c *chat) answer(answer object) hub.RequestInfo {
	c.t.Helper()
	return api[hub.RequestInfo](c.desk, "POST", "/requests/"+c.request().ID+"/answer", answer)
}

// progress waits until the chat's progress is as wanted.
func (c *chat) progress(what string, holds func(hub.Progress) bool) {
	c.t.Helper()
	testenv.Eventually(c.t, patience, what, func() bool {
		listed := api[struct{ Progress []hub.Progress }](c.desk, "GET", "/progress", nil)
		return slices.ContainsFunc(listed.Progress, func(p hub.Progress) bool { return p.ChatID == c.id && holds(p) })
	})
}

// hang starts a turn that says "working" and goes on until it is stopped, or openGate is called.
func (c *chat) hang() {
	c.t.Helper()
	c.write("SAY working\nGATE gate")
	c.progress("the turn has begun", func(p hub.Progress) bool { return p.Text == "working" })
}

func (c *chat) openGate() { check(c.t, os.WriteFile(filepath.Join(c.project, "gate"), nil, 0o600)) }

func (c *chat) events(kind string) []acptest.Event { return acptest.Events(c.t, c.project, kind) }

// values lists the Value of each event of a kind.
func (c *chat) values(kind string) (values []string) {
	for _, event := range c.events(kind) {
		values = append(values, event.Value)
	}
	return values
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, part := range wanted {
		if !strings.Contains(text, part) {
			t.Fatalf("%.2000q lacks %q", text, part)
		}
	}
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	if fmt.Sprintf("%+v", got) != fmt.Sprintf("%+v", want) {
		t.Fatalf("got %+v, want %+v", got, want)
	}
}

// awaitCleared waits until the agent has dealt with the owner's last message, so that a kill interrupts nothing.
func (c *chat) awaitCleared() {
	c.t.Helper()
	testenv.Eventually(c.t, patience, "the last message is done", func() bool {
		page := api[hub.ChatPage](c.desk, "GET", "/chats/"+c.id+"/messages", nil)
		owners := slices.DeleteFunc(page.Messages, func(m hub.ChatMessage) bool { return m.FromRole != "owner" })
		return owners[len(owners)-1].Recipients[0].Done
	})
}
