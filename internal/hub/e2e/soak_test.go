//go:build linux

package e2e

import (
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
)

var soakFor = flag.Duration("soak", 0, "let TestSoak work this long, where it otherwise does a fixed, small amount")

const soakAgents = 4

// TestSoak works in rounds, and fails if a process is larger at rest after the last than after
// the first. One `wigwag up` has the hub and a runner. A second is a runner alone, which calls
// that hub as from another computer. Both databases run side by side:
//
//	go test ./internal/hub/e2e -run 'TestSoak$' -soak 30m -timeout 40m -parallel 2 -v
func TestSoak(t *testing.T) {
	t.Parallel()
	rounds := 3
	if *soakFor > 0 {
		rounds = 6
	}
	hubtest.EachLocation(t, func(t *testing.T, location string) {
		s := startSoak(t, location)
		begun := time.Now()
		var hubAtRest, runnerAtRest []footprint
		for round := range rounds {
			s.work(round, begun.Add(*soakFor*time.Duration(round+1)/time.Duration(rounds)))
			s.awaitRest()
			hubAtRest = append(hubAtRest, hubFootprint(t, s.near.process))
			runnerAtRest = append(runnerAtRest, processFootprint(t, s.far.process))
			t.Logf("after %d turns of agents and %d jobs of runners:\nhub and runner: %v\nrunner alone:   %v",
				s.turns.done.Load(), s.jobs.done.Load(), hubAtRest[round], runnerAtRest[round])
		}
		// The first round fills caches.
		warm, last := 0, rounds-1
		for _, grown := range hubAtRest[last].grownSince(hubAtRest[warm]) {
			t.Errorf("in the hub and its runner, %s", grown)
		}
		for _, grown := range runnerAtRest[last].grownSince(runnerAtRest[warm]) {
			t.Errorf("in the runner alone, %s", grown)
		}
	})
}

// A soak is the processes under test, and the load on them.
type soak struct {
	t        *testing.T
	location string
	owner    caller
	wakeLink string
	// near is in the hub's process, and far in one of its own.
	near, far   soakRunner
	turns, jobs pace
}

func startSoak(t *testing.T, location string) *soak {
	var wakeCalls atomic.Int64
	flakyLink := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		if wakeCalls.Add(1)%3 == 0 {
			panic(http.ErrAbortHandler)
		}
	}))
	t.Cleanup(flakyLink.Close)

	s := &soak{t: t, location: location, wakeLink: flakyLink.URL}
	// Five turns for each agent and round make a leak of one goroutine or file a turn stand out.
	s.turns = pace{atLeast: 5, every: 2 * time.Second}
	s.jobs = pace{atLeast: 1, every: 4 * time.Second}
	s.near, s.owner = startNearRunner(t, location)
	s.far = startFarRunner(t, s.owner)
	return s
}

// work is one round.
func (s *soak) work(round int, until time.Time) {
	var working sync.WaitGroup
	start := func(load func() error) {
		working.Go(func() {
			if err := load(); err != nil {
				s.t.Error(err)
			}
		})
	}
	for i := range soakAgents {
		start(func() error { return soakAgent(s.owner, fmt.Sprint("Agent ", round, i), s.wakeLink, &s.turns, until) })
	}
	for _, runner := range []soakRunner{s.near, s.far} {
		start(func() error { return s.jobs.repeat(until, runner.job) })
	}
	working.Wait()
	if s.t.Failed() {
		s.t.FailNow()
	}
}

// awaitRest waits for all that a round must leave behind: no waits, hosts or files.
func (s *soak) awaitRest() {
	// Each runner listens. The dropped waits asked for minutes, so they end only if the hub notices.
	awaitSeries(s.t, s.near.process, "wigwag_open_waits", 2)
	for _, runner := range []soakRunner{s.near, s.far} {
		eventually(s.t, "the hosts of "+runner.name+" to end", func() bool { return children(s.t, runner.process) == 0 })
	}
	awaitFileRows(s.t, s.location, 0)
}

// A pace spreads work over a long soak, so that it leaves most of the machine idle.
type pace struct {
	atLeast int
	every   time.Duration
	done    atomic.Int64
}

// repeat does work until that time, or until it fails. With no time left, it does the least without a pause.
func (p *pace) repeat(until time.Time, work func() error) error {
	for n := 0; n < p.atLeast || time.Now().Before(until); n++ {
		next := time.Now().Add(p.every)
		if err := work(); err != nil {
			return err
		}
		p.done.Add(1)
		time.Sleep(min(time.Until(next), time.Until(until)))
	}
	return nil
}
