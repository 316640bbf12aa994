package install

import "strings"

// A verb names what a step does. past is for a real run, and plain follows "Would" in a rehearsal.
type verb struct{ past, plain string }

var (
	wrote   = verb{"Wrote", "write"}
	changed = verb{"Changed", "change"}
	removed = verb{"Removed", "remove"}
	ran     = verb{"Ran", "run"}
)

// Report is what a run did or would do, and what is left to the user.
type Report struct {
	Steps []*Step
	Notes []string

	rehearsed bool
}

// Step is all that happened to one file or folder, or one command.
type Step struct {
	// Subject is the path or the command line.
	Subject string
	// Backup is the path of a copy of the file as it was, if one was made.
	Backup string

	verb    verb
	details []string
}

// step adds detail to the step for subject. It adds that step if there is none, so the first verb stays.
func (r *Report) step(v verb, subject, detail string) *Step {
	for _, s := range r.Steps {
		if s.Subject == subject {
			s.details = append(s.details, detail)
			return s
		}
	}
	r.Steps = append(r.Steps, &Step{Subject: subject, verb: v, details: []string{detail}})
	return r.Steps[len(r.Steps)-1]
}

// String lists the steps. It shows what wigwag adds to a file and never the rest, which may hold secrets.
func (r Report) String() string {
	var text strings.Builder
	for _, s := range r.Steps {
		if !r.rehearsed {
			text.WriteString(s.verb.past + " " + s.Subject + "\n")
			if s.Backup != "" {
				text.WriteString("  backup: " + s.Backup + "\n")
			}
			continue
		}
		text.WriteString("Would " + s.verb.plain + " " + s.Subject + "\n")
		for _, detail := range s.details {
			for line := range strings.Lines(detail) {
				text.WriteString(strings.TrimRight("  "+line, " \n") + "\n")
			}
		}
	}
	return text.String()
}
