package install

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/hosts/config"
	"github.com/wigwag-mcp/wigwag/internal/secret"
)

const recordFormat = 1

// A record is the content of installed.json: all that installs have
// put on this machine, and so all that an uninstall may remove.
type record struct {
	Format  int            `json:"format"`
	Entries []*recordEntry `json:"installs"`
	// Containers are the folders, files, tables and lists that were made only
	// to hold changes, outermost first. Each is removed once it is empty again.
	Containers []place `json:"made,omitempty"`
}

// A recordEntry is one install.
type recordEntry struct {
	scope
	Hooks bool `json:"hooks,omitempty"`
	// KeyDigest and OwnerDigest stand for [Setup.Key] and [Setup.Owner].
	KeyDigest   string `json:"key_digest,omitempty"`
	OwnerDigest string `json:"owner_digest,omitempty"`
	// Changes are in the order in which they were made.
	Changes []change `json:"changes"`
	// Begun is the change that is being made. See [run.journal].
	Begun *change `json:"begun,omitempty"`
}

func recordFile(dataDir string) string { return filepath.Join(dataDir, "installed.json") }

// readRecord returns an empty record if there is no file.
func readRecord(dataDir string) (record, error) {
	file := recordFile(dataDir)
	content, err := readFile(file)
	if err != nil {
		return record{}, err
	}
	rec := record{Format: recordFormat}
	if content == nil {
		return rec, nil
	}

	decodeErr := json.Unmarshal(content, &rec)
	// A newer format may not decode, so this check comes first.
	if rec.Format > recordFormat {
		return record{}, fmt.Errorf("%s is from a newer wigwag; use that one", file)
	}
	damaged := fmt.Errorf("%s is damaged; delete it, and take wigwag out of the hosts' settings by hand", file)
	if decodeErr != nil {
		return record{}, damaged
	}
	if slices.Contains(rec.Entries, nil) {
		return record{}, damaged
	}
	return rec, nil
}

// openRecord reads the record, and finds or adds the entry for req.
func (r *run) openRecord(req Request) error {
	var err error
	r.record, err = readRecord(r.dataDir)
	if err != nil {
		return err
	}
	scope := req.scope()
	for _, entry := range r.record.Entries {
		if entry.scope == scope {
			r.entry, r.wasRecorded = entry, true
			return r.recoverBegunChange()
		}
	}
	r.entry = &recordEntry{scope: scope}
	r.record.Entries = append(r.record.Entries, r.entry)
	return nil
}

// saveRecord writes the record, without the entries that have nothing left on the machine.
func (r *run) saveRecord() error {
	r.record.Entries = slices.DeleteFunc(r.record.Entries, func(entry *recordEntry) bool {
		return len(entry.Changes) == 0 && entry.Begun == nil
	})
	return replaceFile(recordFile(r.dataDir), []byte(config.Text(r.record)+"\n"), 0o600)
}

// find returns c as any install recorded it. Projects share their host's skills and rules.
func (rec *record) find(c change) (recorded change, found bool) {
	for _, entry := range rec.Entries {
		if i := slices.IndexFunc(entry.Changes, c.sameTarget); i >= 0 {
			return entry.Changes[i], true
		}
	}
	return change{}, false
}

// otherEntryWith returns an entry other than own that has c, or nil.
func (rec *record) otherEntryWith(c change, own *recordEntry) *recordEntry {
	for _, entry := range rec.Entries {
		if entry != own && slices.ContainsFunc(entry.Changes, c.sameTarget) {
			return entry
		}
	}
	return nil
}

// put records c in own, and brings it up to date in every entry that shares it.
func (rec *record) put(own *recordEntry, c change) {
	for _, entry := range rec.Entries {
		if i := slices.IndexFunc(entry.Changes, c.sameTarget); i >= 0 {
			entry.Changes[i] = c
		} else if entry == own {
			own.Changes = append(own.Changes, c)
		}
	}
}

// uninstallHints says how to remove each install that host has.
func (rec *record) uninstallHints(host hosts.Host) []string {
	var hints []string
	for _, entry := range rec.Entries {
		if entry.Host != host.Name || len(entry.Changes) == 0 {
			continue
		}
		if entry.Hub {
			hints = append(hints, "To leave the hub, run "+entry.uninstallAdvice()+".")
		} else {
			hints = append(hints, "To remove the Signal tools, run "+entry.uninstallAdvice()+".")
		}
	}
	return hints
}

// claimKey records which hub key this install uses. It refuses a key that
// another project or host has, since the two would clear each other's messages.
func (r *run) claimKey(key string) error {
	if !secret.In(key) {
		return nil // There is none, or it is the placeholder of --print.
	}
	r.entry.KeyDigest = secret.Digest(key)
	for _, other := range r.record.Entries {
		if other != r.entry && other.KeyDigest == r.entry.KeyDigest {
			return fmt.Errorf("another project or host has that key; make a new agent with `wigwag agent add NAME`, or first run %s", other.uninstallAdvice())
		}
	}
	return nil
}
