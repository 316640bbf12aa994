package signal

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/bridge"
	"github.com/wigwag-mcp/wigwag/internal/bridge/styled"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
)

func TestMarkdownBecomesTextStyles(t *testing.T) {
	for _, tt := range []struct{ source, text, styles string }{
		{"**a** *b* ~~c~~ `d`", "a b c d", "[{BOLD 0 1} {ITALIC 2 1} {STRIKETHROUGH 4 1} {MONOSPACE 6 1}]"},
		{"🚀 **日本 *🎉***", "🚀 日本 🎉", "[{BOLD 3 5} {ITALIC 6 2}]"},
		{"# Title\ntext\n\n```go\nx *y*\n```", "Title\n\ntext\n\nx *y*", "[{BOLD 0 5} {MONOSPACE 13 5}]"},
		{"- a **b**\n  - c\n- [x] d", "• a b\n  • c\n☑ d", "[{BOLD 4 1}]"},
		{"3. a\n4. b", "3. a\n4. b", "[]"},
		{"> a\n> b", "> a\n> b", "[]"},
		{"|a|b|\n|-|-|\n|1|2|", "a | b\n1 | 2", "[{BOLD 0 1} {BOLD 4 1}]"},
		{"[good.example](https://bad.example) https://x.example", "good.example (https://bad.example) https://x.example", "[]"},
		{"snake_case <b>2 * 3</b>", "snake_case <b>2 * 3</b>", "[]"},
	} {
		got := styled.FromMarkdown(tt.source)
		if got.String() != tt.text || fmt.Sprint(textStyles(got)) != tt.styles {
			t.Errorf("%q gives %q %v, want %q %s", tt.source, got, textStyles(got), tt.text, tt.styles)
		}
	}
}

func TestTheLongestPartFitsInASignalMessage(t *testing.T) {
	header := "[" + strings.Repeat("a", ask.MaxSession) + "] "
	body := styled.Text{}.Add(strings.Repeat("\n", Channel.PartLength), styled.Plain).Indent(bridge.Gutter)
	if length := len(header) + len(body); length > request.MaxSignalMessage {
		t.Errorf("a part can have %d characters", length)
	}
}

func TestNoNameEndsItsBrackets(t *testing.T) {
	if got := new(Phone).SafeName("@A] b\n［c"); strings.ContainsAny(got, "[]［\n") {
		t.Errorf("got %q", got)
	}
}
