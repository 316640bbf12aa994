package doctor

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/settings"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

const daemonTimeout = 15 * time.Second

// checkDaemon checks an existing daemon's version and account. It uses HTTP alone,
// since a connection to the TCP port could be handed an incoming message, and lose it.
func (c *checker) checkDaemon(ctx context.Context, l label.Label, d label.Daemon) {
	ctx, cancel := context.WithTimeout(ctx, daemonTimeout)
	defer cancel()
	client, where := signalcli.OverHTTP(d.RPCURL, ""), concealURL(d.RPCURL)
	version, err := client.Version(ctx)
	if errors.Is(err, signalcli.ErrRestAPI) {
		c.add(Problem, "daemon", fmt.Sprintf("%s: %v.", where, signalcli.ErrRestAPI), asAdvice(signalcli.RestAPINextStep))
		return
	}
	if err != nil {
		c.add(Problem, "daemon", fmt.Sprintf("%s: %v.", where, err), unreachableAdvice(d.RPCURL))
		return
	}
	if newEnough := c.judgeVersion(Problem, "daemon", version, where); newEnough {
		c.checkAge(ctx, version, []label.Label{l})
	}
	numbers, err := client.ListAccounts(ctx)
	if err != nil {
		return // A daemon that was started for one account cannot say which that is.
	}
	if !slices.Contains(numbers, d.Number) {
		c.add(Problem, "link", "The daemon does not have the account of SIGNAL_SENDER.",
			"Correct SIGNAL_SENDER, or link that account with signal-cli and restart the daemon.")
	}
}

func unreachableAdvice(rpcURL string) string {
	const usual = "Start `signal-cli daemon --http`, or correct SIGNAL_RPC_URL."
	u, err := url.Parse(rpcURL)
	if err != nil {
		return usual
	}
	if isContainerHost(u.Hostname()) {
		return containerHostAdvice("SIGNAL_RPC_URL", u.Hostname())
	}
	return usual
}

func containerHostAdvice(variable, host string) string {
	return fmt.Sprintf("%s looks like a name that only containers know. Outside one, put 127.0.0.1 in %s, and publish the daemon's port if it runs in one.", host, variable)
}

// isContainerHost reports whether host is a container's name for its machine, or looks like a Compose service.
func isContainerHost(host string) bool {
	host = strings.ToLower(strings.TrimSuffix(host, "."))
	if strings.HasSuffix(host, ".docker.internal") || strings.HasSuffix(host, ".containers.internal") {
		return true
	}
	isOneWord := host != "" && !strings.ContainsAny(host, ".:")
	return isOneWord && host != "localhost"
}

// checkContainerSettings finds a host or path that exists only inside a container.
// People bring those along in the .env of signal-mcp, which ran in Docker.
func (c *checker) checkContainerSettings(values *settings.Values, d label.Daemon) {
	if host, _, _ := net.SplitHostPort(d.TCPAddress); isContainerHost(host) {
		c.add(Notice, "container", "SIGNAL_TCP_HOST is "+host+".", containerHostAdvice("SIGNAL_TCP_HOST", host))
	}
	if path, source := values.Lookup(settings.InboxPath.Spec); filepath.IsAbs(path) {
		if _, err := os.Stat(filepath.Dir(path)); err != nil {
			c.add(Notice, "container", fmt.Sprintf("%s is %s, whose folder is not on this machine.", source, path),
				"If that is a path inside a container, give the one that was mounted there, or delete the line.")
		}
	}
}

// checkOwner warns that, with no owner set, an existing daemon's asks may reach nobody.
func (c *checker) checkOwner(values *settings.Values) {
	if !values.IsSet(settings.DefaultRecipient.Spec) {
		c.add(Notice, "owner", "SIGNAL_DEFAULT_RECIPIENT is not set, so agents ask in the daemon's own Note to Self.",
			"If that account is not the one on your phone, set it to your number.")
	}
}
