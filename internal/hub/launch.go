package hub

// This file lets an owner start an agent on the hub's own machine, where a runner in the same process offers that.

import (
	"context"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

// LaunchOffer is all that a [Launch] can choose from.
type LaunchOffer struct {
	Folders []string     `json:"folders"`
	Hosts   []LaunchHost `json:"hosts"`
}

// LaunchHost is an agent host that is installed.
type LaunchHost struct {
	Name  string `json:"name"`
	Title string `json:"title"`
}

// Launch asks for a new agent.
type Launch struct {
	Folder string `json:"folder" jsonschema:"One of the offered folders, exactly."`
	Host   string `json:"host" jsonschema:"The name of an offered host."`
	Name   string `json:"name" jsonschema:"Made from the folder and the host unless given."`
}

// A Launcher starts agents.
type Launcher interface {
	Offer() (LaunchOffer, error)
	// Launch is only ever given a folder and a host that Offer has just listed.
	Launch(context.Context, Launch) (agentID string, err error)
}

type ownersLauncher struct {
	Launcher
	ownerID string
}

// OfferLaunching lets this owner, and no other, start agents through launcher.
func (o *Owner) OfferLaunching(launcher Launcher) {
	o.hub.launcher.Store(&ownersLauncher{Launcher: launcher, ownerID: o.id})
}

// launcher is nil if the owner has none.
func (o *Owner) launcher() Launcher {
	offered := o.hub.launcher.Load()
	if offered == nil || offered.ownerID != o.id {
		return nil
	}
	return offered.Launcher
}

// LaunchOffer lists nothing for an owner who cannot start agents.
func (o *Owner) LaunchOffer() (LaunchOffer, error) {
	listed := LaunchOffer{Folders: []string{}, Hosts: []LaunchHost{}}
	launcher := o.launcher()
	if launcher == nil {
		return listed, nil
	}
	offer, err := launcher.Offer()
	listed.Folders = append(listed.Folders, offer.Folders...)
	listed.Hosts = append(listed.Hosts, offer.Hosts...)
	return listed, err
}

// Launch starts an agent, or returns the one that this folder and host already have.
// What the caller sends only picks from the offer, and so can name no other folder and no command.
func (o *Owner) Launch(ctx context.Context, launch Launch) (AgentInfo, error) {
	launcher := o.launcher()
	if launcher == nil {
		return AgentInfo{}, fault.New(fault.Forbidden, "This hub starts no agents. Run `wigwag up` in the project, or start the hub with `wigwag up --folders DIR`.")
	}
	offer, err := launcher.Offer()
	if err != nil {
		return AgentInfo{}, err
	}
	if !slices.Contains(offer.Folders, launch.Folder) {
		return AgentInfo{}, fault.Invalid("That folder is not on offer. Choose one of those that are listed.")
	}
	if !slices.ContainsFunc(offer.Hosts, func(host LaunchHost) bool { return host.Name == launch.Host }) {
		return AgentInfo{}, fault.Invalid("That host is not installed. Choose one of those that are listed.")
	}
	agentID, err := launcher.Launch(ctx, launch)
	if err != nil {
		return AgentInfo{}, err
	}
	return o.Agent(ctx, agentID)
}
