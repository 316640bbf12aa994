package install

import (
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/hosts/config"
)

// reconcile makes wanted all that this install has on the machine. It removes the
// recorded changes that are no longer wanted, newest first, and then applies the others.
func (r *run) reconcile(wanted []change) error {
	for i, recorded := range slices.Backward(r.entry.Changes) {
		stillWanted := slices.ContainsFunc(wanted, func(c change) bool { return c.sameTarget(recorded) && !c.isReservation() })
		if stillWanted {
			continue
		}
		// What another install also needs stays on the machine, and only leaves this one's entry.
		if r.record.otherEntryWith(recorded, r.entry) == nil {
			if err := r.undo(recorded); err != nil {
				return err
			}
		}
		r.entry.Changes = without(r.entry.Changes, i)
	}
	for _, c := range wanted {
		if err := r.apply(c); err != nil {
			return err
		}
	}
	return nil
}

// without returns a copy of list that lacks one element, so that a loop over list is not disturbed.
func without[T any](list []T, index int) []T { return slices.Concat(list[:index], list[index+1:]) }

// digestOnDisk is the digest of what stands in c's place. It is empty if nothing does, or if c has no place.
func (r *run) digestOnDisk(c change) (string, error) {
	if !c.hasPlace() {
		return "", nil
	}
	if c.isWholeFile() {
		content, err := r.read(c.File)
		if err != nil {
			return "", err
		}
		if content == nil {
			return "", nil
		}
		return digest(content), nil
	}
	file, err := r.parse(c.File)
	if err != nil {
		return "", err
	}
	value := c.valueIn(file)
	if value == nil {
		return "", nil
	}
	return digest(value), nil
}

// apply makes one planned change, unless it is made already. It compares three digests:
// of what is wanted, of what is there now, and of what the record says that wigwag wrote.
func (r *run) apply(wanted change) error {
	present, err := r.digestOnDisk(wanted)
	if err != nil {
		return err
	}
	if other := r.record.otherEntryWith(wanted, r.entry); other != nil && wanted.holdsKey {
		return fmt.Errorf("%s holds another agent's key; to replace that agent, first run %s", wanted.place, other.uninstallAdvice())
	}
	recorded, isRecorded := r.record.find(wanted)
	if !isRecorded && exists(wanted.installsInto) {
		return fmt.Errorf("%s is not from `wigwag install`; run `%s` first", wanted.installsInto, shellLine(wanted.Undo))
	}

	if !wanted.isCommand() {
		wanted.Digest = digest(wanted.value)
	} else if isRecorded && (present != "" || !wanted.hasPlace()) {
		// The host decides what its command writes. So as long as something
		// is there, or there is nowhere to look, it counts as what was recorded.
		present = recorded.Digest
	}

	switch {
	case present == "" && wanted.isReservation():
		return nil
	case present == "":
		return r.create(wanted)
	case present == wanted.Digest:
		return r.keepAsItIs(wanted, isRecorded)
	case !isRecorded:
		return r.yieldToUsersOwn(wanted)
	case present != recorded.Digest:
		return r.yieldToUsersEdit(wanted, recorded)
	}
	return r.update(wanted)
}

// create applies c in an empty place.
func (r *run) create(c change) error {
	if c.isCommand() {
		return r.journal(c, func() error { return r.runCommand(c, c.Do) })
	}
	return r.journal(c, func() error { return r.writeValue(c) })
}

// update applies c over an earlier version that wigwag itself wrote.
func (r *run) update(c change) error {
	if !c.undoFirst {
		return r.create(c)
	}
	return r.journal(c, func() error {
		undoErr := r.runCommand(c, c.Undo)
		// With no place to look at, the old version may be gone already, and then Undo fails harmlessly.
		if c.hasPlace() && undoErr != nil {
			return undoErr
		}
		return r.runCommand(c, c.Do)
	})
}

// keepAsItIs handles a change that is already in place. If the user wrote it, it stays theirs, and is not recorded.
func (r *run) keepAsItIs(c change, isRecorded bool) error {
	if c.holdsKey && runtime.GOOS != "windows" {
		if err := r.makePrivate(c.File); err != nil {
			return err
		}
	}
	if isRecorded {
		r.record.put(r.entry, c) // It may be another install's so far, which this one now shares.
	}
	return nil
}

