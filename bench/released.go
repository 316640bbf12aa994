package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// The release that some rows are compared with.
const (
	releasedVersion = "0.1.0"
	releasedCommit  = "bc92f97180a1609bcbaa6e0cb58b5a7fdc0df799"
	// noRelease, given to -released, leaves the comparison out.
	noRelease = "none"
)

// hasReleased builds the released wigwag when a row first asks for it. If it reports
// true, b.released is that binary. If not, the row goes on without the comparison.
func (b *bench) hasReleased(ctx context.Context) (bool, error) {
	if b.released == noRelease {
		return false, nil
	}
	var err error
	if b.released != "" {
		b.released, err = absoluteProgram(b.released)
		return err == nil, err
	}
	if exec.CommandContext(ctx, "git", "cat-file", "-e", releasedCommit).Run() != nil {
		fmt.Fprintf(os.Stderr, "bench: nothing is compared with wigwag %s, because git does not find its commit %.7s here. "+
			"In a shallow clone, run `git fetch --unshallow`. Or give its binary with -released.\n", releasedVersion, releasedCommit)
		b.released = noRelease
		return false, nil
	}
	b.released, err = b.buildReleased(ctx)
	return err == nil, err
}

func (b *bench) buildReleased(ctx context.Context) (program string, err error) {
	source, err := os.MkdirTemp(b.scratch, "released")
	if err != nil {
		return "", err
	}
	archive, program := filepath.Join(source, "source.tar"), filepath.Join(source, "wigwag")
	// Run in a folder below the top, git would archive only that folder.
	top, err := exec.CommandContext(ctx, "git", "rev-parse", "--show-toplevel").Output()
	if err != nil {
		return "", fmt.Errorf("find the checkout: %w", err)
	}
	for _, step := range [][]string{
		{"git", "-C", strings.TrimSpace(string(top)), "archive", "-o", archive, releasedCommit},
		{"tar", "-xf", archive, "-C", source},
		{"go", "build", "-C", source, "-buildvcs=false", "-o", program, "./cmd/wigwag"},
	} {
		cmd := exec.CommandContext(ctx, step[0], step[1:]...)
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
		if out, err := cmd.CombinedOutput(); err != nil {
			return "", fmt.Errorf("build wigwag %s: %s: %w\n%s", releasedVersion, step[0], err, out)
		}
	}
	return program, nil
}

// againstReleased runs two trials in turns, and holds ours to percent of the released wigwag's.
// A percent of 0 sets no target. If released is nil, our figure is printed alone.
func (b *bench) againstReleased(work string, percent float64, rounds int, ours, released trial[time.Duration]) error {
	if released == nil {
		nothing := func(int) (time.Duration, error) { return 0, nil }
		took, _, err := inTurns(rounds, ours, nothing)
		if err != nil {
			return err
		}
		b.print(line{work: work, figure: millis(took)})
		return nil
	}
	took, before, err := inTurns(rounds, ours, released)
	if err != nil {
		return err
	}
	share := 100 * took.Seconds() / before.Seconds()
	l := line{work: work, figure: millis(took), baseline: millis(before) + ", in " + releasedVersion, ratio: fmt.Sprintf("%.0f%%", share)}
	if percent > 0 {
		l.target, l.met = fmt.Sprintf("at most %.0f%%", percent), share <= percent
	}
	b.print(l)
	return nil
}
