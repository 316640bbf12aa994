package bridge

import (
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

func TestARecordBecomesOneShortLine(t *testing.T) {
	files := func(paths ...string) (diffs []request.FileDiff) {
		for _, path := range paths {
			diffs = append(diffs, request.FileDiff{Path: path})
		}
		return diffs
	}
	for want, record := range map[string]*work.Record{
		"":                                {Steps: []work.Step{{Status: work.StepRemark}}},
		"1 step, 1 file changed: cart.py": {Steps: []work.Step{{Status: work.StepDone}}, Files: files(`C:\shop\cart.py`, `C:\shop\cart.py`)},
		"9 steps (1 failed, 1 declined)":  {Steps: []work.Step{{Status: work.StepDeclined}, {Status: work.StepFailed}}, MoreSteps: 7},
		"1 file changed: a<U+000A>b":      {Files: files("/shop/a\nb")},
		"at least 6 files changed: a, b, c, d, e, …": {Files: files("a", "b", "c", "d", "e", "f"), MoreFiles: 3},
	} {
		if got := summarize(record); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
