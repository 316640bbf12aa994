package label

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// LinkState says whether a label's keys work, as far as they themselves tell.
type LinkState string

const (
	Linked LinkState = "linked"
	// Unlinked means that the account was linked once, and its keys are gone or no longer accepted.
	Unlinked LinkState = "unlinked"
	// NotLinked means that signal-cli's folder lists no account.
	NotLinked LinkState = "not linked"
)

// Link is what signal-cli's files say about a label.
type Link struct {
	State LinkState
	// Address is what signal-cli and the mirror find the account by: its phone number, or its UUID if it has none.
	Address string
	UUID    string
	// ChangedAt is when signal-cli last wrote its list of accounts, as it does when it links.
	ChangedAt time.Time
}

// PhoneNumber is empty for an account that has none.
func (l Link) PhoneNumber() string {
	if l.Address == l.UUID {
		return ""
	}
	return l.Address
}

// Link reads the label's link. An existing daemon's keys are not ours to read, so it counts as linked.
func (l Label) Link() (Link, error) {
	if !l.Has(DaemonFiles) {
		return Link{State: Linked, Address: l.DedicatedNumber()}, nil
	}
	return readLink(l.ConfigDir())
}

// readLink reads the link in a signal-cli folder.
func readLink(configDir string) (Link, error) {
	accounts, changedAt, err := readAccounts(configDir)
	if errors.Is(err, fs.ErrNotExist) {
		return Link{State: NotLinked}, nil
	}
	if err != nil {
		return Link{}, err
	}
	if len(accounts) == 0 {
		return Link{State: NotLinked}, nil
	}
	if len(accounts) > 1 {
		return Link{}, fmt.Errorf("%s holds %d accounts; link each under a label of its own", configDir, len(accounts))
	}
	account := accounts[0]
	link := Link{State: Linked, Address: cmp.Or(account.Number, account.UUID), UUID: account.UUID, ChangedAt: changedAt}
	if isUnlinked(account.keysPath(configDir)) {
		link.State = Unlinked
	}
	return link, nil
}

// isUnlinked reports whether an account's file of keys is gone, or says that Signal no longer accepts them.
func isUnlinked(keysPath string) bool {
	var keys struct{ Registered *bool }
	_, err := readJSON(keysPath, &keys)
	if errors.Is(err, fs.ErrNotExist) {
		return true
	}
	// Any other error says nothing about the link, since signal-cli rewrites
	// this file in place and it may have been read half written.
	return keys.Registered != nil && !*keys.Registered
}

// listedAccount is an entry of signal-cli's accounts.json. Path names the account's file of keys.
type listedAccount struct{ Number, UUID, Path string }

func (a listedAccount) keysPath(configDir string) string {
	return filepath.Join(configDir, "data", filepath.Base(a.Path))
}

// readAccounts reads the list of accounts in a signal-cli folder.
func readAccounts(configDir string) (accounts []listedAccount, changedAt time.Time, err error) {
	var list struct{ Accounts []listedAccount }
	info, err := readJSON(filepath.Join(configDir, "data", "accounts.json"), &list)
	if err != nil {
		return nil, time.Time{}, err
	}
	return list.Accounts, info.ModTime(), nil
}

// readJSON decodes one of signal-cli's files.
func readJSON(path string, into any) (fs.FileInfo, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if err := json.NewDecoder(f).Decode(into); err != nil {
		return nil, fmt.Errorf("%s is damaged; restore it, or run `wigwag remove` and link again", path)
	}
	return f.Stat()
}
