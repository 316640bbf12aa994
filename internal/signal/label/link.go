package label

import (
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
	Linked    LinkState = "linked"
	Unlinked  LinkState = "unlinked"
	NotLinked LinkState = "not linked"
)

// Link is what signal-cli's files say about a label.
type Link struct {
	State        LinkState
	Number, UUID string
	// ChangedAt is when the account was last linked or relisted.
	ChangedAt time.Time
}

// Link reads the label's link. An existing daemon's keys are not ours to read, so it counts as linked.
func (l Label) Link() (Link, error) {
	if !l.Has(DaemonFiles) {
		return Link{State: Linked, Number: l.DedicatedNumber()}, nil
	}
	return readLink(l.ConfigDir())
}

// readLink reads the link in a signal-cli folder.
func readLink(configDir string) (Link, error) {
	data := filepath.Join(configDir, "data")
	var list struct {
		Accounts []struct{ Number, UUID, Path string }
	}
	info, err := readJSON(filepath.Join(data, "accounts.json"), &list)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(list.Accounts) == 0 {
		return Link{State: NotLinked}, nil
	} else if err != nil {
		return Link{}, err
	}
	if len(list.Accounts) > 1 {
		return Link{}, fmt.Errorf("%s holds %d accounts; link each under a label of its own", configDir, len(list.Accounts))
	}
	account := list.Accounts[0]
	link := Link{State: Linked, Number: account.Number, UUID: account.UUID, ChangedAt: info.ModTime()}

	// signal-cli rewrites this file in place, so a torn read says nothing about the link.
	var keys struct{ Registered *bool }
	_, err = readJSON(filepath.Join(data, filepath.Base(account.Path)), &keys)
	if errors.Is(err, fs.ErrNotExist) || keys.Registered != nil && !*keys.Registered {
		link.State = Unlinked
	}
	return link, nil
}

func readJSON(path string, into any) (fs.FileInfo, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if json.NewDecoder(f).Decode(into) != nil {
		return nil, fmt.Errorf("%s is damaged; restore it, or run `wigwag remove` and link again", path)
	}
	return f.Stat()
}