// yieldToUsersOwn handles a place that holds something which no install put there.
func (r *run) yieldToUsersOwn(wanted change) error {
	switch {
	case wanted.UserMayOverride:
		r.note("Kept your own %s.", wanted.describe())
		return nil
	case wanted.Undo != nil:
		return fmt.Errorf("%s is not from `wigwag install`; run `%s` first", wanted.place, shellLine(wanted.Undo))
	}
	return fmt.Errorf("%s is not from `wigwag install`; remove it first, and put any flags that it has in wigwag's settings file", wanted.place)
}

// yieldToUsersEdit handles something that an install wrote, and the user has edited since.
func (r *run) yieldToUsersEdit(wanted, recorded change) error {
	needsNewValue := wanted.Digest != recorded.Digest
	if needsNewValue && !wanted.UserMayOverride {
		return fmt.Errorf("%s was changed since wigwag wrote it; first run %s, which keeps a backup", wanted.place, r.entry.uninstallAdvice())
	}
	r.note("Kept your own %s.", wanted.describe())
	r.record.put(r.entry, recorded)
	return nil
}

// writeValue writes c's file, setting or list item.
func (r *run) writeValue(c change) error {
	if content, isWholeFile := c.value.([]byte); isWholeFile {
		return r.write(c, content, string(content))
	}
	file, err := r.parse(c.File)
	if err != nil {
		return err
	}
	existingKeys := file.ExistingKeys(c.Path)
	if err := c.putInto(file); err != nil {
		return uneditable(c.File, err)
	}
	if err := r.write(c, file.Bytes(), "+ "+settingLine(c.Path, config.Text(c.value))); err != nil {
		return err
	}

	// Record the tables, and the list, that had to be made on the way to c.
	containerPath := c.Path
	if !c.isListItem() {
		containerPath = c.Path[:len(c.Path)-1]
	}
	for depth := existingKeys + 1; depth <= len(containerPath); depth++ {
		r.record.Containers = append(r.record.Containers, at(c.File, containerPath[:depth]...))
	}
	return nil
}

// settingLine is "path: value" for --print, or whichever of the two is not empty.
func settingLine(path []string, value string) string {
	switch {
	case len(path) == 0:
		return value
	case value == "":
		return config.Name(path)
	}
	return config.Name(path) + ": " + value
}

// undo takes a recorded change off the machine.
func (r *run) undo(c change) error {
	present, err := r.digestOnDisk(c)
	if err != nil {
		return err
	}
	switch {
	case c.hasPlace() && present == "":
		return nil // Somebody has removed it already.
	case c.Undo != nil:
		return r.undoCommand(c)
	case c.UserMayOverride && present != c.Digest:
		r.note("Kept %s, since you changed it.", c.describe())
		return nil
	case c.isWholeFile():
		return r.deleteFile(c)
	}
	return r.deleteSetting(c)
}

// undoCommand runs the host's command that removes c. If that is missing
// or fails, it removes what it can itself, so that an uninstall always finishes.
func (r *run) undoCommand(c change) error {
	_, err := exec.LookPath(c.Undo[0])
	if err == nil {
		err = r.runCommand(c, c.Undo)
	}
	if err == nil {
		return nil
	}
	if r.ctx.Err() != nil {
		return err // The user has interrupted it.
	}

	hostIsGone := errors.Is(err, exec.ErrNotFound)
	if !hostIsGone || !c.hasPlace() {
		r.note("If the host still lists wigwag, run `%s` yourself: %v.", shellLine(c.Undo), err)
	}
	if !c.hasPlace() {
		return nil
	}
	return r.deleteSetting(c)
}

// deleteSetting takes c's setting or list item out of its file.
func (r *run) deleteSetting(c change) error {
	file, err := r.parse(c.File)
	if err != nil {
		return err
	}
	if err := c.removeFrom(file); err != nil {
		return uneditable(c.File, err)
	}
	return r.write(c, file.Bytes(), "- "+settingLine(c.Path, strings.TrimSpace(c.Mark)))
}
