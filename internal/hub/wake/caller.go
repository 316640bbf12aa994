package wake

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"strconv"
	"time"

	"code.dny.dev/ssrf"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/wigwag-mcp/wigwag/internal/hub/outbound"
)

// Caller is the [Waker] that makes real HTTP calls, signed in the Standard Webhooks way.
type Caller struct{ client *http.Client }

// NewCaller returns a caller that reaches public addresses and the ranges in allow.
func NewCaller(allow []netip.Prefix) *Caller { return &Caller{outbound.Client(allow)} }

// Wake makes one call. Any 2xx answer is success.
func (c *Caller) Wake(ctx context.Context, call Call) (ok bool, detail string) {
	req, err := signedRequest(ctx, call, time.Now())
	if err != nil {
		return false, "The link cannot be called. Set it again with set_wake_link."
	}
	res, err := c.client.Do(req)
	if err != nil {
		return false, explain(err)
	}
	defer res.Body.Close()
	switch res.StatusCode / 100 {
	case 2:
		return true, fmt.Sprintf("The link answered HTTP %d.", res.StatusCode)
	case 3:
		return false, fmt.Sprintf("The link answered HTTP %d, and redirects are not followed. Set the final URL.", res.StatusCode)
	default:
		return false, fmt.Sprintf("The link answered HTTP %d. Check its URL and key.", res.StatusCode)
	}
}

func signedRequest(ctx context.Context, call Call, now time.Time) (*http.Request, error) {
	kind := "messages.waiting"
	if call.Test {
		kind = "wake.test"
	}
	body, err := json.Marshal(map[string]any{
		"type":      kind,
		"timestamp": now.UTC().Format(time.RFC3339),
		"data":      map[string]string{"agent_id": call.AgentID, "next_step": "Call get_new_messages on your wigwag hub."},
	})
	if err != nil {
		return nil, err
	}
	signer, err := standardwebhooks.NewWebhook(call.Secret)
	if err != nil {
		return nil, err
	}
	signature, err := signer.Sign(call.ID, now, body)
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, call.URL, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("User-Agent", "wigwag")
	req.Header.Set(standardwebhooks.HeaderWebhookID, call.ID)
	req.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	req.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	if call.Key != "" {
		req.Header.Set("Authorization", "Bearer "+call.Key)
	}
	return req, nil
}

// explain says why a call failed. It never quotes err, which holds the URL and may hold what the other side sent.
func explain(err error) string {
	_, unknownHost := errors.AsType[*net.DNSError](err)
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case errors.Is(err, ssrf.ErrProhibitedIP):
		return "Refused: the link leads to a loopback, private or link-local address. " +
			"The hub's owner can open that range with `wigwag serve --wake-allow CIDR`."
	case unknownHost:
		return "The link's host name was not found. Check its spelling."
	case badCertificate:
		return "The link's TLS certificate is not trusted. Use one from a public authority, for that host name."
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Sprintf("The link did not answer within %g s. Have it answer first and work afterwards.", Timeout.Seconds())
	default:
		return "The link could not be reached. Check that it is up, and its scheme and port."
	}
}
