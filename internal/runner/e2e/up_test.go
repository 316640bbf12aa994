package e2e

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/runner/acptest"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// bin is a folder that is all of the desk's PATH, so that no real host is ever found.
func (d *desk) bin() string {
	bin := filepath.Join(d.Home, "bin")
	check(d.t, os.MkdirAll(bin, 0o700))
	d.Setenv("PATH", bin)
	return bin
}

// install puts the scripted agent on PATH under another name. It gets flags, and its own arguments go in ARGUMENTS.
func (d *desk) install(name string, flags ...string) {
	script := fmt.Sprintf("#!/bin/sh\nARGUMENTS=\"$*\" exec %q %s\n", acptest.Program(d.t), strings.Join(flags, " "))
	// Another test's child could still have the file open for writing, so a shell writes it.
	write := exec.Command("/bin/sh", "-c", `cat >"$0" && chmod +x "$0"`, filepath.Join(d.bin(), name))
	write.Stdin = strings.NewReader(script)
	check(d.t, write.Run())
}

// refused runs a `wigwag up` that must fail, and returns what it said.
func (d *desk) refused(exitCode int, args ...string) string {
	d.t.Helper()
	cmd := d.Command(append([]string{"up", "--listen", "127.0.0.1:0"}, args...)...)
	cmd.Dir = d.folder("shop")
	output, err := cmd.CombinedOutput()
	exit, exited := errors.AsType[*exec.ExitError](err)
	if !exited || exit.ExitCode() != exitCode {
		d.t.Fatalf("up %v ended with %v, want exit code %d: %s", args, err, exitCode, output)
	}
	return string(output)
}

func TestUpChoosesTheHostThatIsInstalled(t *testing.T) {
	d := parallelDesk(t)
	d.bin()
	contains(t, d.refused(1), "No coding agent is installed", "npm install -g @openai/codex", "wigwag serve")
	contains(t, d.refused(1, "Claude", "Code"), "Claude Code is not installed")
	contains(t, d.refused(1, "--", "no-such-agent"), `no program "no-such-agent"`)
	contains(t, d.refused(2, "cursor"), "no host that wigwag can run")
	contains(t, d.refused(2, "gemini", "--", "x"), "not both")
	_, err := os.Stat(filepath.Join(d.Home, ".local/state/wigwag/hub.db"))
	equal(t, os.IsNotExist(err), true)

	d.install("gemini")
	d.install("codex")
	contains(t, d.refused(2), "several coding agents are installed", "codex, gemini")
	check(t, os.Remove(filepath.Join(d.bin(), "codex")))
	equal(t, d.up("My Shop!").Agents[0].Name, "My-Shop-gemini")
	d.open("My-Shop-gemini").ask("ENV", "ARGUMENTS=--acp")
}

func TestAnAdapterIsTakenFromPathOrElseFetched(t *testing.T) {
	d := parallelDesk(t)
	d.install("codex")
	contains(t, d.refused(1, "codex"), "no npx", "Node.js")
	d.install("npx")
	d.serve()
	d.up("shop", "codex")
	c := d.open("shop-codex")
	c.ask("ENV", "ARGUMENTS=--yes @agentclientprotocol/codex-acp@2.", "CODEX_PATH="+filepath.Join(d.bin(), "codex"))

	again := d.Command("up", "codex")
	again.Dir = c.project
	contains(t, string(testenv.Must(again.Output())), "npx fetches", "about 470 MB", "Handed it to")

	d.install("codex-acp")
	c.ask("/new", "new session")
	c.ask("ENV", "ARGUMENTS=\n")
}

func TestAFolderAndHostKeepTheirAgent(t *testing.T) {
	d := parallelDesk(t)
	first, _ := d.start()
	idOf := func(project string, args ...string) string {
		p := d.up(project, append(args, d.scripted()...)...)
		check(t, p.wait())
		return p.Agents[0].ID
	}
	equal(t, idOf("shop"), first.Agents[0].ID)
	equal(t, idOf("other/shop"), d.agent("shop-agent-2").ID)
	equal(t, idOf("shop", "--name", "Twin"), d.agent("Twin").ID)
	contains(t, d.refused(1, append([]string{"--name", "shop-agent-2"}, d.scripted()...)...), "Choose another --name")

	info := testenv.Must(os.Stat(filepath.Join(d.Home, ".local/state/wigwag/runner.db")))
	equal(t, info.Mode().Perm(), os.FileMode(0o600))
}

