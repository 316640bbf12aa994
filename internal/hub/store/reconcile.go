package store

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"strings"
)

// reconcile brings the database and its record of revoked secrets into
// agreement, before either is used. It restores a database that is a backup.
func (s *Store) reconcile(ctx context.Context) error {
	agreed, err := s.location.agreesWithRecord(ctx, s.Reader)
	if err != nil {
		return err
	}
	if !agreed {
		err := s.UpdateOwners(ctx, func(tx *Tx) (err error) {
			s.restored, err = s.location.reconcile(ctx, tx)
			return err
		})
		if err != nil {
			return fmt.Errorf("compare the database with its record in the state folder: %w", err)
		}
	}
	if err := s.markRecordIfSplit(ctx); err != nil {
		return err
	}
	return s.startRecordingHeads(ctx)
}

// startRecordingHeads tells the record how far each owner's sequence has got,
// and has every later commit do so too.
func (s *Store) startRecordingHeads(ctx context.Context) error {
	prov, err := s.provenance(ctx)
	if err != nil {
		return err
	}
	owners, err := s.Owners(ctx)
	if err != nil {
		return err
	}
	s.record, s.timeline = s.location.recordFolder(prov), prov.timeline
	for _, owner := range owners {
		s.record.AdvanceHead(owner.ID, s.timeline, owner.Seq)
	}
	return nil
}

// WasRestored reports whether opening the store found a restored backup, and made it a hub.
func (s *Store) WasRestored() bool { return s.restored }

// agreesWithRecord reports whether there is nothing to reconcile, as at nearly every start. It writes nothing.
func (loc dbLocation) agreesWithRecord(ctx context.Context, r Reader) (bool, error) {
	prov, err := r.provenance(ctx)
	if err != nil {
		return false, err
	}
	needsRecord := prov.recordID == "" && loc.ownRecord != ""
	provenanceIsStale := loc.updatedProvenance(prov) != prov
	if needsRecord || provenanceIsStale {
		return false, nil
	}
	restored, err := loc.isRestored(ctx, r, prov)
	if err != nil {
		return false, err
	}
	if restored {
		return false, nil
	}
	stillHeld, err := loc.revokedSecrets(ctx, r, prov, restored)
	if err != nil {
		return false, err
	}
	return len(stillHeld) == 0, nil
}

// reconcile ends the secrets that the record has as revoked, restores the
// database if it is a backup, and saves that it is now used here.
func (loc dbLocation) reconcile(ctx context.Context, tx *Tx) (restored bool, err error) {
	prov, err := tx.provenance(ctx)
	if err != nil {
		return false, err
	}
	restored, err = loc.isRestored(ctx, tx.Reader, prov)
	if err != nil {
		return false, err
	}
	if err := loc.endRevokedSecrets(ctx, tx, prov, restored); err != nil {
		return false, err
	}
	if restored {
		prov, err = loc.restore(ctx, tx, prov)
		if err != nil {
			return false, err
		}
	}
	if loc.isReloaded(prov) {
		// In a shared timeline, this copy's writes would make the original look like a backup.
		prov.timeline = rand.Text()
	}
	if prov.recordID == "" {
		prov.recordID = loc.startRecord()
	}
	return restored, tx.saveProvenance(ctx, loc.updatedProvenance(prov))
}

// startRecord returns the id of a new list of revocations, or "" if there is no state folder that can hold it.
func (loc dbLocation) startRecord() string {
	if loc.ownRecord == "" {
		return ""
	}
	id := rand.Text()
	if err := loc.ownRecord.Start(id); err != nil {
		slog.Warn("the state folder cannot be written to, so after a restore all secrets will be off", "error", err)
		return ""
	}
	return id
}

// updatedProvenance returns prov as it must be once the database is used at this location.
func (loc dbLocation) updatedProvenance(prov provenance) provenance {
	prov.file = loc.file
	prov.tablesID = loc.tablesID
	prov.timeline = loc.timeline(prov)
	if !prov.wasUsedAt(loc.id) {
		prov.locationIDs = strings.TrimSpace(prov.locationIDs + " " + loc.id)
	}
	if prov.recordID == "" {
		return prov
	}
	if folder := loc.recordFolder(prov); folder.IsComplete(prov.recordID) {
		prov.recordFolder = folder
	} else {
		prov.recordSplit = true
	}
	return prov
}

// markRecordIfSplit marks the record as partial once the database says that it
// is split. The mark must be in the record, because a backup from before the
// split would not know of it.
func (s *Store) markRecordIfSplit(ctx context.Context) error {
	prov, err := s.provenance(ctx)
	if err != nil {
		return err
	}
	if !prov.recordSplit {
		return nil
	}
	return s.location.recordFolder(prov).MarkPartial(prov.recordID)
}

// watchForSplit calls markRecordIfSplit whenever another process may have split the record, until ctx ends.
func (s *Store) watchForSplit(ctx context.Context) {
	woken, stop := s.Watch(topicRecord)
	defer stop()
	for {
		err := s.markRecordIfSplit(ctx)
		if ctx.Err() != nil {
			return
		}
		if err != nil {
			slog.Warn("could not check the record of revoked secrets", "error", err)
		}
		select {
		case <-woken:
		case <-ctx.Done():
			return
		}
	}
}
