package transcript

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/runner/acp"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

func TestMessagesBecomeParagraphs(t *testing.T) {
	var turn Transcript
	turn.AddText("", "Let me ")
	turn.AddText("", "look.\n")
	turn.AddToolCall(acp.ToolCall{ID: "1"})
	turn.AddText("", "Found it.")
	turn.AddText("m1", "Fix")
	turn.AddToolCall(acp.ToolCall{ID: "1", Status: "completed"})
	turn.AddText("m1", "ed.")
	if got, want := turn.Answer(), "Let me look.\n\nFound it.\n\nFixed."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnAnswerIsWholeUpToItsLimitAndKeepsBothEndsPastIt(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range []int{100, maxLiveBytes + 1, MaxAnswerBytes - 10, 2 * MaxAnswerBytes, 10 << 20} {
		for _, longestChunk := range []int{50, size} {
			whole := "start " + strings.Repeat("é😀x", (size-10)/7) + " end"
			var turn Transcript
			for rest := whole; rest != ""; {
				end := min(len(rest), 1+random.IntN(longestChunk))
				for end < len(rest) && !utf8.RuneStart(rest[end]) {
					end++
				}
				turn.AddText("m", rest[:end])
				rest = rest[end:]
			}
			answer := turn.Answer()
			_, live := turn.Live()
			if !strings.HasSuffix(whole, strings.TrimPrefix(live, "…")) || utf8.RuneCountInString(live) > work.MaxText || live == "" {
				t.Errorf("%d bytes: the live text is no end of the answer that a hub takes", size)
			}
			if size <= MaxAnswerBytes && answer != whole {
				t.Errorf("%d bytes: the answer is not whole", size)
			}
			if size <= MaxAnswerBytes {
				continue
			}
			start, rest, _ := strings.Cut(answer, "\n\n[")
			_, end, _ := strings.Cut(rest, "]\n\n")
			var leftOut int
			_, _ = fmt.Sscan(rest, &leftOut)
			if !strings.HasPrefix(whole, start) || !strings.HasSuffix(whole, end) || len(start)+leftOut+len(end) != len(whole) || len(answer) > MaxAnswerBytes+200 {
				t.Errorf("%d bytes: kept %d and %d, and %d are said to be left out", size, len(start), len(end), leftOut)
			}
		}
	}
}

func TestARecordStaysWithinItsSizeAndSaysWhatIsLeftOut(t *testing.T) {
	const calls = 500
	var turn Transcript
	for i := range calls {
		diff := acp.Diff{Path: strings.Repeat("<", 600), NewText: strings.Repeat("<line>\n", 500)}
		turn.AddToolCall(acp.ToolCall{ID: fmt.Sprint(i), Title: fmt.Sprint(i, strings.Repeat("&", 300)), Content: []acp.ToolContent{{Type: "diff", Diff: diff}}})
		turn.AddToolCall(acp.ToolCall{ID: fmt.Sprint(i), Status: "completed"})
	}
	record := turn.Record()
	if size := jsonSize(record); size > work.MaxRecordBytes {
		t.Errorf("it has %d bytes", size)
	}
	if len(record.Steps)+record.MoreSteps != calls || len(record.Files)+record.MoreFiles != calls {
		t.Errorf("it counts %d+%d steps and %d+%d files", len(record.Steps), record.MoreSteps, len(record.Files), record.MoreFiles)
	}
	if last := record.Steps[len(record.Steps)-1]; !strings.HasPrefix(last.Title, "499") || record.Files[0].Lines == "" {
		t.Errorf("the last step is %q, and the first diff has %d bytes", last.Title, len(record.Files[0].Lines))
	}
}

func TestAChangeThatFailedIsNotAmongTheFiles(t *testing.T) {
	var turn Transcript
	turn.AddToolCall(acp.ToolCall{ID: "1", Status: "failed", Content: []acp.ToolContent{{Type: "diff", Diff: acp.Diff{Path: "a", NewText: "x"}}}})
	if record := turn.Record(); len(record.Files) != 0 || record.Steps[0].Status != work.StepFailed {
		t.Errorf("got %+v", record)
	}
}

func TestADiffOfAWholeFileShowsOnlyWhatIsNearItsChanges(t *testing.T) {
	before := "a\n1\n2\n3\n4\n5\n6\n7\n8\nb\n"
	after := strings.NewReplacer("a", "A", "b", "B\r").Replace(before)
	if got, want := FileDiff(acp.Diff{OldText: &before, NewText: after}).Lines, "-a\n+A\n 1\n 2\n 3\n@@\n 6\n 7\n 8\n-b\n+B<U+000D>\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAPromptByIDAloneGetsTheCallThatItMeans(t *testing.T) {
	announce := func(turn *Transcript, command string) {
		turn.AddToolCall(acp.ToolCall{Starts: true, ID: "1", Title: "Run it", RawInput: []byte(`"` + command + `"`)})
	}
	fail := func(turn *Transcript) { turn.AddToolCall(acp.ToolCall{ID: "1", Status: "failed"}) }
	others := func(turn *Transcript, status string) {
		for i := range 2 * MaxSteps {
			turn.AddToolCall(acp.ToolCall{Starts: true, ID: fmt.Sprint("other", i), Status: status})
		}
	}
	const refused = "not whole"
	for name, tt := range map[string]struct {
		before func(*Transcript)
		want   string
	}{
		"tried again":           {func(turn *Transcript) { announce(turn, "rm"); fail(turn) }, `"rm"`},
		"large and tried again": {func(turn *Transcript) { announce(turn, strings.Repeat("x", maxEndedCallBytes)); fail(turn) }, refused},
		"far back":              {func(turn *Transcript) { announce(turn, "rm"); others(turn, "completed") }, `"rm"`},
		"forgotten":             {func(turn *Transcript) { announce(turn, "rm"); others(turn, "pending") }, refused},
		"id used again":         {func(turn *Transcript) { announce(turn, "ls"); turn.AddToolCall(acp.ToolCall{Starts: true, ID: "1"}) }, ""},
	} {
		var turn Transcript
		tt.before(&turn)
		call, isWhole := turn.AddPrompt(acp.ToolCall{ID: "1"})
		got := string(call.RawInput)
		if !isWhole {
			got = refused
		}
		if got != tt.want {
			t.Errorf("%s: got %.40q, want %q", name, got, tt.want)
		}
	}
}

func TestAChangeIsRecordedOnceWheneverItsDiffComes(t *testing.T) {
	changed := []acp.ToolContent{{Type: "diff", Diff: acp.Diff{Path: "a", NewText: "x"}}}
	for name, updates := range map[string][]acp.ToolCall{
		"before": {{Content: changed}, {Status: "completed", Content: []acp.ToolContent{}}},
		"after":  {{Status: "completed"}, {Content: changed}},
		"both":   {{Status: "completed", Content: changed}, {Content: changed}, {Status: "completed"}},
	} {
		var turn Transcript
		for _, update := range updates {
			turn.AddToolCall(update)
		}
		if files := turn.Record().Files; len(files) != 1 {
			t.Errorf("%s: got %+v", name, files)
		}
	}
}
