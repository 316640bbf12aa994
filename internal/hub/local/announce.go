// Package local lets a process find the hub that another serves on the same state folder.
//
// A serving process holds a lock and writes its address beside that. So an address
// counts only while its hub runs, whichever port that has, and however it ended.
package local

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/wigwag-mcp/wigwag/internal/durable"
	"github.com/wigwag-mcp/wigwag/internal/secret"
)

const lockSuffix, addressSuffix = ".lock", ".url"

// Hub names a hub by its state folder and its database, since one folder can serve several databases.
type Hub struct{ StateDir, Database string }

// folder holds a lock and an address for each process that serves the hub, since replicas may share a state folder.
func (h Hub) folder() string {
	return filepath.Join(h.StateDir, ".serving", secret.Digest(h.Database)[:16])
}

// Announce says that this process serves the hub at url, until stop is called.
func (h Hub) Announce(url string) (stop func(), err error) {
	if err := os.MkdirAll(h.folder(), 0o700); err != nil {
		return nil, err
	}
	h.liveAddresses() // This clears away what killed processes have left.

	// The lock comes first, so that nobody finds the address and takes it for a dead one.
	stem := filepath.Join(h.folder(), rand.Text())
	lock := flock.New(stem + lockSuffix)
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	if err := durable.WriteFile(stem+addressSuffix, []byte(url), 0o600); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return func() {
		_ = lock.Close()
		remove(stem)
	}, nil
}

// Find returns the hub's address, if a process serves it.
func (h Hub) Find() (url string, served bool) {
	addresses := h.liveAddresses()
	if len(addresses) == 0 {
		return "", false
	}
	return addresses[0], true
}

// liveAddresses also removes the files of processes that are gone.
func (h Hub) liveAddresses() (addresses []string) {
	entries, _ := os.ReadDir(h.folder()) // Without the folder, nothing serves the hub.
	for _, entry := range entries {
		stem, isAddress := strings.CutSuffix(filepath.Join(h.folder(), entry.Name()), addressSuffix)
		if !isAddress {
			continue
		}
		if !isHeld(stem + lockSuffix) {
			remove(stem)
			continue
		}
		if address, err := os.ReadFile(stem + addressSuffix); err == nil {
			addresses = append(addresses, string(address))
		}
	}
	return addresses
}

// isHeld tries a shared lock, so that two who look at once do not take each other for the hub.
func isHeld(path string) bool {
	lock := flock.New(path)
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

func remove(stem string) {
	_ = os.Remove(stem + addressSuffix)
	_ = os.Remove(stem + lockSuffix)
}
