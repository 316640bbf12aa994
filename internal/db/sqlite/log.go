package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

// The side files of a database: its write-ahead log, and the log's index.
const (
	logSuffix   = "-wal"
	indexSuffix = "-shm"
)

// smallestDatabase is one page of the smallest size.
const smallestDatabase = 512

// StrayLogError is how [CheckLog] refuses. Its message says what to do.
type StrayLogError struct{ refusal *fault.Error }

func (e *StrayLogError) Error() string { return e.refusal.Message }
func (e *StrayLogError) Unwrap() error { return e.refusal }

func strayLog(format string, args ...any) error {
	return &StrayLogError{fault.New(fault.Conflict, format, args...)}
}

// CheckLog refuses a database whose write-ahead log holds writes for a file
// that is no longer there. SQLite would delete that log, or play it over
// whichever file has taken the place. CheckLog changes neither file.
func CheckLog(path string) error {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		path = real
	}
	// The log comes first: a process that is creating the database fills the file before the log.
	log, err := os.Stat(path + logSuffix)
	if err != nil {
		return nil // There is no log, or opening will say what is wrong with the folder.
	}
	if log.Size() == 0 {
		return nil
	}
	file, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return logWithoutFile(path, "missing")
	case err != nil:
		return err
	case file.Size() < smallestDatabase:
		return logWithoutFile(path, "empty")
	}
	return checkLogBelongs(path)
}

func logWithoutFile(path, state string) error {
	return strayLog("%[1]s is %[2]s, but %[1]s-wal beside it holds its latest writes, so nothing was touched. "+
		"Put the file back. To restore a backup or start afresh, first move its -wal and -shm files away, and keep them", path, state)
}

func checkLogBelongs(path string) error {
	reader, err := openReadOnly(path)
	if err != nil {
		return err
	}
	defer reader.Close()
	throughLog, err := readMark(reader)
	if err != nil {
		return err
	}
	inFile, err := readFileMark(path)
	if err != nil {
		return err
	}
	// A new id that has not reached the file yet is still in generation 0.
	beingMarked := throughLog.generation == 0 && inFile.id == 0
	if throughLog.id == inFile.id || throughLog.id == 0 || beingMarked {
		return nil
	}
	return strayLog("%[1]s-wal belongs to an earlier file of that name and would damage this one, so nothing was touched. "+
		"Stop any wigwag that runs on it, and move the -wal and -shm files away, or put the earlier file back", path)
}

// openReadOnly opens a database with connections that never move the log into the file, or delete it.
func openReadOnly(path string) (*sql.DB, error) {
	return OpenBare(path, "mode=ro&_pragma=busy_timeout(10000)")
}

// logState is enough of a log to tell that it was emptied or has started over.
type logState struct {
	info   fs.FileInfo
	header logHeader
}

// A logHeader changes each time that the log starts over.
type logHeader [32]byte

// readLogState has the header of the open log, and describes whichever file has its name now.
func readLogState(log *os.File) (state logState, err error) {
	// Another process may empty the log meanwhile, and the size must go with the header.
	if state.header, err = readLogHeader(log); err != nil {
		return state, err
	}
	for {
		if state.info, err = os.Stat(log.Name()); err != nil {
			return state, err
		}
		again, err := readLogHeader(log)
		if err != nil {
			return state, err
		}
		if again == state.header {
			return state, nil
		}
		state.header = again
	}
}

// readLogHeader gives zeros for an empty log.
func readLogHeader(log *os.File) (logHeader, error) {
	var header logHeader
	_, err := log.ReadAt(header[:], 0)
	if errors.Is(err, io.EOF) {
		return header, nil
	}
	return header, err
}

// checkpoint moves the log into the file, as far as readers allow.
func checkpoint(conn *sql.Conn) error {
	_, err := conn.ExecContext(context.Background(), "PRAGMA wal_checkpoint(FULL)")
	return err
}

// LogBacklog counts the pages in the log that are not yet in the file. Commits move them
// there at about 1,000, except for those that are newer than a read which is still open.
func (d *DB) LogBacklog(ctx context.Context) (pages int, err error) {
	var busy, logged, moved int
	err = d.readPool.QueryRowContext(ctx, "PRAGMA wal_checkpoint(NOOP)").Scan(&busy, &logged, &moved)
	return logged - moved, err
}
