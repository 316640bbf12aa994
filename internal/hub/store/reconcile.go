package store

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"strings"
)

// reconcile brings the database and its record into agreement, before either is used.
func (s *Store) reconcile(ctx context.Context) error {
	at := s.site
	agreed, err := at.agrees(ctx, s.Reader)
	if err != nil {
		return err
	}
	if !agreed {
		err := s.UpdateOwners(ctx, func(tx *Tx) (err error) {
			s.restored, err = at.reconcile(ctx, tx)
			return err
		})
		if err != nil {
			return fmt.Errorf("compare the database with its record in the state folder: %w", err)
		}
	}

	if err := s.heedSplit(ctx); err != nil {
		return err
	}
	l, err := s.lineage(ctx)
	if err != nil {
		return err
	}
	owners, err := s.Owners(ctx)
	if err != nil {
		return err
	}
	s.heads, s.timeline = at.folder(l), l.timeline
	for _, owner := range owners {
		s.heads.AdvanceHead(owner.ID, s.timeline, owner.Seq)
	}
	return nil
}

// WasRestored reports whether opening the store found a restored backup, and made it a hub.
func (s *Store) WasRestored() bool { return s.restored }

// agrees reports whether there is nothing to reconcile, as at nearly every start. It writes nothing.
func (at site) agrees(ctx context.Context, r Reader) (bool, error) {
	l, err := r.lineage(ctx)
	if err != nil {
		return false, err
	}
	needsRecord := l.recordID == "" && at.own != ""
	if needsRecord || at.adopt(l) != l {
		return false, nil
	}
	restored, err := at.isRestored(ctx, r, l)
	if err != nil {
		return false, err
	}
	if restored {
		return false, nil
	}
	undead, err := at.revokedSecrets(ctx, r, l, false)
	return len(undead) == 0, err
}

func (at site) reconcile(ctx context.Context, tx *Tx) (restored bool, err error) {
	l, err := tx.lineage(ctx)
	if err != nil {
		return false, err
	}
	if restored, err = at.isRestored(ctx, tx.Reader, l); err != nil {
		return false, err
	}
	if err := at.endRevokedSecrets(ctx, tx, l, restored); err != nil {
		return false, err
	}
	if restored {
		if l, err = at.restore(ctx, tx, l); err != nil {
			return false, err
		}
	}
	if at.isReloaded(l) {
		// Otherwise its writes would make the original look like a backup.
		l.timeline = rand.Text()
	}
	if l.recordID == "" {
		l.recordID = at.startRecord()
	}
	return restored, tx.saveLineage(ctx, at.adopt(l))
}

// startRecord returns the id of a new list of revocations, or none if there is no place for one.
func (at site) startRecord() string {
	if at.own == "" {
		return ""
	}
	id := rand.Text()
	if err := at.own.Start(id); err != nil {
		slog.Warn("the state folder cannot be written to, so after a restore all secrets will be off", "error", err)
		return ""
	}
	return id
}

// adopt returns the lineage of a database that is used at this site.
func (at site) adopt(l lineage) lineage {
	l.file = at.file
	l.tablesID = at.tablesID
	l.timeline = at.timeline(l)
	if !l.wasUsedIn(at.place) {
		l.places = strings.TrimSpace(l.places + " " + at.place)
	}
	if l.recordID == "" {
		return l
	}
	if folder := at.folder(l); folder.IsComplete(l.recordID) {
		l.recordFolder = folder
	} else {
		l.split = true
	}
	return l
}

// heedSplit stops the record from counting as complete once the database says
// that it is not. A backup from before the split knows nothing of it.
func (s *Store) heedSplit(ctx context.Context) error {
	l, err := s.lineage(ctx)
	if err != nil {
		return err
	}
	if !l.split {
		return nil
	}
	return s.site.folder(l).MarkPartial(l.recordID)
}

// watchForSplit calls heedSplit whenever another process may have split the record, until ctx ends.
func (s *Store) watchForSplit(ctx context.Context) {
	woken, stop := s.Watch(topicRecord)
	defer stop()
	for {
		err := s.heedSplit(ctx)
		if err != nil && ctx.Err() == nil {
			slog.Warn("could not check the record of revoked secrets", "error", err)
		}
		select {
		case <-woken:
		case <-ctx.Done():
			return
		}
	}
}
