package fault

import (
	"errors"
	"syscall"
)

// These are shown for a failure of the storage. They name no path, since the
// reader may be an agent on another machine.
var (
	DiskFull = New(Internal, "The disk that holds wigwag's data is full. Free some space there, then try again.")
	Damaged  = New(Internal, "wigwag's database is damaged. Run `wigwag doctor` on its machine, which says how to restore it.")
	// BadDisk is also what SQLite makes of a full disk under its side files.
	BadDisk = New(Internal, "wigwag cannot use the disk that holds its data. Check that it has free space and is sound, then try again.")
	// Locked follows a wait that has run out. wigwag's own commits are short, so the holder is mostly something else.
	Locked = New(Internal, "wigwag gave up waiting for its database, which another program keeps locked. Try again. "+
		"If that fails too, end what holds the lock, such as an open transaction in sqlite3 or psql, or a wigwag that was suspended.")
)

// ErrNoDatabase marks a lost connection to the database, for which NoDatabase is shown.
var (
	ErrNoDatabase = errors.New("the database cannot be reached")
	NoDatabase    = New(Internal, "wigwag cannot reach its database, and reconnects by itself. Try again shortly. "+
		"A write that was under way may have been saved, so check before you repeat it.")
)

// ErrReplaced marks a database whose files changed under the process, for which Replaced is shown.
var (
	ErrReplaced = errors.New("the database's files changed while wigwag had them open")
	Replaced    = New(Internal, "wigwag's database file was moved, deleted or replaced while it ran, so it saves nothing more. "+
		"Put the right file in its place and restart wigwag.")
)

// These interfaces match the drivers' errors, so that this package imports neither driver.
type (
	sqliteError interface {
		error
		Code() int
	}
	postgresError interface {
		error
		SQLState() string
	}
)

// OfStorage explains a full disk, a failing one, or a locked, damaged or replaced database, and is nil for any other error.
//
// Call it only where an error is about to be shown. Deeper code takes an [Error]
// for a final refusal, and would not try again.
func OfStorage(err error) *Error {
	if errors.Is(err, ErrReplaced) {
		return Replaced
	}
	if e, ok := errors.AsType[sqliteError](err); ok {
		const busy, ioErr, corrupt, full, notADatabase = 5, 10, 11, 13, 26
		const primaryCode = 0xff // The higher bits are an extended code.
		switch e.Code() & primaryCode {
		case busy:
			return Locked
		case full:
			return DiskFull
		case corrupt, notADatabase:
			return Damaged
		case ioErr:
			return BadDisk
		}
	}
	if e, ok := errors.AsType[postgresError](err); ok {
		const diskFull, ioError, dataCorrupted, indexCorrupted = "53100", "58030", "XX001", "XX002"
		const lockNotAvailable = "55P03"
		switch e.SQLState() {
		case lockNotAvailable:
			return Locked
		case diskFull:
			return DiskFull
		case dataCorrupted, indexCorrupted:
			return Damaged
		case ioError:
			return BadDisk
		}
	}
	if errors.Is(err, syscall.ENOSPC) {
		return DiskFull
	}
	return nil
}

// Hide returns what to show a caller in place of an internal error.
func Hide(err error) *Error {
	if failure := OfStorage(err); failure != nil {
		return failure
	}
	if errors.Is(err, ErrNoDatabase) {
		return NoDatabase
	}
	return Hidden
}
