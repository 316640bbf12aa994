package browsertest

import (
	"log/slog"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/web"
)

func TestAddAgentLeadsWithUp(t *testing.T) {
	b, h := start(t)
	b.signIn(h)
	b.see(".pane .up-command", "wigwag up claude")
	b.click("#add-agent", "")
	b.see("dialog .way:first-child .up-command:first-child", "wigwag up claude")
	b.catchCopies()
	for host, command := range map[string]string{"Claude Code": "claude", "Codex": "codex", "Gemini CLI": "gemini", "OpenCode": "opencode"} {
		b.click(`dialog [aria-label="`+host+`"] button`, "Copy")
		b.until(`window.copied === %s`, "wigwag up "+command)
	}
	b.wantNone(".launch")
	b.click(`dialog [aria-label="Close"]`, "")

	shop := h.addRunner("shop-claude", "Claude Code", shopFolder)
	b.see(".guide [aria-current]", "Say hello")
	b.openChat("shop-claude")
	b.fill("textarea", "Hello\r")
	b.see(".guide [aria-current]", "Keep wigwag up running")
	shop.say(shop.hear("Hello").ChatID, "Hello to you")
	b.wantNone(".guide")
}

// Only a hub in the launcher's own process offers folders.
func TestStartingAnAgentInAnOfferedFolder(t *testing.T) {
	const folder = "/home/robin/code/my  shop"
	b := openTab(t, shareChromium(t), nil, chromedp.WithNewBrowserContext())
	h := hubtest.Start(t, hubtest.SQLite(t))
	server := httptest.NewServer(web.Handler(h.Hub, slog.New(slog.DiscardHandler)))
	t.Cleanup(func() {
		h.Drain()
		server.Close()
	})
	launcher := &hubtest.Launcher{Folder: folder, AgentID: h.StartRunner("shop-claude").ID()}
	h.Owner.OfferLaunching(launcher)
	link, err := h.Owner.NewSignInLink(t.Context())
	check(t, err)
	b.useLink(server.URL + link.URL[strings.Index(link.URL, "/signin/"):])

	b.click("#add-agent", "")
	b.see(".launch select", "my  shop (in /home/robin/code)")
	b.look("launch")
	b.click(".launch button", "Start agent")
	b.see(".pane h2", "shop-claude")
	b.wantNone("dialog")
	if want := []hub.Launch{{Folder: folder, Host: "claude"}}; !slices.Equal(launcher.Launched, want) {
		t.Errorf("launched %+v, want %+v", launcher.Launched, want)
	}
}
