// Package install sets wigwag up in agent hosts, and takes it out again.
//
// It works in three parts. A host's file, such as codex.go, lists the changes
// that the host needs in a [plan]. The [record], installed.json, lists the changes
// that were made before. A [run] brings the machine from the recorded changes to
// the planned ones; to uninstall is to run an empty plan.
//
// Every run is first rehearsed in memory, so whatever can be refused is refused
// with nothing changed. What the user wrote themselves is never overwritten.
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
	// Project is the folder to connect to a hub. If it is empty, the request is about the Signal tools.
	Project string
	// Print asks for a report of what would be done, with nothing changed.
	Print bool
}

// Setup is what to install.
type Setup struct {
	// Plugin holds the plugin's files: manifests, skills and shims.
	Plugin fs.FS
	// Serve is the arguments that make wigwag serve the Signal tools.
	// With them, the tools in Asks must reach nobody but the owner.
	Serve []string
	// Owner is the owner's number, if the install's own settings give one. See [Rules.IsOwner].
	Owner string
	// Endpoint and Key are the hub's MCP address and the agent's key.
	Endpoint, Key string
	// Reads and Asks name the tools that run without the host's prompt. Writes names the others.
	Reads, Asks, Writes []string
	// Hooks turns the hooks on or off. If it is nil, they stay as they are.
	Hooks *bool
}

// Install adds what is missing of setup, and removes what an earlier install added that is no longer needed.
// Beside an error, the report lists what was done before it.
func Install(ctx context.Context, req Request, setup Setup) (Report, error) {
	return perform(ctx, req, func(r *run) error {
		if setup.Hooks != nil {
			r.entry.Hooks = *setup.Hooks
		}
		if setup.Owner != "" {
			r.entry.OwnerDigest = secret.Digest(setup.Owner)
		}
		if err := r.claimKey(setup.Key); err != nil {
			return err
		}
		p, err := newPlan(ctx, req, setup, r.entry.Hooks)
		if err != nil {
			return err
		}
		if err := r.reconcile(p.changes); err != nil {
			return err
		}
		r.report.Notes = append(r.report.Notes, p.notes...)
		return nil
	})
}

// Uninstall removes what [Install] added.
func Uninstall(ctx context.Context, req Request) (Report, error) {
	return perform(ctx, req, func(r *run) error {
		if len(r.entry.Changes) == 0 {
			// The user may be in the wrong folder, or have left out --hub.
			r.report.Notes = r.record.uninstallHints(req.Host)
		}
		return r.reconcile(nil)
	})
}

// perform rehearses work and, if that succeeds, does it for real.
func perform(ctx context.Context, req Request, work func(*run) error) (Report, error) {
	dataDir, err := findDataDir()
	if err != nil {
		return Report{}, err
	}
	rehearsal, err := rehearse(ctx, req, dataDir, work)
	if err != nil {
		return Report{}, fmt.Errorf("%w. Nothing was changed", err)
	}
	if req.Print || rehearsal.isEmpty() {
		return rehearsal.report, nil
	}

	lock, err := lockDataDir(dataDir)
	if err != nil {
		return Report{}, err
	}
	defer lock.Close()
	r := &run{ctx: ctx, dataDir: dataDir}
	if err := r.openRecord(req); err != nil {
		return Report{}, err
	}
	workErr := work(r)
	// The record is saved after a failure too, so that the changes made so far can be undone.
	r.removeEmptyContainers()
	saveErr := r.saveRecord()
	if workErr != nil {
		return r.report, fmt.Errorf("%w. What was done so far stays: repeat this, or remove it all with %s", workErr, r.entry.uninstallAdvice())
	}
	return r.report, saveErr
}

// rehearse does work on a run that writes only to memory.
func rehearse(ctx context.Context, req Request, dataDir string, work func(*run) error) (*run, error) {
	r := &run{ctx: ctx, dataDir: dataDir, rehearsal: true, rehearsedFiles: map[string][]byte{}, report: Report{rehearsed: true}}
	if err := r.openRecord(req); err != nil {
		return nil, err
	}
	return r, work(r)
}

// lockDataDir keeps two installs from editing the record, or a host's files, at once.
func lockDataDir(dataDir string) (*flock.Flock, error) {
	if err := os.MkdirAll(dataDir, 0o700); err != nil {
		return nil, unwritable(dataDir, err)
	}
	lock := flock.New(filepath.Join(dataDir, "installed.lock"))
	locked, err := lock.TryLock()
	if err != nil {
		return nil, unwritable(dataDir, err)
	}
	if !locked {
		return nil, fmt.Errorf("another install or uninstall holds %s; repeat this when it has ended", lock.Path())
	}
	return lock, nil
}

// findDataDir returns the folder for the record, the plugins and the backups. It is
// not the state folder, whose setting may differ between install and uninstall.
func findDataDir() (string, error) {
	if base := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(base) {
		return filepath.Join(base, "wigwag"), nil
	}
	home, err := findHome()
	if err != nil {
		return "", err
	}
	return usualDataDir(home), nil
}

func usualDataDir(home string) string { return filepath.Join(home, ".local", "share", "wigwag") }

func findHome() (string, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("find the home folder: %w; set it", err)
	}
	return home, nil
}
