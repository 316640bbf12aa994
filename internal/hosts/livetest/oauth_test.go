package livetest

import (
	"crypto/rand"
	_ "embed"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/wigwag-mcp/wigwag/internal/hosts/livetest/model"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

//go:embed testdata/sdk_client.mjs
var sdkClient string

// A consent takes the link that an app has opened, and allows that app as a new agent. It returns the agent's name.
type consent func(link, clientName string) string

// The clients take turns, so that each one's requests go to the replicas in turn.
func TestOAuthInASignedInBrowser(t *testing.T) {
	c := newDesk(t).startCluster()
	c.catchLinks()
	b := c.openBrowser()
	b.signIn()
	inTheSameTab := func(link, clientName string) string {
		b.visit(link)
		return b.allow(clientName)
	}
	theSDKConnects(c, inTheSameTab)
	claudeCodeConnects(c, inTheSameTab)
}

func TestOAuthByTheCode(t *testing.T) {
	// These ports are free, since the network is new and hands out only higher ones.
	c := newDesk(t).startCluster("127.0.0.1:18788", "127.0.0.1:18789")
	c.catchLinks()
	phone, laptop := c.openBrowser(), c.openBrowser()
	phone.signIn()
	onAnotherDevice := func(link, clientName string) string {
		laptop.visit(link)
		code := laptop.awaitText("#code", "-")
		phone.click("#add-agent")
		phone.click("#enter-code")
		phone.typeInto(".consent [name=code]", code+"\r")
		return phone.allow(clientName)
	}
	theSDKConnects(c, onAnotherDevice)
	codexConnects(c, onAnotherDevice)
}

// allow adds to the name that the page offers, so that each agent's is new, and returns the whole.
func (b *browser) allow(clientName string) string {
	b.t.Helper()
	added := " " + rand.Text()[:6]
	b.awaitText(".consent .items", clientName)
	b.typeInto(".consent input", kb.End+added)
	b.click("#allow")
	return clientName + added
}

func theSDKConnects(c *cluster, allow consent) {
	// The SDK is installed with the hosts, whose commands are in node_modules/.bin.
	modules := filepath.Join(testenv.Must(exec.LookPath("codex")), "../..")
	c.write("app/client.mjs", sdkClient)
	testenv.Check(c.t, os.Symlink(modules, filepath.Join(c.home, "app/node_modules")))

	w := c.openTerminal("node", filepath.Join(c.home, "app/client.mjs"), c.mcpURL())
	name := allow(w.awaitLink(), "TypeScript SDK")
	w.awaitText("Connected.")
	c.callAcrossARefresh(name, func(greeting string) {
		w.press(greeting, "Enter")
		w.awaitText(greeting + " I am " + name + ".")
	})
}

// The commands that add the hub to Claude Code and to Codex are those of docs/reference/hub.md.
func claudeCodeConnects(c *cluster, allow consent) {
	c.run(c.shop, "claude", "mcp", "add", "--transport", "http", "wigwag-hub", c.mcpURL())
	w := c.openTerminal("claude", "mcp", "login", "wigwag-hub")
	name := c.finishLogin(w, claudeCodeID, allow)
	c.callAcrossARefresh(name, func(greeting string) {
		c.expectPost(name, greeting, "claude", "--allowedTools=mcp__wigwag-hub", "--print")
	})
}

func codexConnects(c *cluster, allow consent) {
	w := c.openTerminal("codex", "mcp", "add", "wigwag-hub", "--url", c.mcpURL())
	name := c.finishLogin(w, codexID, allow)
	c.expectPost(name, "Good morning.", "codex", "exec")

	// Connected again, it is the agent that the owner chose this time.
	name = c.finishLogin(c.openTerminal("codex", "mcp", "login", "wigwag-hub"), codexID, allow)
	c.callAcrossARefresh(name, func(greeting string) { c.expectPost(name, greeting, "codex", "exec") })
}

// finishLogin allows the host that runs in w, and returns its agent's name.
func (c *cluster) finishLogin(w *terminal, clientID string, allow consent) string {
	c.t.Helper()
	name := allow(w.awaitLink(), clientNames[clientID])
	w.awaitExit()
	if !c.vendors.wasFetched(clientID) {
		c.t.Errorf("the hub did not fetch %s", clientID)
	}
	return name
}

// expectPost gives a host's command a prompt, on which the model posts greeting. It wants that post from this agent.
func (c *cluster) expectPost(agentName, greeting, host string, args ...string) {
	c.t.Helper()
	var agent hub.AgentInfo
	c.call(http.MethodGet, "/agents/"+url.PathEscape(agentName), nil, &agent)
	c.chatID = agent.ChatID
	prompt := fmt.Sprintf("Greet the owner of %s with %s", agentName, greeting)
	c.model.On(prompt, model.Call("reply", object{"chat_id": agent.ChatID, "text": greeting}), model.Say("Done."))
	c.run(c.shop, host, append(args, prompt)...)
	if posts := c.postsWith(greeting); len(posts) != 1 || posts[0].From != agentName {
		c.fatalf("the posts are %+v, and the model got %.300q", posts, c.lastRequest(prompt).Entries)
	}
}

// callAcrossARefresh has a client call a tool, and again once its token has expired behind its back.
// That gives it a 401, and nobody consents again, so it must refresh by itself.
func (c *cluster) callAcrossARefresh(agentName string, callTool func(greeting string)) {
	c.t.Helper()
	callTool("Hello.")
	const expire = `UPDATE access_tokens SET expires_at = 0
		WHERE connector_id = (SELECT connectors.id FROM connectors JOIN agents ON agents.id = agent_id WHERE name = $1)`
	result, err := hubtest.RawDB(c.t, c.database).ExecContext(c.t.Context(), expire, agentName)
	testenv.Check(c.t, err)
	if testenv.Must(result.RowsAffected()) == 0 {
		c.t.Fatalf("%s has no token", agentName)
	}
	callTool("Welcome back.")
}
