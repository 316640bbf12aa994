package cli

// This file joins the hub's owner to the runner's agents, which know nothing of each other.

import (
	"context"
	"os"
	"sync"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/runner/enroll"
	"github.com/wigwag-mcp/wigwag/internal/runner/launch"
	"github.com/wigwag-mcp/wigwag/internal/runner/store"
)

// enrollingOwner implements [enroll.Owner].
type enrollingOwner struct {
	hub   *hub.Hub
	owner *hub.Owner
}

func (o enrollingOwner) ID(ctx context.Context) (string, error) {
	profile, err := o.owner.Profile(ctx)
	return profile.ID, err
}

func (o enrollingOwner) NameOf(ctx context.Context, agentID string) (string, error) {
	agent, err := o.owner.Agent(ctx, agentID)
	return agent.Name, err
}

func (o enrollingOwner) Add(ctx context.Context, name, platform, description string) (agentID, key string, err error) {
	setup, err := o.owner.AddAgent(ctx, hub.NewAgent{Name: name, Platform: platform, Description: description})
	return setup.AgentID, setup.Key, err
}

func (o enrollingOwner) KeyWorks(ctx context.Context, key string) (bool, error) {
	_, err := o.hub.SignInAgent(ctx, key)
	if fault.Is(err, fault.Unauthenticated) {
		return false, nil
	}
	return err == nil, err
}

func (o enrollingOwner) ReplaceKey(ctx context.Context, agentID string) (key string, err error) {
	setup, err := o.owner.RotateKey(ctx, agentID)
	return setup.Key, err
}

// folderLauncher implements [hub.Launcher] for --folders.
type folderLauncher struct {
	up    *upCall
	owner enrollingOwner
	// launching keeps a double tap from adding two agents.
	launching sync.Mutex
}

func (l *folderLauncher) Offer() (hub.LaunchOffer, error) {
	folders, err := enroll.Subfolders(l.up.folders)
	if err != nil {
		return hub.LaunchOffer{}, fault.New(fault.Conflict, "%v", err)
	}
	offer := hub.LaunchOffer{Folders: folders}
	for _, host := range launch.Installed() {
		offer.Hosts = append(offer.Hosts, hub.LaunchHost{Name: host.Name, Title: host.Title})
	}
	return offer, nil
}

func (l *folderLauncher) Launch(ctx context.Context, chosen hub.Launch) (agentID string, err error) {
	l.launching.Lock()
	defer l.launching.Unlock()
	wanted := store.Agent{Setup: store.Setup{Name: chosen.Name, Folder: chosen.Folder, Host: chosen.Host, Path: os.Getenv("PATH")}}
	wanted.Grants = l.up.grantsForOthers()
	if _, err := launch.Prepare(wanted.Setup); err != nil {
		return "", err
	}
	// An agent that the hub has added must be stored too, even if the browser has hung up.
	added, err := enroll.Local(context.WithoutCancel(ctx), l.up.store, l.owner, wanted)
	return added.ID, err
}

// forgetInRunner removes an agent from those that `wigwag up` runs on this state folder, if it is one of them.
func (c *call) forgetInRunner(ctx context.Context, agentID string) error {
	stateDir := c.hubStateDir()
	if stateDir == "" {
		return nil
	}
	s, err := store.OpenIfThere(ctx, stateDir)
	if err != nil {
		return err
	}
	if s == nil {
		return nil
	}
	defer s.Close()
	return s.RemoveAgent(ctx, agentID)
}
