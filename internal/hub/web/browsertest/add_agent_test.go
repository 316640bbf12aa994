package browsertest

import "testing"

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
