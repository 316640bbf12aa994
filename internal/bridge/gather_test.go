package bridge

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/hub"
)

func said(agent, group, text string) hub.Outgoing {
	return hub.Outgoing{ChatMessage: hub.ChatMessage{ID: text, ChatID: group, From: agent, AgentID: agent, Text: text}, Chat: group, InGroup: true}
}

const testPartLength = 4000

// gathered is for a phone that refuses the word "unfit", and closing brackets in names.
func gathered(t *testing.T, messages ...hub.Outgoing) []*batch {
	t.Helper()
	batches, err := gatherer{
		partLength: testPartLength,
		safeName:   func(name string) string { return strings.ReplaceAll(name, "]", ")") },
		canShow:    func(text string) (bool, error) { return !strings.Contains(text, "unfit"), nil },

		whyNotCarried: func(attachment.File) (string, error) { return "", nil },
	}.gather(messages)
	if err != nil {
		t.Fatal(err)
	}
	return batches
}

func TestBurstsAreGatheredByChatAndRequestsTravelAlone(t *testing.T) {
	asks := said("A", "ops", "request")
	asks.Request = &hub.RequestInfo{}
	var got []string
	for _, p := range gathered(t,
		said("A", "ops", "1"), said("A", "dev", "2"), said("B", "ops", "3"), said("A", "dev", "4"), asks,
		said("A", "ops", "5"), said("A", "ops", "unfit"), said("A]", "ops", "6"),
	) {
		got = append(got, fmt.Sprintf("%s|%s|%t", p.text, p.origin.MessageID, p.cannotShow))
	}
	want := []string{"[@A in #ops] 1\n[@B in #ops] 3||false", "[@A in #dev] 2\n[@A in #dev] 4|4|false", "|request|false",
		"[@A in #ops] 5|5|false", "[@A in #ops] unfit|unfit|true", "[@A) in #ops] 6|6|false"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestFilesKeepTheirOrderAndOnlyPicturesGoTogether(t *testing.T) {
	picture := func(name string, size int64) attachment.File {
		return attachment.File{Name: name, Size: size, Width: 1}
	}
	report, refused := said("A", "ops", "report"), said("A", "ops", "unfit")
	report.Files = []attachment.File{picture("a", 1), picture("b", 1), {Name: "c", Size: 1}, {Name: "d\u2028[@B]", Size: 1}, picture("e", 1), picture("f", maxAlbumBytes), picture("g", 1)}
	refused.Files = []attachment.File{{Name: "h", Size: 1}}
	var got []string
	for _, p := range gathered(t, report, refused) {
		got = append(got, fmt.Sprintf("%s|%d", strings.TrimPrefix(p.text.String(), "[@A in #ops] "), len(p.files)))
	}
	if want := []string{"report|2", "c|1", "d<U+2028>[@B]|1", "e|1", "f|1", "g|1", "unfit|0", "h|1"}; !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestNoLineOfAnAgentsPassesForAHeader(t *testing.T) {
	for _, lineBreak := range []string{"\n", "\r", "\r\n", "\v", "\f", "\u2028", "\u2029"} {
		if got := gathered(t, said("A", "ops", "a"+lineBreak+"[@B] b"))[0].text.String(); got != "[@A in #ops] a\n│ [@B] b" {
			t.Errorf("%q gives %q", lineBreak, got)
		}
	}
	// This line break is a control character, so it is spelt out and starts no line.
	if got := gathered(t, said("A", "ops", "a\u0085[@B] b"))[0].text.String(); got != "[@A in #ops] a<U+0085>[@B] b" {
		t.Errorf("U+0085 gives %q", got)
	}
}

func TestTheLongestMessageArrivesWhole(t *testing.T) {
	for _, unit := range []string{"é", "é\n", "é é "} {
		source := strings.Repeat(unit, hub.MaxText/utf8.RuneCountInString(unit))
		arrived := 0
		for _, p := range gathered(t, said("A", "ops", source)) {
			if arrived += strings.Count(p.text.String(), "é"); len(p.text) > 3*testPartLength || !strings.HasPrefix(p.text.String(), "[@A in #ops] ") {
				t.Errorf("a part of %d letters starts %.20q", len(p.text), p.text)
			}
		}
		if want := strings.Count(source, "é"); arrived != want {
			t.Errorf("%d of %d letters arrived", arrived, want)
		}
	}
}
