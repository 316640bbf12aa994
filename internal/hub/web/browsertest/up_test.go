package browsertest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/runner/acptest"
)

// startUp runs `wigwag up` with the scripted agent in a new project, and returns the link that it prints.
func startUp(t *testing.T) (folder, signInLink string) {
	install := hubtest.NewInstall(t, "")
	folder = filepath.Join(install.Home, "shop")
	check(t, os.Mkdir(folder, 0o700))
	up := &hubtest.Serving{Cmd: install.Command("up", "--json", "--listen", "127.0.0.1:0", "--name", "shop-claude", "--", acptest.Program(t))}
	up.Cmd.Dir, up.Cmd.Stderr = folder, t.Output()
	stdout, err := up.Cmd.StdoutPipe()
	check(t, err)
	check(t, up.Cmd.Start())
	t.Cleanup(up.Kill)
	check(t, json.NewDecoder(stdout).Decode(up))
	return folder, up.SignInURL
}

// write sends a message of several lines.
func (b *browser) write(text string) {
	b.t.Helper()
	eval[bool](b, `document.querySelector("textarea").value = %s, true`, text)
	b.fill("textarea", "\r")
}

func TestWorkingWithAnAgentThatUpRuns(t *testing.T) {
	b := openTab(t, shareChromium(t), nil, chromedp.WithNewBrowserContext())
	folder, link := startUp(t)
	b.useLink(link)
	b.openChat("shop-claude")
	b.see(".subtitle", "Idle")
	b.see(".workplace", "shop")

	b.write("SAY I found the fault.\nGATE go-on\nEDIT cart.py")
	b.wantStreamed("I found the fault.")
	b.see(".subtitle", "Working")
	b.see(".workplace .mode", "Manual")
	b.write("RUN make deploy")
	b.see(".queued", "Queued")
	check(t, os.WriteFile(filepath.Join(folder, "go-on"), nil, 0o600))
	b.see(".pending .diff-line.added", "i.count")
	b.see(".subtitle", "Waiting for you")
	b.look("up-diff")
	b.click(".approve", "Approve once")
	b.see(".message:not(.streaming)", "ran: Edit cart.py")
	b.click(".record summary", "1 step, 1 file changed")
	b.see(".record .diff-line.added", "i.count")

	b.see(".request.pending", "make deploy")
	b.wantNone(".queued")
	b.click(".stop", "")
	b.see(".request.cancelled", "make deploy")
	b.see(".message:not(.own)", "Stopped")
	b.wantNone(".activity")

	b.fill("textarea", "/comp")
	b.wantCommands("/compact")
	b.press("\r")
	b.press("\r")
	b.see(".message:not(.streaming)", "You said: /compact")
	b.see(".subtitle", "Idle")
	b.wantNone(".owing, .unheard")
	b.look("up-done")

	var given []string
	for _, event := range acptest.Events(t, folder, "permission") {
		given = append(given, event.Value)
	}
	if want := []string{"once", "cancelled"}; !slices.Equal(given, want) {
		t.Errorf("the host was given %q, want %q", given, want)
	}
}
