package main

import (
	"context"
	"fmt"
	"path/filepath"
	"time"
)

// The targets for `wigwag mcp`, which hosts start often.
const (
	maxStartTime = 25 * time.Millisecond
	maxStartMiB  = 25
)

func (b *bench) signalTools(ctx context.Context, stateDir string) process {
	return b.command(ctx, b.wigwag, "mcp", "--toolsets", "all", "--state-dir", stateDir)
}

func (b *bench) start(ctx context.Context) error {
	dir := filepath.Join(b.scratch, "linked")
	if _, err := linkedLabel(dir); err != nil {
		return err
	}
	var peaks, emptyPeaks []float64
	took, empty, err := inTurns(b.shrunk(200, 2),
		func(int) (time.Duration, error) { return listTools(b.signalTools(ctx, dir), true, &peaks) },
		func(int) (time.Duration, error) { return listTools(b.command(ctx, b.baseline), false, &emptyPeaks) })
	if err != nil {
		return err
	}
	b.print(line{
		work:     "`wigwag mcp`, start to `tools/list`",
		figure:   millis(took),
		baseline: millis(empty) + ", an empty server",
		ratio:    fmt.Sprintf("%.2f times", took.Seconds()/empty.Seconds()),
		target:   fmt.Sprintf("at most %d ms", maxStartTime.Milliseconds()),
		met:      took <= maxStartTime,
	})
	b.print(line{work: "Its memory", figure: mebibytes(median(peaks)), baseline: mebibytes(median(emptyPeaks)),
		target: fmt.Sprintf("at most %d MiB", maxStartMiB), met: median(peaks) <= maxStartMiB})
	return nil
}

// listTools times a server from its start, and adds its memory to peaks.
func listTools(p process, hasTools bool, peaks *[]float64) (time.Duration, error) {
	began := time.Now()
	s, err := openSession(p)
	if err != nil {
		return 0, err
	}
	defer s.stop()
	var answer struct {
		Result struct{ Tools []struct{ Name string } }
	}
	if err := s.send(request("tools/list", object{}), &answer); err != nil {
		return 0, err
	}
	took := time.Since(began)
	if tools := answer.Result.Tools; tools == nil || hasTools != (len(tools) > 0) {
		return 0, fmt.Errorf("%s lists the wrong tools: %v", p.Path, tools)
	}
	peak, err := p.peakMiB()
	*peaks = append(*peaks, peak)
	return took, err
}
