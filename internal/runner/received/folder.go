package received

// This file keeps the folder of the copies: it makes it, names the files in it and removes them.

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/files/inspect"
	"github.com/wigwag-mcp/wigwag/internal/files/nofollow"
	"github.com/wigwag-mcp/wigwag/internal/loop"
)

const (
	// FolderName is that of the copies' folder. It lies in the working folder, the one place where every host reads unasked.
	FolderName = ".wigwag-files"
	// KeptFor is how long a copy stays after it was last written to.
	KeptFor = 7 * 24 * time.Hour

	ignoreName = ".gitignore"
	// Gemini CLI refuses to read what it takes Git to ignore. It trims the space before the last line, and Git does not.
	ignoreRules = "*\n" +
		"# wigwag keeps files from your chats here for a week.\n" +
		"# The next line lets Gemini CLI read them. Its first space hides it from Git.\n" +
		" !*\n"
)

var errNotIgnored = errors.New("its " + ignoreName + " is not wigwag's")

// layout keeps a sweep from removing a folder that is about to get a file.
var layout sync.Mutex

// create makes a new, empty file for a copy. The caller closes both results.
func create(workDir, name string) (folder *os.Root, file *os.File, err error) {
	layout.Lock()
	defer layout.Unlock()
	folder, err = nofollow.WalkDown(workDir, []string{FolderName}, nofollow.MakeSubfolder)
	if err != nil {
		return nil, nil, err
	}
	err = keepOutOfGit(folder)
	if err == nil {
		file, err = createNew(folder, name)
	}
	if err != nil {
		_ = folder.Close()
		return nil, nil, err
	}
	return folder, file, nil
}

// createNew fails if anything has that name, even a link.
func createNew(folder *os.Root, name string) (*os.File, error) {
	return folder.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
}

// keepOutOfGit gives the folder its own rules, so that no file of the project has to change.
func keepOutOfGit(folder *os.Root) error {
	rules, err := createNew(folder, ignoreName)
	if errors.Is(err, fs.ErrExist) {
		return checkIgnored(folder)
	}
	if err != nil {
		return err
	}
	_, err = rules.WriteString(ignoreRules)
	if err := errors.Join(err, rules.Close()); err != nil {
		_ = folder.Remove(ignoreName) // Half of it would be in the way of the next attempt.
		return err
	}
	return nil
}

// checkIgnored fails unless the folder has the very rules that wigwag writes.
func checkIgnored(folder *os.Root) error {
	rules, err := nofollow.OpenRegular(folder, ignoreName)
	if err != nil {
		return errNotIgnored
	}
	defer rules.Close()
	found, err := io.ReadAll(io.LimitReader(rules, int64(len(ignoreRules))+1))
	if err != nil {
		return err
	}
	if string(found) != ignoreRules {
		return errNotIgnored
	}
	return nil
}

// isCopy tells the names that [newName] gives from those of anything else in the folder.
var isCopy = regexp.MustCompile(`^[a-z2-7]{8}-`).MatchString

// newName keeps only what means nothing to a shell, or to a host that reads "@" as a mention.
// Its random start also keeps a host from loading a file such as AGENTS.md as its instructions.
func newName(file attachment.File) string {
	plain := strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.L, unicode.M, unicode.N) || r == '.' || r == '-' {
			return r
		}
		return '_'
	}, file.Name)
	return inspect.SafeName(strings.ToLower(rand.Text()[:8])+"-"+plain, file.Type, 1)
}

// KeepSweeping sweeps working folders now and then every hour, until ctx ends.
func KeepSweeping(ctx context.Context, workDirs func() []string) {
	for {
		for _, workDir := range workDirs() {
			sweep(workDir)
		}
		if !loop.Sleep(ctx, time.Hour) {
			return
		}
	}
}

// sweep removes a working folder's copies that are older than [KeptFor], and their folder with the last.
// What it cannot remove waits for the next sweep.
func sweep(workDir string) {
	layout.Lock()
	defer layout.Unlock()
	project, err := os.OpenRoot(workDir)
	if err != nil {
		return
	}
	defer project.Close()
	folder, err := nofollow.OpenSubfolder(project, FolderName)
	if err != nil {
		return
	}
	isEmptied := removeOldCopies(folder)
	_ = folder.Close()
	if isEmptied {
		_ = project.Remove(FolderName)
	}
}

// removeOldCopies touches nothing in a folder that wigwag did not make.
func removeOldCopies(folder *os.Root) (isEmptied bool) {
	if err := checkIgnored(folder); err != nil {
		return false
	}
	entries, _ := fs.ReadDir(folder.FS(), ".")
	left := len(entries)
	for _, entry := range entries {
		if !isOldCopy(entry) {
			continue
		}
		if err := folder.Remove(entry.Name()); err == nil {
			left--
		}
	}
	if left != 1 {
		return false
	}
	return folder.Remove(ignoreName) == nil
}

func isOldCopy(entry fs.DirEntry) bool {
	info, err := entry.Info()
	if err != nil {
		return false
	}
	return isCopy(entry.Name()) && info.Mode().IsRegular() && time.Since(info.ModTime()) > KeptFor
}
