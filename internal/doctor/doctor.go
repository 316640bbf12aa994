// Package doctor looks over an installation, and gives each fault its next step.
//
// It repairs nothing and sends no message. A report holds no secret and no phone number.
package doctor

import (
	"context"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/settings"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// Level is how a check came out. Programs rely on these names.
type Level string

const (
	OK Level = "ok"
	// Notice is for what is worth knowing, though nothing is broken.
	Notice Level = "note"
	// Problem makes `wigwag doctor` exit with 1.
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
	// Reach is nil if its settings could not be read.
	Reach *Reach
	// Account, if set, is the only label to check.
	Account string
	// Quick leaves out reading the databases through, which takes longer as they grow, and the checks of Reach.
	Quick bool
	// ToolsErr is why `wigwag mcp` would refuse the choice of tools and chats, or nil.
	ToolsErr error
}

// A checker runs the checks, and collects their findings.
type checker struct {
	findings []Finding
	// account is the label that is being checked. It is empty during the checks of the whole machine.
	account string
	quick   bool
	// checkedDirs are the folders whose free space was reported.
	checkedDirs []string
}

// add records a finding, without any phone numbers.
func (c *checker) add(level Level, check, detail, nextStep string) {
	c.addUnredacted(level, check, text.RedactPhones(detail), text.RedactPhones(nextStep))
}

// addUnredacted is for a command that the user will copy, whose digits must not be taken for a phone number.
func (c *checker) addUnredacted(level Level, check, detail, nextStep string) {
	c.findings = append(c.findings, Finding{Check: check, Account: c.account, Level: level, Detail: detail, NextStep: nextStep})
}

// asAdvice makes a sentence of a next step that completes "You can".
func asAdvice(step string) string { return strings.ToUpper(step[:1]) + step[1:] + "." }

// Examine runs every check that applies.
func Examine(ctx context.Context, s Subject) Report {
	c := &checker{quick: s.Quick}
	c.checkSettings(s)
	if s.Account == "" {
		c.checkHub(ctx, s.Hub)
		c.checkUp(ctx, s.Hub)
	}
	// A container's health check is a quick one, and must not sign in somewhere every few seconds.
	if s.Account == "" && !s.Quick && s.Reach != nil {
		c.findings = append(c.findings, ExamineReach(ctx, s.Hub, *s.Reach)...)
	}
	c.checkSignal(ctx, s)
	hasProblem := slices.ContainsFunc(c.findings, func(f Finding) bool { return f.Level == Problem })
	return Report{OK: !hasProblem, Checks: c.findings, Settings: listSettings(s)}
}

func (c *checker) checkSignal(ctx context.Context, s Subject) {
	labels, err := s.labels()
	if err != nil {
		c.add(Problem, "link", err.Error(), "")
	} else if len(labels) == 0 {
		c.add(Notice, "link", "No Signal account is linked. The hub needs none.", "For Signal, run `wigwag link`.")
	}
	if len(labels) == 0 {
		// Say what linking would need. Nothing is broken without it.
		c.checkProgram(ctx, Notice, nil)
		c.checkDisk(s.Home.Dir)
		return
	}

	if slices.ContainsFunc(labels, func(l label.Label) bool { return l.Has(label.DaemonControl) }) {
		c.checkProgram(ctx, Problem, labels)
	}
	for _, l := range labels {
		c.account = l.Name
		if existing, ok := l.ExistingDaemon(); ok {
			c.checkDaemon(ctx, l, existing)
			c.checkContainerSettings(s.Values, existing)
			c.checkOwner(s.Values)
		}
		c.checkAccount(ctx, l)
		c.checkDisk(l.Dir)
	}
}

// labels lists the accounts to check.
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
