package record

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"
)

// A head is the highest number that an owner's sequence is known to have
// reached. Each restore starts a new timeline, with heads of its own, so that a
// backup that is tried out does not make the hub beside it look out of date.
const headSuffix = ".head"

func headName(ownerID, timeline string) string { return ownerID + "." + timeline + headSuffix }

// Head returns an owner's head in one timeline, or 0 if there is none.
func (f Folder) Head(ownerID, timeline string) int64 {
	if f == "" {
		return 0
	}
	return f.readHead(headName(ownerID, timeline))
}

func (f Folder) readHead(name string) int64 {
	text, _ := os.ReadFile(f.path(name))
	return parseHead(text)
}

// parseHead returns 0, which is no head, for a file that a power cut left empty or garbled.
func parseHead(text []byte) int64 {
	seq, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64)
	if err != nil {
		return 0
	}
	return seq
}

// HighestHead returns an owner's highest head in any timeline, or 0 if there is none.
func (f Folder) HighestHead(ownerID string) int64 {
	var highest int64
	names, _ := f.names()
	for _, name := range names {
		if strings.HasPrefix(name, ownerID+".") {
			highest = max(highest, f.readHead(name))
		}
	}
	return highest
}

// AdvanceHead raises a head to a seq that has been committed. It does not wait
// for the disk, and reports no failure: a head that lags only keeps a plain copy
// of the database from being recognized, or a backup from being trusted.
func (f Folder) AdvanceHead(ownerID, timeline string, seq int64) {
	if f == "" {
		return
	}
	file, err := f.openOrCreate(headName(ownerID, timeline))
	if err != nil {
		return
	}
	defer file.Close()
	text, err := io.ReadAll(file)
	if err != nil {
		return
	}
	if seq > parseHead(text) {
		// All numbers have one width, so that each write covers the one before.
		_, _ = file.WriteAt(fmt.Appendf(nil, "%019d\n", seq), 0)
	}
}

// openOrCreate syncs the folder only when the file is new, since it runs after every commit.
func (f Folder) openOrCreate(name string) (*os.File, error) {
	file, err := os.OpenFile(f.path(name), os.O_RDWR, 0)
	if !errors.Is(err, fs.ErrNotExist) {
		return file, err
	}
	if err := f.create(name); err != nil {
		return nil, err
	}
	return os.OpenFile(f.path(name), os.O_RDWR, 0)
}
