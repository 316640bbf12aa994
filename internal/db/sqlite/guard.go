package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/db"
	"github.com/wigwag-mcp/wigwag/internal/fault"
)

// A guard notices that an open database's files were moved, deleted, replaced
// or overwritten. SQLite does not: it goes on committing to files that nobody
// will open again, and when it closes, it writes its log into the new file.
//
// There are three files: the database itself, its write-ahead log (-wal) and the
// log's index (-shm). The last two are the side files. A [mark] in the database
// tells it from another one, and from an earlier copy of itself.
type guard struct {
	path string
	// anchor is a read-only connection that lasts as long as the guard. While
	// it is open, no other connection deletes the side files when it closes.
	anchor *sql.DB
	// logFile stays open, since every commit reads its header twice. SQLite keeps no lock on that file.
	logFile *os.File

	// loss is set once, and for good.
	loss atomic.Pointer[loss]

	// resting is set during [DB.Rest], when a loss needs no restart and so is not logged.
	resting atomic.Bool

	mu sync.Mutex
	// These are the files as they were last found in order.
	file, index fs.FileInfo
	log         logState
	fileMark    mark
	// compared is the log as it was when the content was last read through it.
	compared logState
	// committed is the generation of this process's last commit.
	committed int32
}

// A loss says what happened to the files.
type loss struct {
	what string
	// overwritten says that a file that we have open now has other content.
	// Otherwise our descriptors still lead to the whole database.
	overwritten bool
}

func (l *loss) Error() string { return fmt.Sprintf("%v: %s", fault.ErrReplaced, l.what) }
func (l *loss) Unwrap() error { return fault.ErrReplaced }

func movedAway(path string) *loss { return &loss{what: path + " was moved, deleted or replaced"} }

func overwritten(path string) *loss {
	return &loss{what: path + " was overwritten", overwritten: true}
}

// startGuard takes the files of a database in WAL mode, as they are now, to be the right ones.
func startGuard(path string) (*guard, error) {
	anchor, err := openReadOnly(path)
	if err != nil {
		return nil, err
	}
	anchor.SetMaxOpenConns(1)
	g := &guard{path: path, anchor: anchor}
	if err := g.rememberFiles(); err != nil {
		_ = g.logFile.Close()
		_ = anchor.Close()
		return nil, err
	}
	return g, nil
}

// rememberFiles records the files that later checks compare with.
func (g *guard) rememberFiles() (err error) {
	// The anchor holds the side files from its first read.
	if _, err := readMark(g.anchor); err != nil {
		return err
	}
	if g.file, err = os.Stat(g.path); err != nil {
		return err
	}
	if g.index, err = os.Stat(g.path + indexSuffix); err != nil {
		return err
	}
	if g.logFile, err = os.Open(g.path + logSuffix); err != nil {
		return err
	}
	if g.log, err = readLogState(g.logFile); err != nil {
		return err
	}
	g.compared = g.log
	g.fileMark, err = readFileMark(g.path)
	return err
}

// knownLoss returns what an earlier check found, without looking again.
func (g *guard) knownLoss() error {
	if l := g.loss.Load(); l != nil {
		return l
	}
	return nil
}

// check fails with [fault.ErrReplaced] from the moment that the files are no longer ours.
func (g *guard) check() error { return g.checkBy(g.compareFilesAndContent) }

// checkBy runs one of the comparisons, and keeps the [loss] that it finds.
func (g *guard) checkBy(compare func() error) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if err := g.knownLoss(); err != nil {
		return err
	}
	err := compare()
	if l, lost := errors.AsType[*loss](err); lost {
		g.loss.Store(l)
		if !g.resting.Load() {
			slog.Error("the database is no longer used; restart wigwag", "because", l.what)
		}
	}
	return err
}

// compareFiles returns a [loss] if the file, its log or the log's index is not the one last seen.
func (g *guard) compareFiles() error {
	// The log is read first, so that the file is seen after any checkpoint that the log shows.
	log, logErr := readLogState(g.logFile)
	logRestarted := logErr == nil && log.header != g.log.header
	if err := g.compareMainFile(logRestarted); err != nil {
		return err
	}

	if errors.Is(logErr, fs.ErrNotExist) {
		return movedAway(g.path + logSuffix)
	}
	if logErr != nil {
		return logErr
	}
	if !os.SameFile(log.info, g.log.info) {
		return movedAway(g.path + logSuffix)
	}
	// SQLite starts a log over only once all of it is in the file, and never shortens it otherwise.
	if logRestarted && g.fileMark.generation < g.committed {
		return overwritten(g.path + logSuffix)
	}
	if !logRestarted && log.info.Size() < g.log.info.Size() {
		return overwritten(g.path + logSuffix)
	}
	if _, err := statSame(g.path+indexSuffix, g.index); err != nil {
		return err
	}
	g.log = log
	return nil
}

