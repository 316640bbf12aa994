package runner

import (
	"cmp"
	"context"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

const (
	// The least time between two reports. Each holds the text again, which a hub on another machine pays for.
	localReportGap, remoteReportGap = 4 * time.Millisecond, 40 * time.Millisecond
	// reportTimeout is short, since the next report says it all again.
	reportTimeout = 10 * time.Second
)

// reportProgress shows the owner how the chat's turns are going, until the chat ends.
// It always sends the latest state, so a slow hub never holds up the host.
func (c *chat) reportProgress() {
	gap := localReportGap
	if c.run.setup().HubURL != "" || c.run.isDeskSession() {
		gap = remoteReportGap
	}
	var again <-chan time.Time
	for {
		select {
		case <-c.progressChanged:
		case <-again:
		case <-c.ctx.Done():
			return
		}
		report := c.report()
		ctx, cancel := context.WithTimeout(c.ctx, reportTimeout)
		err := c.run.callOnce(ctx, work.ToolReportTurn, report, nil)
		cancel()
		switch {
		case fault.Is(err, fault.NotFound):
			c.leave(errLeftChat) // Nobody could see the turn, or stop it.
		case err != nil:
			again = time.After(time.Second)
			loop.Sleep(c.ctx, hubBackoff.First)
		case report.Done:
			again = nil
		default:
			again = time.After(work.Heartbeat)
		}
		loop.Sleep(c.ctx, gap)
	}
}

// report is the chat's progress as it is now.
func (c *chat) report() work.TurnReport {
	report := work.TurnReport{Report: work.Report{ChatID: c.id}}
	c.mu.Lock()
	t, h := c.turn, c.host
	if t == nil {
		c.mu.Unlock()
		report.Done = true
		return report
	}
	preparing := t.preparing
	report.Queued = idsOf(c.queue[:min(len(c.queue), work.MaxQueued)])
	c.mu.Unlock()

	report.Step, report.Text = t.transcript.Live()
	report.Step = cmp.Or(preparing, report.Step)
	running := time.Since(t.began)
	silence := running
	if h != nil {
		silence = min(running, h.Silence())
	}
	report.RunningSeconds = int64(running.Seconds())
	report.SilentSeconds = int64(silence.Seconds())
	return report
}