func TestAnAgentThatWasRemovedOrTurnedOffStaysSo(t *testing.T) {
	d := parallelDesk(t)
	first, c := d.start()
	c.ask("hello", "You said")
	for _, project := range []string{"api", "docs"} {
		check(t, d.up(project, d.scripted()...).wait())
	}
	d.Run("agent", "remove", "api-agent")
	api[object](d, "DELETE", "/agents/docs-agent", nil)
	d.Run("agent", "disable", "shop-agent")
	d.awaitNoHosts()
	first.kill()

	equal(t, len(d.up("elsewhere").Agents), 1)
	equal(t, d.agent("shop-agent").State, hub.AgentDisabled)

	// Naming its host in its folder is the owner's word to have it back.
	check(t, d.up("shop", d.scripted()...).wait())
	c.ask("HISTORY", "Earlier: hello")
}

func TestUpUsesAHubThatRunsAndFollowsItToANewPort(t *testing.T) {
	d := parallelDesk(t)
	serving := d.serve()
	p, c := d.start()
	equal(t, p.Listening, serving.Listening)
	c.ask("hello", "You said")
	serving.Kill()
	d.serve()
	c.ask("HISTORY", "Earlier: hello")

	d.Run("agent", "remove", "shop-agent")
	equal(t, p.wait() != nil, true)
	contains(t, p.log.String(), "no agent is left")
}

func TestUpIsAnAgentOnAnotherMachinesHub(t *testing.T) {
	server := parallelDesk(t)
	server.serve()
	setup := api[hub.Setup](server, "POST", "/agents", object{"name": "Laptop"})

	laptop := newDesk(t, "")
	laptop.Setenv("WIGWAG_URL", server.url+"/mcp")
	contains(t, laptop.refused(2, laptop.scripted()...), "only one of WIGWAG_URL and WIGWAG_KEY")
	laptop.Setenv("WIGWAG_KEY", "wgk_"+strings.Repeat("A", 26))
	contains(t, laptop.refused(1, laptop.scripted()...), "refused this key")
	laptop.Setenv("WIGWAG_KEY", setup.Key)
	contains(t, laptop.refused(2, append([]string{"--folders", laptop.Home}, laptop.scripted()...)...), "--folders needs")

	p := laptop.up("shop", laptop.scripted()...)
	equal(t, p.Agents[0].Name, "Laptop")
	variables := server.open("Laptop").ask("ENV").Text
	equal(t, strings.Contains(variables, "WIGWAG_KEY"), false)
	_, err := os.Stat(filepath.Join(laptop.Home, ".local/state/wigwag/hub.db"))
	equal(t, os.IsNotExist(err), true)
}

func TestTheWebAppStartsAgentsOnlyInTheOfferedFolders(t *testing.T) {
	d := parallelDesk(t)
	d.install("opencode")
	shop := d.folder("shop")
	parent := filepath.Dir(shop)
	d.folder(".hidden")
	check(t, os.Symlink(d.Home, filepath.Join(parent, "link")))
	equal(t, len(d.up("shop", "--folders", parent).Agents), 0)
	equal(t, api[hub.LaunchOffer](d, "GET", "/launch", nil), hub.LaunchOffer{Folders: []string{shop}, Hosts: []hub.LaunchHost{{Name: "opencode", Title: "OpenCode"}}})

	for _, launch := range []hub.Launch{
		{Folder: parent, Host: "opencode"}, {Folder: shop + "/..", Host: "opencode"}, {Folder: parent + "/link", Host: "opencode"},
		{Folder: shop, Host: "codex"}, {Folder: shop, Host: acptest.Program(t)},
	} {
		equal(t, testenv.Must(d.try("POST", "/launch", launch, nil)), 400)
	}
	equal(t, api[hub.AgentInfo](d, "POST", "/launch", hub.Launch{Folder: shop, Host: "opencode"}).Name, "shop-opencode")
	c := d.open("shop-opencode")
	c.write("hello")
	testenv.Eventually(t, patience, "it has its prompt", func() bool { return len(c.events("prompt")) == 1 })
}
