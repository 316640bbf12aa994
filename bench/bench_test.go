//go:build linux

package main

import (
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// Every row checks its own answers, so a run that ends has worked.
func TestEveryRowAtTinySizes(t *testing.T) {
	var table strings.Builder
	args := []string{"-shrink", "1000", "-wigwag", testenv.Build(t, "cmd/wigwag"), "-baseline", testenv.Build(t, "bench/baseline")}
	if err := run(t.Context(), args, &table); err != nil {
		t.Fatal(err)
	}
	if got := strings.Count(table.String(), "| not judged |\n"); got != 15 {
		t.Errorf("%d figures have a target, not 15:\n%s", got, &table)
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
