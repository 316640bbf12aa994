package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/runner/acptest"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// idleUp watches `wigwag up` while its agents wait, and none has a host running.
func (b *bench) idleUp(ctx context.Context) error {
	const maxMiB, maxPercent = 35, 0.1
	// The window takes in three renewals of each agent's wait, and a collection of garbage, which Go forces every two minutes.
	agents, window := b.shrunk(10, 2), 3*work.LongestWait/time.Duration(b.shrink)
	u, err := b.startUp(ctx, agents)
	if err != nil {
		return err
	}
	defer u.stop()
	fresh, err := u.peakMiB()
	if err != nil {
		return err
	}
	loop.Sleep(ctx, window/30)
	cpu, err := u.cpuDuring(func() error {
		loop.Sleep(ctx, window)
		return ctx.Err()
	})
	if err != nil {
		return err
	}
	peak, err := u.peakMiB()
	if err != nil {
		return err
	}

	idle, err := u.idleAgents(ctx)
	if err != nil {
		return err
	}
	if len(idle) != agents {
		return fmt.Errorf("only %d of %d agents still listen", len(idle), agents)
	}
	if _, err := os.Stat(filepath.Join(u.folder, acptest.LogName)); err == nil {
		return errors.New("a host was started")
	}
	percent := 100 * cpu.Seconds() / window.Seconds()
	b.print(line{work: "`wigwag up`, idle with " + count(agents) + " agents: memory", figure: mebibytes(peak), baseline: mebibytes(fresh) + ", just started",
		target: fmt.Sprintf("at most %d MiB", maxMiB), met: peak <= maxMiB})
	b.print(line{work: "The same: processor", figure: fmt.Sprintf("%.2f%% of a core", percent),
		target: fmt.Sprintf("at most %g%%", maxPercent), met: percent <= maxPercent})
	return nil
}