// compareFilesAndContent reads the content only if the log has changed since it last did.
func (g *guard) compareFilesAndContent() error {
	if err := g.compareFiles(); err != nil {
		return err
	}
	if g.log.header == g.compared.header && !wasWritten(g.log.info, g.compared.info) {
		return nil
	}
	if err := g.compareContent(g.anchor); err != nil {
		return err
	}
	g.compared = g.log
	return nil
}

// compareContent notices another database that was written through the log, as the sqlite3 shell's .restore does.
func (g *guard) compareContent(through db.Querier) error {
	throughLog, err := readMark(through)
	if err != nil {
		return err
	}
	if throughLog.id != g.fileMark.id || throughLog.generation < g.committed {
		// The file and its log still belong together, so neither counts as overwritten.
		return &loss{what: "another database was restored into " + g.path}
	}
	return nil
}

func wasWritten(now, before fs.FileInfo) bool {
	return now.Size() != before.Size() || !now.ModTime().Equal(before.ModTime())
}

// compareMainFile reads the file's mark only if the file has changed, or if reread says so.
func (g *guard) compareMainFile(reread bool) error {
	file, err := statSame(g.path, g.file)
	if err != nil {
		return err
	}
	if !wasWritten(file, g.file) && !reread {
		return nil
	}
	inFile, err := readFileMark(g.path)
	if fault.OfStorage(err) == fault.Damaged {
		return overwritten(g.path)
	}
	if err != nil {
		return err
	}
	if inFile.id != g.fileMark.id || inFile.generation < g.fileMark.generation {
		return overwritten(g.path)
	}
	throughLog, err := readMark(g.anchor)
	if err != nil {
		return err
	}
	if inFile.generation > throughLog.generation {
		return overwritten(g.path)
	}
	g.file, g.fileMark = file, inFile
	return nil
}

// statSame fails unless path still names the file that known describes.
func statSame(path string, known fs.FileInfo) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, movedAway(path)
	}
	if err != nil {
		return nil, err
	}
	if !os.SameFile(info, known) {
		return nil, movedAway(path)
	}
	return info, nil
}

// commit commits tx, which is open on conn. It checks the files before, since
// a commit may write to any of them, and after, so that success means saved.
func (g *guard) commit(conn *sql.Conn, tx *Tx) error {
	if err := g.checkBy(g.compareFiles); err != nil {
		return err
	}
	// The transaction has the header at hand, and no restore can come between it and the commit.
	if err := g.checkBy(func() error { return g.compareContent(tx) }); err != nil {
		return err
	}
	generation, err := g.advanceGeneration(conn)
	if err != nil {
		return err
	}
	if _, err := tx.ExecContext(context.Background(), "COMMIT"); err != nil {
		return err
	}
	if err := g.checkBy(g.compareFiles); err != nil {
		return err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.committed = generation
	return nil
}

// advanceGeneration keeps the log's generation ahead of the file's, and returns it.
func (g *guard) advanceGeneration(conn *sql.Conn) (int32, error) {
	g.mu.Lock()
	committed, inFile := g.committed, g.fileMark.generation
	g.mu.Unlock()
	if committed > inFile {
		return committed, nil
	}
	current, err := readMark(conn)
	if err != nil {
		return 0, err
	}
	if current.generation > inFile {
		return current.generation, nil
	}
	_, err = conn.ExecContext(context.Background(), fmt.Sprintf("PRAGMA user_version = %d", inFile+1))
	return inFile + 1, err
}

// setLogAside renames our log if it would otherwise be played over a file that it does
// not belong to. Beside a missing or empty file it stays, and waits for that file's return.
func (g *guard) setLogAside() {
	g.mu.Lock()
	defer g.mu.Unlock()
	l := g.loss.Load()
	// During a rest, another process may have taken the log over for the new file.
	if l == nil || g.resting.Load() {
		return
	}
	file, err := os.Stat(g.path)
	if err != nil {
		return
	}
	stillOurs := os.SameFile(file, g.file) && !l.overwritten
	if stillOurs || file.Size() < smallestDatabase {
		return
	}
	if _, err := statSame(g.path+logSuffix, g.log.info); err != nil {
		return
	}
	aside := g.path + logSuffix + time.Now().Format(".20060102-150405")
	if err := os.Rename(g.path+logSuffix, aside); err != nil {
		slog.Error("move the -wal and -shm files away before you restart wigwag", "error", err)
		return
	}
	if _, err := statSame(g.path+indexSuffix, g.index); err == nil {
		_ = os.Remove(g.path + indexSuffix) // SQLite rebuilds a stale one.
	}
	slog.Warn("the earlier database's log was set aside; delete it unless you go back to that database", "folder", filepath.Dir(aside), "file", filepath.Base(aside))
}
