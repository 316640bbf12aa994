//go:build linux

package e2e

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// A footprint is what a process holds at rest, by unit.
type footprint map[string]float64

const (
	residentSize = "MiB resident"
	heapSize     = "MiB of heap"
	goroutines   = "goroutines"
	openFiles    = "open files"
)

// allowedGrowth leaves room for pools of connections, which may go on filling up to their limits.
var allowedGrowth = footprint{residentSize: 24, heapSize: 4, goroutines: 32, openFiles: 32}

func (f footprint) String() string {
	var parts []string
	for _, unit := range slices.Sorted(maps.Keys(f)) {
		parts = append(parts, fmt.Sprintf("%.4g %s", f[unit], unit))
	}
	return strings.Join(parts, ", ")
}

// grownSince names what has grown by more than is allowed.
func (f footprint) grownSince(earlier footprint) (grown []string) {
	for unit, now := range f {
		if now > earlier[unit]+allowedGrowth[unit] {
			grown = append(grown, fmt.Sprintf("%.4g %s became %.4g", earlier[unit], unit, now))
		}
	}
	return grown
}

// processFootprint is what Linux knows of a process, which need not serve metrics.
func processFootprint(t *testing.T, process *hubtest.Serving) footprint {
	folder := fmt.Sprint("/proc/", process.Cmd.Process.Pid)
	files, err := os.ReadDir(folder + "/fd")
	check(t, err)
	memory, err := os.ReadFile(folder + "/statm")
	check(t, err)
	residentPages := testenv.Must(strconv.Atoi(strings.Fields(string(memory))[1]))
	if residentPages == 0 {
		t.Fatal("the process has ended")
	}
	return footprint{residentSize: float64(residentPages*os.Getpagesize()) / (1 << 20), openFiles: float64(len(files))}
}

// hubFootprint takes the least of some scrapes, since connections take a moment to close.
// It goes on until their garbage has had the heap measured anew, with no work in flight.
func hubFootprint(t *testing.T, serving *hubtest.Serving) footprint {
	const collections = "go_gc_duration_seconds_count"
	readings := map[string][]float64{}
	for scrapes, collected := 0, false; scrapes < 10 || !collected; scrapes++ {
		series, _ := scrape(t, serving)
		for name, value := range series {
			readings[name] = append(readings[name], value)
		}
		// Pools of buffers are emptied by the second collection.
		collected = series[collections] >= readings[collections][0]+2
	}
	least := func(name string) float64 {
		if len(readings[name]) == 0 {
			t.Fatalf("the metrics lack %s", name)
		}
		return slices.Min(readings[name])
	}
	return footprint{
		residentSize: least("process_resident_memory_bytes") / (1 << 20),
		// The collector's goal is twice the live heap, whatever garbage there is just now.
		heapSize:   least("go_memstats_next_gc_bytes") / (2 << 20),
		goroutines: least("go_goroutines"),
		openFiles:  least("process_open_fds"),
	}
}

// children counts a process's children, with those that have ended and were not reaped.
func children(t *testing.T, process *hubtest.Serving) (count int) {
	statuses, err := filepath.Glob("/proc/[0-9]*/status")
	check(t, err)
	parent := fmt.Sprintf("\nPPid:\t%d\n", process.Cmd.Process.Pid)
	for _, path := range statuses {
		status, _ := os.ReadFile(path) // It may have ended since it was listed.
		if strings.Contains(string(status), parent) {
			count++
		}
	}
	return count
}
