package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
)

// patience only bounds a run that is going to fail.
const patience = 10 * time.Minute

// A runningUp is `wigwag up` with its hub in the same process, and scripted agents that share one folder.
type runningUp struct {
	*servedHub
	folder string
}

// startUp adds agents, and then starts afresh with all of them, as a user's next login would.
func (b *bench) startUp(ctx context.Context, agents int) (*runningUp, error) {
	folder, err := os.MkdirTemp(b.scratch, "up")
	if err != nil {
		return nil, err
	}
	stateDir := "--state-dir=" + filepath.Join(folder, "state")
	start := func(args ...string) (*server, error) {
		p := b.command(ctx, b.wigwag, slices.Concat([]string{"up", "--json", "--listen", "127.0.0.1:0", stateDir}, unpaced, args)...)
		p.Dir = folder
		return startServer(p)
	}
	for n := range agents {
		adding, err := start("--name", fmt.Sprint("agent-", n), "--", b.agent)
		if err != nil {
			return nil, err
		}
		adding.stop()
	}
	token, err := b.command(ctx, b.wigwag, "owner", "token", stateDir).Output()
	if err != nil {
		return nil, err
	}
	s, err := start()
	if err != nil {
		return nil, err
	}

	u := &runningUp{&servedHub{s, hubSeed{Token: strings.TrimSpace(string(token))}}, folder}
	for deadline := time.Now().Add(time.Minute); len(u.Agents) < agents; {
		// Each look costs memory, so the first should be the last.
		time.Sleep(time.Second / time.Duration(b.shrink))
		u.Agents, err = u.idleAgents(ctx)
		if err == nil && time.Now().After(deadline) {
			err = fmt.Errorf("only %d of %d agents came up", len(u.Agents), agents)
		}
		if err != nil {
			u.stop()
			return nil, err
		}
	}
	return u, nil
}

func (u *runningUp) idleAgents(ctx context.Context) (idle []agent, err error) {
	body, err := u.get(ctx, "/api/v1/agents")
	if err != nil {
		return nil, err
	}
	defer body.Close()
	var listed struct{ Agents []hub.AgentInfo }
	err = json.NewDecoder(body).Decode(&listed)
	for _, a := range listed.Agents {
		if a.Status == hub.StatusIdle {
			idle = append(idle, agent{ID: a.ID, ChatID: a.ChatID})
		}
	}
	return idle, err
}
