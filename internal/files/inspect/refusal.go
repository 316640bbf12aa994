package inspect

import (
	"fmt"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

// What to do after a refusal. Each fits both saving and sending.
const (
	otherWay      = "wigwag neither saves nor sends these; the user can handle it by hand."
	repack        = "It needs packing again, as a plain zip or tar of ordinary files."
	adviceToSplit = "It needs splitting into smaller files."
	keepSecrets   = "wigwag sends nothing that may hold a secret; if it has to go, the user can send it by hand."
)

// Reasons that several formats share.
const (
	notOrdinary  = "is a link, device, pipe or other special entry"
	trailingData = "data follows its end"
)

// A subject is how a refusal names a file, such as `"a.txt" in "b.zip"`. Its methods word the refusals.
type subject string

// subjectOf quotes a file's name, unless that would repeat a secret.
func subjectOf(name string) subject {
	if holdsSecret(name) {
		return "a file with a secret in its name"
	}
	return subject(fmt.Sprintf("%.255q", name))
}

// entry names an entry of this archive.
func (at subject) entry(name string) subject { return subjectOf(name) + " in " + at }

// refuse makes a sentence of the subject and reason, and adds the next step.
func (at subject) refuse(reason, next string) error {
	return fault.New(fault.Forbidden, "%s %s. %s", at, reason, next)
}

func (at subject) mislabelled(what string) error {
	return at.refuse("is labelled as "+what+", but its content is something else",
		"It may be damaged, encrypted or wrongly named; a fresh copy may pass.")
}

func (at subject) keyFile(ext string) error {
	return at.refuse("has the extension of a key file (."+ext+")", keepSecrets)
}

func (at subject) damaged(how string) error {
	return at.refuse("is damaged or was tampered with: "+how, "A fresh copy may pass.")
}

// unreadable turns a decoder's error into a refusal. Refusals and nil pass through.
func (at subject) unreadable(err error) error {
	if err == nil {
		return nil
	}
	if _, isRefusal := fault.As(err); isRefusal {
		return err
	}
	return at.damaged("it cannot be read to its end")
}
