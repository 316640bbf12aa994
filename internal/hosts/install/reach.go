package install

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/hosts/config"
)

// current is the digest of what stands in c's place, or empty if nothing does.
func (r *run) current(c change) (string, error) {
	if c.File == "" {
		return "", nil
	}
	if c.isFile() {
		content, err := r.read(c.File)
		if content == nil {
			return "", err
		}
		return digest(content), nil
	}
	f, err := r.parse(c.File)
	if err != nil {
		return "", err
	}
	switch value := f.Get(c.Path...); {
	case c.Mark == "" && value != nil:
		return digest(value), nil
	case c.Mark != "" && c.find(f) >= 0:
		return digest(value.([]any)[c.find(f)]), nil
	}
	return "", nil
}

// reach makes wanted all that this install has on the machine.
func (r *run) reach(wanted []change) error {
	for i, old := range slices.Backward(r.mine.Changes) {
		if slices.ContainsFunc(wanted, func(c change) bool { return c.same(old) && (c.value != nil || c.Do != nil) }) {
			continue
		}
		if r.record.sharer(r.mine, old) == nil {
			if err := r.remove(old); err != nil {
				return err
			}
		}
		r.mine.Changes = slices.Concat(r.mine.Changes[:i], r.mine.Changes[i+1:])
	}
	for _, c := range wanted {
		if err := r.add(c); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) add(c change) error {
	now, err := r.current(c)
	if err != nil {
		return err
	}
	if other := r.record.sharer(r.mine, c); other != nil && c.secret {
		return fmt.Errorf("%s holds another agent's key; to replace that agent, first run %s", c.place, other.uninstallAdvice())
	}
	old, ours := r.record.find(c)
	if _, err := os.Stat(c.leaves); err == nil && !ours {
		return fmt.Errorf("%s is not from `wigwag install`; run `%s` first", c.leaves, shell(c.Undo))
	}
	if c.Do == nil {
		c.Digest = digest(c.value)
	} else if ours && (now != "" || c.File == "") {
		now = old.Digest // what a command leaves is the host's to shape
	}
	switch edited := now != "" && (!ours || now != old.Digest); {
	case now == "" && c.value == nil && c.Do == nil:
		return nil
	case now == c.Digest:
		if c.secret && runtime.GOOS != "windows" {
			err = r.makePrivate(c.File)
		}
	case edited && (c.Yields || ours && old.Digest == c.Digest):
		r.note("Kept your own %s.", c.describe())
		c = old
	case edited && ours:
		return fmt.Errorf("%s was changed since wigwag wrote it; first run %s, which keeps a backup", c.place, r.mine.uninstallAdvice())
	case edited && c.Undo != nil:
		return fmt.Errorf("%s is not from `wigwag install`; run `%s` first", c.place, shell(c.Undo))
	case edited:
		return fmt.Errorf("%s is not from `wigwag install`; remove it first, and put any flags that it has in wigwag's settings file", c.place)
	case c.Do != nil:
		return r.attempt(c, func(c change) error {
			if now != "" && c.undoFirst {
				// With no place to look at, it may be gone already, and then this fails.
				if err := r.command(c, c.Undo); err != nil && c.File != "" {
					return err
				}
			}
			return r.command(c, c.Do)
		})
	default:
		return r.attempt(c, r.put)
	}
	if ours && err == nil {
		r.record.keep(r.mine, c)
	}
	return err
}

func (r *run) put(c change) error {
	if content, whole := c.value.([]byte); whole {
		return r.write(c, content, string(content))
	}
	f, err := r.parse(c.File)
	if err != nil {
		return err
	}
	known, containers, detail := f.Known(c.Path), len(c.Path)-1, config.Text(c.value)
	if c.Mark == "" {
		err = f.Set(c.Path, c.value)
	} else if err = c.takeOut(f); err == nil {
		err, containers = f.Push(c.Path, c.value), len(c.Path)
	}
	if err != nil {
		return uneditable(c.File, err)
	}
	if len(c.Path) > 0 {
		detail = config.Name(c.Path) + ": " + detail
	}
	if err := r.write(c, f.Bytes(), "+ "+detail); err != nil {
		return err
	}
	for ; known < containers; known++ {
		r.record.Made = append(r.record.Made, at(c.File, c.Path[:known+1]...))
	}
	return nil
}

func (r *run) remove(c change) error {
	now, err := r.current(c)
	switch {
	case err != nil || now == "" && c.File != "":
		return err
	case c.Undo != nil:
		if _, err = exec.LookPath(c.Undo[0]); err == nil {
			err = r.command(c, c.Undo)
		}
		if err == nil || r.ctx.Err() != nil {
			return err
		}
		if c.File == "" || !errors.Is(err, exec.ErrNotFound) {
			r.note("If the host still lists wigwag, run `%s` yourself: %v.", shell(c.Undo), err)
		}
		if c.File == "" {
			return nil
		}
	case c.Yields && now != c.Digest:
		r.note("Kept %s, since you changed it.", c.describe())
		return nil
	case c.isFile():
		return r.erase(c, now != c.Digest)
	}
	f, err := r.parse(c.File)
	if err != nil {
		return err
	}
	if err := c.takeOut(f); err != nil {
		return uneditable(c.File, err)
	}
	detail := c.Mark
	if len(c.Path) > 0 {
		detail = strings.TrimSuffix(config.Name(c.Path)+": "+strings.TrimSpace(c.Mark), ": ")
	}
	return r.write(c, f.Bytes(), "- "+detail)
}

func uneditable(file string, err error) error {
	return fmt.Errorf("cannot edit %s: %w; correct that or move the file away, and repeat this", file, err)
}
