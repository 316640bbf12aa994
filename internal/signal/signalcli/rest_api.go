package signalcli

// Many people run signal-cli inside the container bbernhard/signal-cli-rest-api, on the port that signal-cli's own
// HTTP has. It offers an API of its own, and in none of its modes the daemon's. This file recognises it.

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// ErrRestAPI comes with [ErrNotSent] when the URL is that of the container. [RestAPINextStep] mends it.
var ErrRestAPI = errors.New("SIGNAL_RPC_URL is the signal-cli-rest-api container, which does not offer signal-cli's own API")

// RestAPINextStep completes "You can".
const RestAPINextStep = "unset SIGNAL_SENDER and run `wigwag link`, or stop the container and run " +
	"`signal-cli --config FOLDER daemon --http` on the folder that it mounts"

const maxAboutBytes = 64 << 10

// apiPath finds the end of a URL's path that belongs to either API. What comes before it is a proxy's prefix.
var apiPath = text.LazyRegexp(`(/api)?/v[12](/.*)?$`)

// refusalOf is [statusError], unless it was the container that gave the status.
func (c *Client) refusalOf(ctx context.Context, status int) error {
	mayBeContainer := status == http.StatusNotFound || status == http.StatusBadRequest
	if mayBeContainer && c.isRestAPI(ctx) {
		return notSent(ErrRestAPI)
	}
	return statusError(status)
}

// isRestAPI asks the client's server for the page on which the container describes itself.
func (c *Client) isRestAPI(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	base, err := url.Parse(c.address)
	if err != nil {
		return false
	}
	base.Path = apiPath().ReplaceAllString(base.Path, "")
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, base.JoinPath("v1", "about").String(), nil)
	if err != nil {
		return false
	}
	resp, err := roundTrip(req, noQuietLimit)
	if err != nil {
		return false
	}
	defer resp.Body.Close()
	var about struct {
		Versions []string
		Build    int
	}
	if err := json.NewDecoder(io.LimitReader(resp.Body, maxAboutBytes)).Decode(&about); err != nil {
		return false
	}
	return about.Build > 0 && slices.Contains(about.Versions, "v1")
}
