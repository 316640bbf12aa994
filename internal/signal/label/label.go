// Package label finds the Signal accounts on this machine, and says where each keeps its files.
//
// A label is the short name, such as "default", that the user gives an account
// here. Its folder is laid out as signal-tools lays it out, so that an account
// that was linked there is used where it is.
package label

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

const (
	// Default is the label that `wigwag link` makes unless told otherwise.
	Default = "default"
	// DaemonName is the label of the account on an existing daemon.
	DaemonName = "daemon"
	// grantsName is a folder that signal-tools keeps beside its labels.
	grantsName = "grants"
)

var wellFormed = text.LazyRegexp(`^[a-z0-9]([a-z0-9_]{0,22}[a-z0-9])?$`)

// Daemon is a signal-cli daemon that somebody else runs.
type Daemon struct {
	// Number is the account on it.
	Number, RPCURL, TCPAddress string
}

// Label is one Signal account: its name here, and the folder that holds its files.
type Label struct {
	Name, Dir string
	// Daemon is set for [DaemonName] alone, whose Dir may not exist yet.
	Daemon *Daemon
}

// Home is where labels are kept.
type Home struct {
	Dir string
	// SignalToolsDir, if set, is where signal-tools keeps its labels. A label that exists only there is used there.
	SignalToolsDir string
	// Daemon, if set, adds the label [DaemonName] and makes it the default.
	Daemon *Daemon
}

// HasExistingDaemon reports whether the settings name an existing daemon.
func (h Home) HasExistingDaemon() bool { return h.Daemon != nil }

// List returns every label, by name.
func (h Home) List() ([]Label, error) {
	var labels []Label
	if h.HasExistingDaemon() {
		labels = append(labels, Label{Name: DaemonName, Dir: filepath.Join(h.Dir, DaemonName), Daemon: h.Daemon})
	}
	// Our own folder comes first, so that its label wins where both have one of a name.
	for _, dir := range []string{h.Dir, h.SignalToolsDir} {
		entries, err := os.ReadDir(dir)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("list Signal accounts: %w", err)
		}
		for _, entry := range entries {
			name := entry.Name()
			if entry.IsDir() && isLinkable(name) && index(labels, name) < 0 {
				labels = append(labels, Label{Name: name, Dir: filepath.Join(dir, name)})
			}
		}
	}
	slices.SortFunc(labels, func(a, b Label) int { return strings.Compare(a.Name, b.Name) })
	return labels, nil
}

// Find returns the label with this name or, given no name, the existing daemon's or the only one.
func (h Home) Find(name string) (Label, error) {
	if name == "" && h.HasExistingDaemon() {
		name = DaemonName
	}
	if name != "" && name != DaemonName && !isLinkable(name) {
		return Label{}, errMalformed
	}
	labels, err := h.List()
	if err != nil {
		return Label{}, err
	}
	names := make([]string, len(labels))
	for i, l := range labels {
		names[i] = l.Name
	}
	if i := index(labels, name); i >= 0 {
		return labels[i], nil
	}
	switch {
	case name == DaemonName:
		return Label{}, fault.New(fault.NotFound, "No existing daemon is set up. Set SIGNAL_SENDER to its account's number.")
	case len(labels) == 0:
		return Label{}, fault.New(fault.NotFound, "No Signal account is linked. %s can link one with `wigwag link`.", fault.TheUser)
	case name != "":
		return Label{}, fault.New(fault.NotFound, "There is no account %s. Choose from: %s.", name, strings.Join(names, ", "))
	case len(labels) > 1:
		return Label{}, fault.Invalid("There are several accounts. Say which with account: %s.", strings.Join(names, ", "))
	}
	return labels[0], nil
}

// ForLinking returns the label with this name, or where a new one goes. It creates nothing.
func (h Home) ForLinking(name string) (Label, error) {
	if !isLinkable(name) {
		return Label{}, errMalformed
	}
	l, err := h.Find(name)
	if fault.Is(err, fault.NotFound) {
		return Label{Name: name, Dir: filepath.Join(h.Dir, name)}, nil
	}
	return l, err
}

var errMalformed = fault.Invalid("That cannot be an account's label. Use 1 to 24 of a-z, 0-9 and inner underscores; %s and %s are reserved.",
	DaemonName, grantsName)

// isLinkable reports whether a linked account may have this name.
func isLinkable(name string) bool {
	return wellFormed().MatchString(name) && name != DaemonName && name != grantsName
}

func index(labels []Label, name string) int {
	return slices.IndexFunc(labels, func(l Label) bool { return l.Name == name })
}
