// Package install sets wigwag up in agent hosts, and takes it out again.
//
// A host's file lists the changes that it wants. One run brings the machine
// from the recorded changes to those, and uninstalling wants none. Every run is
// rehearsed in memory first, so what can be refused is refused with nothing changed.
package install

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/secret"
)

// Request says where to install, or to uninstall.
type Request struct {
	Host hosts.Host
	// Project, unless empty, is the folder to connect to a hub in place of the Signal tools.
	Project string
	// Print only rehearses.
	Print bool
}

// Setup is what to install.
type Setup struct {
	// Plugin is the plugin root.
	Plugin fs.FS
	// Serve is wigwag's arguments for the Signal tools. With them, Asks must reach nobody but the owner unasked.
	Serve []string
	// Owner is the owner's number, if the install's own settings give one. See [Rules.IsOwner].
	Owner string
	// Endpoint and Key are the hub's.
	Endpoint, Key string
	// Reads and Asks name the tools that run unasked, and Writes the others.
	Reads, Asks, Writes []string
	// Hooks, if nil, stay as they are.
	Hooks *bool
}

// Install adds what is missing of setup, and removes what an earlier one no longer needs.
func Install(ctx context.Context, req Request, setup Setup) (Report, error) {
	return perform(ctx, req, func(r *run) error {
		if setup.Hooks != nil {
			r.mine.Hooks = *setup.Hooks
		}
		if setup.Owner != "" {
			r.mine.OwnerDigest = secret.Digest(setup.Owner)
		}
		if err := r.claimKey(setup.Key); err != nil {
			return err
		}
		p, err := newPlan(ctx, req, setup, r.mine.Hooks)
		if err != nil {
			return err
		}
		if err := r.reach(p.changes); err != nil {
			return err
		}
		r.report.Notes = append(r.report.Notes, p.notes...)
		return nil
	})
}

// Uninstall removes what [Install] added.
func Uninstall(ctx context.Context, req Request) (Report, error) {
	return perform(ctx, req, func(r *run) error {
		if len(r.mine.Changes) == 0 {
			r.report.Notes = r.record.elsewhere(req.Host)
		}
		return r.reach(nil)
	})
}

func perform(ctx context.Context, req Request, work func(*run) error) (Report, error) {
	data, err := dataDir()
	if err != nil {
		return Report{}, err
	}
	rehearsal, err := newRun(ctx, req, data, false)
	if err == nil {
		err = work(rehearsal)
	}
	if err != nil {
		return Report{}, fmt.Errorf("%w. Nothing was changed", err)
	}
	if req.Print || len(rehearsal.mine.Changes)+len(rehearsal.report.Steps) == 0 && !rehearsal.recorded {
		return rehearsal.report, nil
	}

	if err := os.MkdirAll(data, 0o700); err != nil {
		return Report{}, unwritable(data, err)
	}
	lock := flock.New(filepath.Join(data, "installed.lock"))
	if held, err := lock.TryLock(); err != nil {
		return Report{}, unwritable(data, err)
	} else if !held {
		return Report{}, fmt.Errorf("another install or uninstall holds %s; repeat this when it has ended", lock.Path())
	}
	defer lock.Close()
	r, err := newRun(ctx, req, data, true)
	if err != nil {
		return Report{}, err
	}
	if err = work(r); err != nil {
		err = fmt.Errorf("%w. What was done so far stays: repeat this, or remove it all with %s", err, r.mine.uninstallAdvice())
	}
	r.tidy()
	if saveErr := r.save(); err == nil {
		err = saveErr
	}
	return r.report, err
}

// dataDir is apart from the state folder, whose setting may differ between install and uninstall.
func dataDir() (string, error) {
	if base := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(base) {
		return filepath.Join(base, "wigwag"), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("find the home folder: %w; set it", err)
	}
	return usualDataDir(home), nil
}

func usualDataDir(home string) string { return filepath.Join(home, ".local", "share", "wigwag") }
