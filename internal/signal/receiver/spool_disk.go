package receiver

import (
	"context"
	"fmt"

	"github.com/wigwag-mcp/wigwag/internal/durable"
)

const (
	mebibyte = 1 << 20
	// MinFree is the free space below which receiving pauses. It goes on from resumeFree.
	MinFree    = 64 * mebibyte
	resumeFree = 80 * mebibyte
	// Below fullBelow, a write to the spool may have failed unseen.
	fullBelow = mebibyte

	lowDiskReason = "the disk has under 64 MiB free. Messages wait on Signal's server, and receiving goes on by itself at 80 MiB"
)

// subscribeWhileDiskHasRoom pauses receiving when the disk is nearly full, and starts it when there is room.
// signal-cli drops a message that it cannot write, whereas one that it has not fetched waits on Signal's server.
func (s *spoolReceiver) subscribeWhileDiskHasRoom(ctx context.Context) error {
	free, err := s.freeSpace()
	if err != nil {
		return err
	}
	if free < s.spaceNeeded() {
		return s.pauseForDisk(ctx, free)
	}
	if s.subscribed {
		return nil
	}
	if err := s.subscribe(ctx); err != nil {
		return err
	}
	return s.reportUp(ctx, "through our own signal-cli")
}

// spaceNeeded is higher during a pause, so that a disk at the limit does not switch receiving on and off.
func (s *spoolReceiver) spaceNeeded() uint64 {
	if !s.subscribed && s.status.Error == downPrefix+lowDiskReason {
		return resumeFree
	}
	return MinFree
}

func (s *spoolReceiver) pauseForDisk(ctx context.Context, free uint64) error {
	if s.subscribed && free < fullBelow {
		s.openGapSinceLastActivity(ctx, gapDiskFull)
	}
	if err := s.unsubscribe(ctx); err != nil {
		return err
	}
	return s.reportDown(ctx, lowDiskReason, "")
}

// checkRoomToStart refuses to start a daemon on a nearly full disk, since signal-cli rewrites its keys in place.
func (s *spoolReceiver) checkRoomToStart() error {
	free, err := s.freeSpace()
	if err != nil {
		return err
	}
	if free < MinFree {
		return fmt.Errorf("%s has %d MiB free, and receiving needs %d. Free some space; messages wait on Signal's server",
			s.label.Dir, free/mebibyte, MinFree/mebibyte)
	}
	return nil
}

// diskIsFull is false if the disk cannot be measured.
func (s *spoolReceiver) diskIsFull() bool {
	free, err := s.freeSpace()
	if err != nil {
		return false
	}
	return free < fullBelow
}

func (s *spoolReceiver) freeSpace() (uint64, error) {
	if s.options.FreeSpace != nil {
		return s.options.FreeSpace(s.label.Dir)
	}
	return durable.FreeSpace(s.label.Dir)
}
