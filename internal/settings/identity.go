package settings

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
)

// Identity holds the two phone numbers that decide whom an ask reaches. Each is empty if it is not set.
type Identity struct {
	// Owner is the value of [DefaultRecipient].
	Owner string
	// Sender is the number of an existing daemon's account.
	Sender string
}

// ReadIdentity reads the usual settings file of a home folder, and no flag,
// variable or other file. So it gives what the user set, and a project cannot.
func ReadIdentity(home string) (Identity, error) {
	lines, err := readFile(filepath.Join(home, strings.TrimPrefix(EnvFile.Default, "~")))
	if errors.Is(err, fs.ErrNotExist) {
		return Identity{}, nil
	}
	if err != nil {
		return Identity{}, err
	}
	usual := file{values: lines}
	ownerText, _ := usual.lookup(DefaultRecipient.Spec)
	senderText, _ := usual.lookup(Sender.Spec)
	owner, ownerErr := DefaultRecipient.parse(ownerText)
	sender, senderErr := Sender.parse(senderText)
	return Identity{Owner: owner, Sender: sender}, errors.Join(ownerErr, senderErr)
}
