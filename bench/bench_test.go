//go:build linux

package main

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/runner/acptest"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// Every row checks its own answers, so a run that ends has worked.
func TestEveryRowAtTinySizes(t *testing.T) {
	var table strings.Builder
	args := []string{"-shrink", "1000", "-wigwag", testenv.Build(t, "cmd/wigwag"), "-baseline", testenv.Build(t, "bench/baseline"),
		"-agent", acptest.Program(t), "-released", noRelease}
	if err := run(t.Context(), args, &table); err != nil {
		t.Fatal(err)
	}
	if got := strings.Count(table.String(), "| not judged |\n"); got != 45 {
		t.Errorf("%d figures have a target, not 45:\n%s", got, &table)
	}
}

func TestChunksCountAtTheirFirstSight(t *testing.T) {
	const first, second = "1800000000000000000 x\n", "1800000000010000000 x\n"
	at := func(millis int) time.Time { return time.Unix(1_800_000_000, int64(millis)*1e6) }
	events := []shownProgress{{first, at(5)}, {"…" + first + second, at(40)}, {"", at(1005)}, {"", at(1020)}, {"", at(1039)}}
	if got := chunkDelays(events); !slices.Equal(got, []time.Duration{5 * time.Millisecond, 30 * time.Millisecond}) {
		t.Errorf("the delays are %v", got)
	}
	if got := mostInASecond(events); got != 4 {
		t.Errorf("the most in a second are %d, not 4", got)
	}
}

func TestAStallCountsForEveryCallThatItHeldUp(t *testing.T) {
	const ms = time.Millisecond
	if got := withMissedCalls(50 * ms); !slices.Equal(got, []time.Duration{50 * ms, 30 * ms, 10 * ms}) {
		t.Errorf("the times are %v", got)
	}
}

func TestVerdicts(t *testing.T) {
	for took, want := range map[time.Duration]string{
		3 * time.Millisecond: "| work | 3.00 ms | 2.00 ms, idle | 1.50 times | at most 1.5 times | met |\n",
		4 * time.Millisecond: "| work | 4.00 ms | 2.00 ms, idle | 2.00 times | at most 1.5 times | **missed** |\n",
	} {
		var got strings.Builder
		(&bench{out: &got, shrink: 1}).print(atMost(1.5, "work", took, "idle", 2*time.Millisecond))
		if got.String() != want {
			t.Errorf("got  %swant %s", &got, want)
		}
	}
}
