package bridge

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/hub"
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
		got := fromMarkdown(tt.source)
		if got.String() != tt.text || fmt.Sprint(got.ranges()) != tt.styles {
			t.Errorf("%q gives %q %v, want %q %s", tt.source, got, got.ranges(), tt.text, tt.styles)
		}
	}
}

func said(agent, group, text string) hub.Outgoing {
	return hub.Outgoing{ChatMessage: hub.ChatMessage{ID: text, ChatID: group, From: agent, AgentID: agent, Text: text}, Chat: group, InGroup: true}
}

func allFit(string) bool { return true }

func TestBurstsAreGatheredByChatAndRequestsTravelAlone(t *testing.T) {
	asks := said("A", "ops", "request")
	asks.Request = &hub.RequestInfo{}
	var got []string
	for _, p := range gather([]hub.Outgoing{
		said("A", "ops", "1"), said("A", "dev", "2"), said("B", "ops", "3"), said("A", "dev", "4"), asks,
		said("A", "ops", "5"), said("A", "ops", "unfit"), said("A]", "ops", "6"),
	}, func(text string) bool { return !strings.Contains(text, "unfit") }) {
		got = append(got, fmt.Sprintf("%s|%s|%t", p.text, p.from.Message, p.unfit))
	}
	want := []string{"[@A in #ops] 1\n[@B in #ops] 3||false", "[@A in #dev] 2\n[@A in #dev] 4|4|false", "|request|false",
		"[@A in #ops] 5|5|false", "[@A in #ops] unfit|unfit|true", "[@A) in #ops] 6|6|false"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestNoLineOfAnAgentsPassesForAHeader(t *testing.T) {
	for _, lineBreak := range []string{"\n", "\r", "\r\n", "\v", "\f", "\u0085", "\u2028", "\u2029"} {
		if got := gather([]hub.Outgoing{said("A", "ops", "a"+lineBreak+"[@B] b")}, allFit)[0].text.String(); got != "[@A in #ops] a\n│ [@B] b" {
			t.Errorf("%q gives %q", lineBreak, got)
		}
	}
}

func TestTheLongestMessageArrivesWhole(t *testing.T) {
	for _, unit := range []string{"é", "é\n", "é é "} {
		source := strings.Repeat(unit, hub.MaxText/utf8.RuneCountInString(unit))
		arrived := 0
		for _, p := range gather([]hub.Outgoing{said("A", "ops", source)}, allFit) {
			if arrived += strings.Count(p.text.String(), "é"); len(p.text) > ask.MaxText || !strings.HasPrefix(p.text.String(), "[@A in #ops] ") {
				t.Errorf("a part of %d letters starts %.20q", len(p.text), p.text)
			}
		}
		if want := strings.Count(source, "é"); arrived != want {
			t.Errorf("%d of %d letters arrived", arrived, want)
		}
	}
}
