package tools

import (
	"context"
	"sync"

	"github.com/wigwag-mcp/wigwag/internal/signal/ask/caller"
	"github.com/wigwag-mcp/wigwag/internal/tool"
)

// processSession holds this process's identity as a caller. That is made at
// its first need, since only a call can tell the host's name and its folder.
type processSession struct {
	mu     sync.Mutex
	caller *caller.Process
}

// identifyCaller returns the same caller for every call of this process.
func (p *Provider) identifyCaller(ctx context.Context) (*caller.Process, error) {
	p.session.mu.Lock()
	defer p.session.mu.Unlock()
	if p.session.caller != nil {
		return p.session.caller, nil
	}
	projectDir, err := p.WorkingDir(ctx)
	if err != nil {
		return nil, err
	}
	if host := tool.HostIn(ctx); host != nil {
		p.session.caller = caller.NewServer(p.Home.Dir, host.Name(), projectDir)
	} else {
		p.session.caller = caller.NewCommand(p.Home.Dir, projectDir)
	}
	return p.session.caller, nil
}
