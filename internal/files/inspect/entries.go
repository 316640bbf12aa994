package inspect

import (
	"fmt"
	"io"
	"os"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// A listing collects an archive's entries. It applies the rules that zip and
// tar share, one entry at a time, and unpacks the entries if its checker does.
type listing struct {
	*checker
	archive Archive
	count   int
	// uses says what each path so far stands for. Its keys are folded, as on a disk that ignores letter case.
	uses map[string]pathUse
}

type pathUse int

const (
	unused pathUse = iota
	// asParent is a folder that only the paths of other entries imply.
	asParent
	asFolder
	asFile
)

func (c *checker) newListing(format string) *listing {
	c.inArchive = true
	return &listing{checker: c, archive: Archive{Format: format}, uses: map[string]pathUse{}}
}

func (c *checker) tooManyEntries() error {
	return c.outermost.refuse(fmt.Sprintf("has over %d entries", maxEntries), adviceToSplit)
}

// add checks the next entry. content must fail if it yields more or less than entry.Size.
func (l *listing) add(entry Entry, content io.Reader) error {
	l.count++
	if l.count > maxEntries {
		return l.tooManyEntries()
	}
	at := l.outermost.entry(entry.Name)
	if entry.Dir && entry.Size != 0 {
		return at.damaged("it is a folder with data")
	}
	// "tar -c ." lists the top folder, and puts "./" before every name.
	if entry.Dir && (entry.Name == "." || entry.Name == "./") {
		return nil
	}
	entry.Name = strings.TrimPrefix(typeablePath(entry.Name), "./")
	if entry.Dir && entry.Name != "/" {
		entry.Name = strings.TrimSuffix(entry.Name, "/")
	}
	if err := l.checkPath(at, entry); err != nil {
		return err
	}

	l.archive.Entries = append(l.archive.Entries, entry)
	if entry.Dir {
		return l.makeFolder(entry.Name)
	}
	l.archive.Files++
	l.archive.TotalSize += entry.Size
	if err := l.checkRoomFor(uint64(entry.Size)); err != nil {
		return err
	}
	content = l.countExpanded(content)
	if l.dst == nil {
		return l.checkEntryContent(at, entry.Name, content)
	}
	return l.unpackFile(at, entry.Name, content)
}

// typeablePath is [text.Typeable], but drops an unusual space at the end of a name, where an ordinary one is refused.
func typeablePath(slashed string) string {
	isUnusualSpace := func(r rune) bool { return r != ' ' && unicode.Is(unicode.Zs, r) }
	names := strings.Split(slashed, "/")
	for i, name := range names {
		names[i] = text.Typeable(strings.TrimRightFunc(name, isUnusualSpace))
	}
	return strings.Join(names, "/")
}

func (l *listing) checkPath(at subject, entry Entry) error {
	if reason := unsafePath(entry.Name); reason != "" {
		return at.refuse(reason, repack)
	}
	if !l.reserve(entry) {
		return at.refuse("clashes with another entry of the same name, letter case and kinds of space aside", repack)
	}
	if !l.sending {
		return nil
	}
	// What [entryName] took for half a character may have been a Windows separator after all.
	split := strings.ReplaceAll(entry.Name, halfCharacter, "/")
	if err := checkSecretComponents(at, split); err != nil {
		return err
	}
	if split != entry.Name && !entry.Dir {
		return checkSecretName(at, path.Base(split))
	}
	return nil
}

func (l *listing) checkEntryContent(at subject, name string, content io.Reader) error {
	opened, found, err := l.open(at, path.Base(name), "", content)
	if err != nil {
		return err
	}
	if found == gzipped {
		_, err := l.checkGzip(at, path.Base(name), opened)
		return at.unreadable(err)
	}
	return l.checkContent(at, found, opened)
}

// unpackFile writes an entry to disk as the check reads it.
func (l *listing) unpackFile(at subject, name string, content io.Reader) error {
	if err := l.makeFolder(path.Dir(name)); err != nil {
		return err
	}
	file, err := l.dst.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return l.noteDiskError(err)
	}
	checkErr := l.checkEntryContent(at, name, io.TeeReader(content, writerFunc(func(data []byte) (int, error) {
		n, err := file.Write(data)
		return n, l.noteDiskError(err)
	})))
	closeErr := l.noteDiskError(file.Close())
	if checkErr != nil {
		return checkErr
	}
	return closeErr
}

func (l *listing) makeFolder(name string) error {
	if l.dst == nil {
		return nil
	}
	return l.noteDiskError(l.dst.MkdirAll(name, 0o700))
}

// reserve records an entry's path. It reports whether the path was still free,
// on a disk that ignores letter case and Unicode normalization.
func (l *listing) reserve(entry Entry) bool {
	folded := norm.NFD.String(cases.Fold().String(norm.NFD.String(entry.Name)))
	for i := range len(folded) {
		if folded[i] != '/' {
			continue
		}
		switch parent := folded[:i]; l.uses[parent] {
		case asFile:
			return false
		case unused:
			l.uses[parent] = asParent
		}
	}
	before := l.uses[folded]
	if entry.Dir {
		l.uses[folded] = asFolder
		return before == unused || before == asParent
	}
	l.uses[folded] = asFile
	return before == unused
}

// unsafePath says what is wrong with an entry's path, or returns "".
func unsafePath(name string) string {
	switch {
	case len(name) > maxPathBytes:
		return fmt.Sprintf("has a path of over %d bytes", maxPathBytes)
	case strings.HasPrefix(name, "/"):
		return "has an absolute path"
	case strings.ContainsAny(name, `\:`), strings.ContainsFunc(name, isControl):
		return "has a backslash, colon, control or text-direction character in its path"
	}
	for component := range strings.SplitSeq(name, "/") {
		switch {
		case component == "..":
			return "has a path that leads out of its folder"
		case component == "":
			return "has an empty name in its path"
		case strings.TrimRight(component, ". ") != component:
			return "has a name that ends in a dot or space"
		case len(component) > maxNameBytes:
			return fmt.Sprintf("has a name of over %d bytes", maxNameBytes)
		case isDevice(component):
			return "has the name of a Windows device"
		case listed(bundleExtensions, extension(component)):
			return "is part of a macOS bundle (." + extension(component) + "), which is a program"
		}
	}
	return ""
}

// halfCharacter replaces a backslash that is the second byte of a character in
// Shift-JIS, GBK or Big5. Left as it is, it would get an ordinary name refused.
const halfCharacter = "¥"

// entryName decodes a stored name: as UTF-8 if it is valid, and otherwise as code
// page 437, zip's older encoding. Zip's flag for UTF-8 is no guide, since macOS leaves it unset.
// A name in Shift-JIS, GBK or Big5 comes out garbled, since nothing says which it is in.
func entryName(stored string) string {
	if utf8.ValidString(stored) {
		return stored
	}
	var name strings.Builder
	for i := range len(stored) {
		followsLeadByte := i > 0 && stored[i-1] > 0x80
		if stored[i] == '\\' && followsLeadByte && !strings.HasPrefix(stored[i+1:], "..") {
			name.WriteString(halfCharacter)
		} else {
			name.WriteRune(charmap.CodePage437.DecodeByte(stored[i]))
		}
	}
	return name.String()
}
