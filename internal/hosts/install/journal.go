package install

import "os"

// unfinishedDigest matches no real digest, so a command that is recorded with it runs again.
const unfinishedDigest = "unfinished"

// journal calls work to make c, and records c if that succeeds.
//
// It first saves c in the record as begun. Without that, a crash between the
// change and its record would leave something that the next run takes for the user's own.
func (r *run) journal(c change, work func() error) error {
	r.entry.Begun = &c
	if !r.rehearsal {
		if err := r.saveRecord(); err != nil {
			return err
		}
	}

	if err := work(); err != nil {
		if !r.mayBePartlyMade(c) {
			r.entry.Begun = nil
		}
		return err
	}
	r.record.put(r.entry, c)
	r.entry.Begun = nil
	return nil
}

// mayBePartlyMade reports whether the next run should look into a change that has failed. The
// exception is a command with no place that failed by itself on its first try: it installed nothing.
func (r *run) mayBePartlyMade(c change) bool {
	_, madeBefore := r.record.find(c)
	interrupted := r.ctx.Err() != nil
	return c.hasPlace() || madeBefore || interrupted
}

// recoverBegunChange records the change that an earlier run began, if that may have been made.
func (r *run) recoverBegunChange() error {
	if r.entry.Begun == nil {
		return nil
	}
	begun := *r.entry.Begun
	present, err := r.digestOnDisk(begun)
	if err != nil {
		return err
	}
	switch {
	case begun.isCommand() && (present != "" || !begun.hasPlace()):
		// There is no telling how far the command came.
		begun.Digest = unfinishedDigest
		r.record.put(r.entry, begun)
	case present == begun.Digest:
		r.record.put(r.entry, begun)
	}
	r.entry.Begun = nil

	if !r.rehearsal && begun.hasPlace() {
		// A crash in mid-write leaves a draft, which may hold a key. Usually there is none to remove.
		_ = os.Remove(draftBeside(resolveLinks(begun.File)))
	}
	return nil
}
