// Package certificate gets and renews the certificate of the hub's own name, by ACME.
//
// Left to itself, autocert orders a certificate whenever a handshake finds none, so any visitor
// could spend the authority's rate limits. Here only [Keeper.Run] orders, within a budget that
// outlasts the process. The name is proven on the HTTPS port itself, by tls-alpn-01.
package certificate

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/crypto/acme"
	"golang.org/x/crypto/acme/autocert"

	"github.com/wigwag-mcp/wigwag/internal/loop"
)

const (
	// handshakePatience is how long a visitor who comes during the first order waits for it.
	handshakePatience = 8 * time.Second
	// checkExpiryEvery is how often a renewal that keeps failing is told of.
	checkExpiryEvery = 6 * time.Hour
)

var (
	// afterFailedOrder ends at a few orders a day, since Let's Encrypt pauses an account that fails for long.
	afterFailedOrder = loop.Backoff{First: orderInterval, Longest: 6 * time.Hour}
	// afterNoOrder is for failures that cost nothing at the authority, as while the network is still down.
	afterNoOrder = loop.Backoff{First: 10 * time.Second, Longest: 10 * time.Minute}
)

// Config names a certificate and where it comes from.
type Config struct {
	// Name is in lower-case ASCII.
	Name string
	// Directory is the URL of the authority's ACME directory.
	Directory string
	// RootFile, if set, has the certificates to trust for Directory in place of the system's.
	RootFile string
	// StateDir is the state folder.
	StateDir string
}

// A Keeper holds one name's certificate. It is safe for concurrent use.
type Keeper struct {
	config    Config
	log       *slog.Logger
	folder    folder
	authority *authority

	// manager is that of the latest attempt, since autocert remembers a failure for a while.
	manager atomic.Pointer[autocert.Manager]
	// obtained says that manager has the certificate, so that asking it starts no order.
	obtained atomic.Bool
	// tried is closed when the first attempt has ended.
	tried chan struct{}
}

// NewKeeper makes the folder for the keys, and calls nobody.
func NewKeeper(config Config, log *slog.Logger) (*Keeper, error) {
	authority, err := newAuthority(config)
	if err != nil {
		return nil, err
	}
	k := &Keeper{config: config, log: log, folder: folderOf(config), authority: authority, tried: make(chan struct{})}
	if err := k.folder.make(); err != nil {
		return nil, err
	}
	k.manager.Store(k.newManager())
	return k, nil
}

func (k *Keeper) newManager() *autocert.Manager {
	return &autocert.Manager{
		Prompt:     autocert.AcceptTOS,
		HostPolicy: autocert.HostWhitelist(k.config.Name),
		Cache:      k.folder,
		Client:     k.authority.newClient(),
	}
}

// TLSConfig answers handshakes for the name alone, those of the authority's checks included.
func (k *Keeper) TLSConfig() *tls.Config {
	return &tls.Config{GetCertificate: k.certificateFor, NextProtos: []string{"http/1.1", acme.ALPNProto}}
}

func (k *Keeper) certificateFor(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
	if !strings.EqualFold(hello.ServerName, k.config.Name) {
		return nil, errors.New("the handshake is for another name")
	}
	if slices.Equal(hello.SupportedProtos, []string{acme.ALPNProto}) {
		return k.manager.Load().GetCertificate(hello)
	}
	select {
	case <-k.tried:
	case <-time.After(handshakePatience):
	}
	if !k.obtained.Load() {
		return nil, errors.New("there is no certificate yet")
	}
	return k.current()
}

// current returns the ECDSA certificate. It passes autocert a made-up ClientHello,
// since an old client's own could make it order a second, RSA certificate.
func (k *Keeper) current() (*tls.Certificate, error) {
	hello := &tls.ClientHelloInfo{ServerName: k.config.Name, CipherSuites: []uint16{tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256}}
	return k.manager.Load().GetCertificate(hello)
}

// Run loads or orders the certificate, and then watches that autocert renews it, until ctx ends.
// It logs each failure with what to do, and tries again.
func (k *Keeper) Run(ctx context.Context) {
	if !k.obtain(ctx) {
		return
	}
	for loop.Sleep(ctx, checkExpiryEvery) {
		k.warnIfNotRenewed()
	}
}

// obtain reports whether it got the certificate before ctx ended.
func (k *Keeper) obtain(ctx context.Context) bool {
	markTried := sync.OnceFunc(func() { close(k.tried) })
	defer markTried()
	var failedOrders, otherFailures int
	for {
		err := k.attempt(ctx)
		if err == nil {
			return true
		}
		if ctx.Err() != nil {
			return false
		}
		markTried()

		var wait time.Duration
		if spent, ok := errors.AsType[budgetSpent](err); ok {
			wait = spent.wait
		} else if errors.Is(err, errOrderFailed) {
			wait = afterFailedOrder.Wait(failedOrders)
			failedOrders++
		} else {
			wait = afterNoOrder.Wait(otherFailures)
			otherFailures++
		}
		k.log.Error("HTTPS does not work yet: "+err.Error(), "name", k.config.Name, "next_try_in", wait.Round(time.Second))
		if !loop.Sleep(ctx, wait) {
			return false
		}
	}
}

var errOrderFailed = errors.New("no certificate was issued")

func (k *Keeper) attempt(ctx context.Context) error {
	k.manager.Store(k.newManager())
	if !k.folder.hasValid(k.config.Name) {
		if err := k.prepareOrder(ctx); err != nil {
			return err
		}
	}
	certificate, err := k.currentUnlessEnded(ctx)
	if err != nil {
		return fmt.Errorf("%w. %s", errOrderFailed, k.authority.explain(err))
	}
	k.obtained.Store(true)
	k.log.Info("HTTPS is ready", "name", k.config.Name, "certificate_expires", certificate.Leaf.NotAfter.Format(time.DateOnly))
	return nil
}

// prepareOrder spends from the budget before the order, so that a crash during one counts too.
func (k *Keeper) prepareOrder(ctx context.Context) error {
	terms, err := k.authority.terms(ctx)
	if err != nil {
		return err
	}
	if err := k.folder.spendOrder(k.config.Name, time.Now()); err != nil {
		return err
	}
	k.log.Info("asking for a certificate, which accepts the authority's terms", "name", k.config.Name, "terms", terms)
	return nil
}

// currentUnlessEnded keeps an order, which autocert cannot cancel, from holding up a stop.
func (k *Keeper) currentUnlessEnded(ctx context.Context) (*tls.Certificate, error) {
	var certificate *tls.Certificate
	done := make(chan error, 1)
	go func() {
		var err error
		certificate, err = k.current()
		done <- err
	}()
	select {
	case err := <-done:
		return certificate, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// warnIfNotRenewed logs an overdue renewal, since autocert retries one about hourly and reports no failure.
func (k *Keeper) warnIfNotRenewed() {
	certificate, err := k.current()
	if err != nil {
		return // A manager that has had a certificate always has one.
	}
	if validity := validityOf(certificate.Leaf); validity.RenewalIsOverdue(time.Now()) {
		advice := k.authority.explain(errors.New("the authority did not answer"))
		k.log.Error("the certificate could not be renewed. "+advice, "name", k.config.Name, "certificate_expires", validity.NotAfter.Format(time.DateOnly))
	}
}
