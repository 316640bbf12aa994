package certificate

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/crypto/acme"
)

const (
	callTimeout = 30 * time.Second
	// maxAnswer is far above a certificate chain, the longest thing that an authority sends.
	maxAnswer = 1 << 20
	// maxRetries is for one call, which an authority may refuse just to have it sent with a new nonce.
	maxRetries = 5
)

// An authority is the way to the ACME server. It keeps the reason for the last
// failed check of the name, because autocert reports only that there was one.
type authority struct {
	config      Config
	transport   http.RoundTripper
	lastProblem atomic.Pointer[problem]
}

// A problem is the authority's account of a failure (RFC 8555, section 6.7).
type problem struct{ Type, Detail string }

func newAuthority(config Config) (*authority, error) {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	if config.RootFile != "" {
		pem, err := os.ReadFile(config.RootFile)
		if err != nil {
			return nil, fmt.Errorf("%w; give --acme-root a file of PEM certificates", err)
		}
		roots := x509.NewCertPool()
		if !roots.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("%s holds no certificate; give --acme-root a file of PEM certificates", config.RootFile)
		}
		transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	}
	return &authority{config: config, transport: transport}, nil
}

func (a *authority) newClient() *acme.Client {
	return &acme.Client{
		DirectoryURL: a.config.Directory,
		HTTPClient:   &http.Client{Transport: a, Timeout: callTimeout},
		UserAgent:    "wigwag",
		RetryBackoff: retrySoonOrNever,
	}
}

// retrySoonOrNever gives up on a rate limit at once, so that it is logged. The library would wait for minutes in silence.
func retrySoonOrNever(retries int, _ *http.Request, response *http.Response) time.Duration {
	if retries > maxRetries || response.StatusCode == http.StatusTooManyRequests {
		return 0
	}
	return time.Duration(retries) * 200 * time.Millisecond
}

// terms returns the URL of the authority's terms of service, and so shows that it can be reached.
func (a *authority) terms(ctx context.Context) (string, error) {
	directory, err := a.newClient().Discover(ctx)
	if err != nil {
		return "", fmt.Errorf("the certificate authority cannot be reached (%w). Check this machine's connection, and --acme-directory and --acme-root if you gave them", err)
	}
	return directory.Terms, nil
}

// RoundTrip makes a call, and notes any failed check that its answer tells of.
func (a *authority) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := a.transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	if err != nil {
		return nil, err
	}
	var authorization struct{ Challenges []struct{ Error *problem } }
	_ = json.Unmarshal(body, &authorization) // Most answers are something else.
	for _, challenge := range authorization.Challenges {
		if challenge.Error != nil {
			a.lastProblem.Store(challenge.Error)
		}
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, nil
}

// explain says why an order failed with err, and what to do. It uses up the noted problem.
func (a *authority) explain(err error) string {
	cause := a.lastProblem.Swap(nil)
	if refusal, ok := errors.AsType[*acme.Error](err); ok && cause == nil {
		cause = &problem{Type: refusal.ProblemType, Detail: refusal.Detail}
	}
	if cause == nil {
		return fmt.Sprintf("Check this machine's connection and clock, and start wigwag again. The cause: %v", err)
	}
	return a.adviceFor(cause.Type) + " The authority said: " + cause.Detail
}

func (a *authority) adviceFor(problemType string) string {
	name := a.config.Name
	switch strings.TrimPrefix(problemType, "urn:ietf:params:acme:error:") {
	// Authorities file the same fault under different ones of these, so the advice covers them all.
	case "dns", "connection", "tls", "unauthorized", "malformed", "incorrectResponse":
		return "See that " + name + " has an A or AAAA record with this machine's public address, and that port 443 is open to the internet " +
			"and leads straight to wigwag. Then start wigwag again. Behind a proxy, use --public-url in place of --domain."
	case "caa":
		return "Add this authority to the CAA records of " + name + ", and start wigwag again."
	case "rateLimited":
		return "Leave wigwag running until the limit has passed, and keep its state folder from one start to the next."
	case "rejectedIdentifier":
		return "Give --domain a name in the public DNS that is yours, or use --tailscale."
	}
	return "Put right what the authority names, and start wigwag again."
}
