// Package doctor looks over an installation, and gives each fault its next step.
//
// It repairs nothing and sends nothing. A report holds no secret and no phone number.
package doctor

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/wigwag-mcp/wigwag/internal/settings"
	"github.com/wigwag-mcp/wigwag/internal/signal/daemon"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// Level is how a check came out. Programs rely on these names.
type Level string

const (
	OK Level = "ok"
	// Note is worth knowing, but nothing is broken.
	Note    Level = "note"
	Problem Level = "problem"
)

// Finding is the outcome of one check.
type Finding struct {
	Check    string `json:"check"`
	Account  string `json:"account,omitempty"`
	Level    Level  `json:"level"`
	Detail   string `json:"detail"`
	NextStep string `json:"next_step,omitempty"`
}

// Report is all that was found. It is OK unless a finding is a [Problem].
type Report struct {
	OK       bool      `json:"ok"`
	Checks   []Finding `json:"checks"`
	Settings []Setting `json:"settings"`
}

// Subject is what to look over.
type Subject struct {
	Values *settings.Values
	Home   label.Home
	Hub    Hub
	// Account, if set, is the only label to check.
	Account string
	// Quick leaves out reading the databases through, which takes longer as they grow.
	Quick bool
	// Tools is what is wrong with the choice of tools and chats, if anything.
	Tools error
}

// exam collects findings.
type exam struct {
	findings []Finding
	account  string
	quick    bool
	// disks are the folders whose free space was reported.
	disks []string
}

func (e *exam) add(level Level, check, detail, nextStep string) {
	e.findings = append(e.findings, Finding{check, e.account, level, text.RedactPhones(detail), text.RedactPhones(nextStep)})
}

// Examine runs every check that applies. Signal's apply once there is an account.
func Examine(ctx context.Context, s Subject) Report {
	e := &exam{quick: s.Quick}
	e.checkSettings(s)
	if s.Account == "" {
		e.checkHub(ctx, s.Hub)
	}
	labels, err := s.labels()
	if err != nil {
		e.add(Problem, "link", err.Error(), "")
	} else if len(labels) == 0 {
		e.add(Note, "link", "No Signal account is linked. The hub needs none.", "For Signal, run `wigwag link`.")
	}
	if len(labels) == 0 {
		e.checkProgram(ctx, Note)
		e.checkDisk(s.Home.Dir)
	} else if slices.ContainsFunc(labels, func(l label.Label) bool { return l.Has(label.DaemonControl) }) {
		e.checkProgram(ctx, Problem)
	}
	for _, l := range labels {
		e.account = l.Name
		if existing, ok := l.ExistingDaemon(); ok {
			e.checkDaemon(ctx, existing)
			e.checkContainerSettings(s.Values, existing)
			e.checkOwner(s.Values)
		}
		e.checkAccount(ctx, l)
		e.checkDisk(l.Dir)
	}
	sound := !slices.ContainsFunc(e.findings, func(f Finding) bool { return f.Level == Problem })
	return Report{sound, e.findings, listSettings(s)}
}

func (s Subject) labels() ([]label.Label, error) {
	if s.Account == "" {
		return s.Home.List()
	}
	l, err := s.Home.Find(s.Account)
	if err != nil {
		return nil, err
	}
	return []label.Label{l}, nil
}

const (
	// fullDisk is where receiving pauses.
	fullDisk = 64 << 20
	lowDisk  = 1 << 30
)

func (e *exam) checkDisk(dir string) {
	for _, err := os.Stat(dir); err != nil && dir != filepath.Dir(dir); _, err = os.Stat(dir) {
		dir = filepath.Dir(dir)
	}
	if slices.Contains(e.disks, dir) {
		return
	}
	e.disks = append(e.disks, dir)
	free, err := daemon.FreeSpace(dir)
	if err != nil {
		e.add(Note, "disk", fmt.Sprintf("The free space in %s is unknown: %v.", dir, err), "")
		return
	}
	e.judgeDisk(dir, free)
}

func (e *exam) judgeDisk(dir string, free uint64) {
	detail := fmt.Sprintf("%s free in %s", humanize.IBytes(free), dir)
	nextStep := "Free some space. Below " + humanize.IBytes(fullDisk) + ", receiving from Signal pauses. With none, the hub refuses every write."
	switch {
	case free < fullDisk:
		e.add(Problem, "disk", detail, nextStep)
	case free < lowDisk:
		e.add(Note, "disk", detail, nextStep)
	default:
		e.add(OK, "disk", detail, "")
	}
}
