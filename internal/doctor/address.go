package doctor

import (
	"context"
	"errors"
	"io/fs"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/certificate"
	"github.com/wigwag-mcp/wigwag/internal/hub/server"
	"github.com/wigwag-mcp/wigwag/internal/tailscale"
)

// checkAddress checks that the public address leads to a running hub. Of one that is stopped, it checks what a start will need.
func (c *checker) checkAddress(ctx context.Context, reach Reach, last lastStart) {
	if reach.Domain != nil {
		c.checkDomain(ctx, reach)
	}
	front, public := last.addresses.Front, last.addresses.Public
	servesTailscale := last.isRunning && (front == hub.FrontTailnet || front == hub.FrontFunnel)
	if servesTailscale {
		if err := tailscale.CheckServing(ctx, public, front == hub.FrontFunnel); err != nil {
			c.addUnredacted(Problem, "tailscale", err.Error(), "")
			return
		}
	} else if reach.Tailscale != nil {
		c.checkTailscaleIsReady(ctx, *reach.Tailscale)
	}

	switch {
	case public == "":
	case last.isRunning:
		c.checkPublicURL(ctx, reach, last.addresses)
	case front == hub.FrontProxy:
		c.add(Notice, "address", public+" was not tried, since no hub runs here.", "Start the hub, and repeat this.")
	}
}

func (c *checker) checkPublicURL(ctx context.Context, reach Reach, addresses hub.Addresses) {
	err := server.CheckPublicURL(ctx, reach.Transport, addresses)
	switch {
	case err == nil:
		c.addUnredacted(OK, "address", addresses.Public+" leads to this hub, from this machine", "")
	case errors.Is(err, server.ErrProxySignIn):
		c.addUnredacted(Notice, "address", err.Error(), "")
	case addresses.Front == hub.FrontDomain:
		c.addUnredacted(Problem, "address", err.Error(), "If it has no certificate yet, the hub's log says why.")
	default:
		c.addUnredacted(Problem, "address", err.Error(), "")
	}
}

func (c *checker) checkTailscaleIsReady(ctx context.Context, config tailscale.Config) {
	node, err := tailscale.Find(ctx, config)
	if err != nil {
		c.addUnredacted(Problem, "tailscale", err.Error(), "")
		return
	}
	c.addUnredacted(OK, "tailscale", "ready to serve "+node.URL(), "")
}

func (c *checker) checkDomain(ctx context.Context, reach Reach) {
	ctx, cancel := context.WithTimeout(ctx, serverTimeout)
	defer cancel()
	if ips, err := certificate.Resolve(ctx, reach.Resolver, reach.Domain.Name); err != nil {
		c.addUnredacted(Problem, "domain", err.Error(), "")
	} else {
		c.addUnredacted(OK, "domain", reach.Domain.Name+" is at "+strings.Join(ips, ", "), "")
	}

	validity, err := certificate.Stored(*reach.Domain)
	until := validity.NotAfter.Local().Format(time.DateOnly)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		c.add(Notice, "certificate", "There is none yet.", "The hub orders one as it starts with --domain, and its log says if that fails.")
	case err != nil:
		c.add(Problem, "certificate", "It cannot be read: "+err.Error()+".", "Check the permissions of `"+certificate.FolderName+"` in the state folder.")
	case validity.RenewalIsOverdue(time.Now()):
		c.addUnredacted(Problem, "certificate", "It holds until "+until+", and should have been renewed.", "Run the hub with --domain. If renewing fails, its log says why.")
	default:
		c.addUnredacted(OK, "certificate", "holds until "+until, "")
	}
}
