package install

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/hosts/config"
	"github.com/wigwag-mcp/wigwag/internal/secret"
)

const recordFormat = 1

// record is installed.json: all that uninstalling may remove.
type record struct {
	Format   int          `json:"format"`
	Installs []*installed `json:"installs"`
	// Made are the folders, files, tables and lists made to hold changes, outermost first. They go once empty.
	Made []place `json:"made,omitempty"`
}

type installed struct {
	scope
	Hooks     bool   `json:"hooks,omitempty"`
	KeyDigest string `json:"key_digest,omitempty"`
	// OwnerDigest stands for [Setup.Owner].
	OwnerDigest string   `json:"owner_digest,omitempty"`
	Changes     []change `json:"changes"`
	// Begun is saved before a change is made, so that a crash leaves nothing that wigwag does not know as its own.
	Begun *change `json:"begun,omitempty"`
}

func (r *run) load() error {
	content, err := r.read(r.recordFile())
	r.record = record{Format: recordFormat}
	if content == nil {
		return err
	}
	err = json.Unmarshal(content, &r.record)
	if r.record.Format > recordFormat {
		return fmt.Errorf("%s is from a newer wigwag; use that one", r.recordFile())
	}
	if err != nil || slices.Contains(r.record.Installs, nil) {
		return fmt.Errorf("%s is damaged; delete it, and take wigwag out of the hosts' settings by hand", r.recordFile())
	}
	return nil
}

func (r *run) save() error {
	r.record.Installs = slices.DeleteFunc(r.record.Installs, func(i *installed) bool { return len(i.Changes) == 0 && i.Begun == nil })
	return replace(r.recordFile(), []byte(config.Text(r.record)+"\n"), 0o600)
}

// attempt makes c by work, and records it.
func (r *run) attempt(c change, work func(change) error) error {
	if r.mine.Begun = &c; r.real {
		if err := r.save(); err != nil {
			return err
		}
	}
	err := work(c)
	if _, again := r.record.find(c); err == nil {
		r.record.keep(r.mine, c)
	} else if again || c.File != "" || r.ctx.Err() != nil {
		return err // the next run looks at how far it came
	}
	r.mine.Begun = nil
	return err
}

// resume records the change that the last run began, if that may have been made.
func (r *run) resume() error {
	if r.mine.Begun == nil {
		return nil
	}
	c := *r.mine.Begun
	now, err := r.current(c)
	if err != nil {
		return err
	}
	if c.Do != nil && (now != "" || c.File == "") {
		c.Digest = "unfinished" // so the command runs again
		r.record.keep(r.mine, c)
	} else if now == c.Digest {
		r.record.keep(r.mine, c)
	}
	if r.mine.Begun = nil; r.real && c.File != "" {
		_ = os.Remove(scratchFor(resolveLinks(c.File))) // there is rarely one
	}
	return nil
}

// find returns c as any install recorded it. Projects share their host's skills and rules.
func (rec *record) find(c change) (change, bool) {
	for _, install := range rec.Installs {
		if i := slices.IndexFunc(install.Changes, c.same); i >= 0 {
			return install.Changes[i], true
		}
	}
	return change{}, false
}

// sharer is another install that has c, or nil.
func (rec *record) sharer(mine *installed, c change) *installed {
	for _, install := range rec.Installs {
		if install != mine && slices.ContainsFunc(install.Changes, c.same) {
			return install
		}
	}
	return nil
}

// keep records c for mine, and brings it up to date for all that share it.
func (rec *record) keep(mine *installed, c change) {
	for _, install := range rec.Installs {
		if i := slices.IndexFunc(install.Changes, c.same); i >= 0 {
			install.Changes[i] = c
		} else if install == mine {
			mine.Changes = append(mine.Changes, c)
		}
	}
}

// elsewhere says what is installed for host, for someone who looked in the wrong place.
func (rec *record) elsewhere(host hosts.Host) (notes []string) {
	for _, install := range rec.Installs {
		switch {
		case install.Host != host.Name || len(install.Changes) == 0:
		case install.Hub:
			notes = append(notes, "To leave the hub, run "+install.uninstallAdvice()+".")
		default:
			notes = append(notes, "To remove the Signal tools, run "+install.uninstallAdvice()+".")
		}
	}
	return notes
}

// claimKey refuses a key that another project or host has: the two would clear each other's messages.
func (r *run) claimKey(key string) error {
	if !secret.In(key) {
		return nil
	}
	r.mine.KeyDigest = secret.Digest(key)
	for _, install := range r.record.Installs {
		if install != r.mine && install.KeyDigest == r.mine.KeyDigest {
			return fmt.Errorf("another project or host has that key; make a new agent with `wigwag agent add NAME`, or first run %s", install.uninstallAdvice())
		}
	}
	return nil
}

// tidy removes what was made to hold changes and is empty again. What cannot go is tried at the next run.
func (r *run) tidy() {
	for i, made := range slices.Backward(r.record.Made) {
		if r.removeIfEmpty(made) {
			r.record.Made = slices.Concat(r.record.Made[:i], r.record.Made[i+1:])
		}
	}
}

func (r *run) removeIfEmpty(p place) (gone bool) {
	info, err := os.Stat(p.File)
	if err != nil {
		return os.IsNotExist(err)
	} else if _, err := os.Readlink(p.File); err == nil && len(p.Path) == 0 {
		return true // the user has put a link in its place
	} else if info.IsDir() {
		return os.Remove(p.File) == nil
	}
	f, err := r.parse(p.File)
	switch {
	case err != nil:
		return false
	case len(p.Path) == 0:
		return slices.Contains([]string{"", "{}"}, strings.TrimSpace(string(f.Bytes()))) && os.Remove(p.File) == nil
	case f.Known(p.Path) < len(p.Path):
		return true
	}
	return f.DeleteIfBare(p.Path) && replace(p.File, f.Bytes(), info.Mode().Perm()) == nil
}
