package inspect

import (
	"fmt"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

// What to do after a refusal. Each fits both saving and sending.
const (
	otherWay    = "wigwag neither saves nor sends these; the user can handle it in Signal itself."
	repack      = "It needs packing again, as a plain zip or tar of ordinary files."
	packLess    = "It needs splitting into smaller files."
	keepSecrets = "wigwag sends nothing that may hold a secret; if it has to go, the user can send it in Signal itself."
)

// A place names a file in a refusal, such as `"a.txt" in "b.zip"`.
type place string

func placeOf(name string) place {
	if secretIn(name) {
		return "a file with a secret in its name"
	}
	return place(fmt.Sprintf("%.255q", name))
}

func (at place) entry(name string) place { return placeOf(name) + " in " + at }

func (at place) refuse(reason, next string) error {
	return fault.New(fault.Forbidden, "%s %s. %s", at, reason, next)
}

func (at place) mislabelled(what string) error {
	return at.refuse("is labelled as "+what+", but its content is something else",
		"It may be damaged, encrypted or wrongly named; a fresh copy may pass.")
}

func (at place) keyFile(ext string) error {
	return at.refuse("has the extension of a key file (."+ext+")", keepSecrets)
}

func (at place) damaged(how string) error {
	return at.refuse("is damaged or was tampered with: "+how, "A fresh copy may pass.")
}

// unreadable turns a decoder's error into a refusal. Refusals and nil pass through.
func (at place) unreadable(err error) error {
	if _, refused := fault.As(err); refused || err == nil {
		return err
	}
	return at.damaged("it cannot be read to its end")
}
