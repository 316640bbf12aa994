package inspect

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"
)

// A listing applies the rules that zip and tar share, one entry at a time.
type listing struct {
	*pass
	archive Archive
	count   int
	taken   map[string]use // by folded path
}

type use int

const (
	unused use = iota
	asParent
	asFolder
	asFile
)

func (p *pass) list(format string) *listing {
	return &listing{pass: p, archive: Archive{Format: format}, taken: map[string]use{}}
}

func (p *pass) tooManyEntries() error {
	return p.top.refuse(fmt.Sprintf("has over %d entries", maxEntries), packLess)
}

// add checks an entry, whose size r must enforce, and unpacks it if this pass does.
func (l *listing) add(name string, dir bool, size int64, r io.Reader) error {
	if l.count++; l.count > maxEntries {
		return l.tooManyEntries()
	}
	at := l.top.entry(name)
	if dir && size != 0 {
		return at.damaged("it is a folder with data")
	}
	// "tar -c ." lists the top folder, and puts "./" before every name.
	if dir && (name == "." || name == "./") {
		return nil
	}
	name = strings.TrimPrefix(name, "./")
	if dir && name != "/" {
		name = strings.TrimSuffix(name, "/")
	}
	if reason := unsafePath(name); reason != "" {
		return at.refuse(reason, repack)
	}
	if !l.claim(name, dir) {
		return at.refuse("clashes with another entry of the same name, letter case aside", repack)
	}
	if l.sending {
		// What was taken for half a character may have been a Windows separator after all.
		split := strings.ReplaceAll(name, halfCharacter, "/")
		if err := checkSecretComponents(at, split); err != nil {
			return err
		}
		if split != name && !dir {
			if err := checkSecretName(at, path.Base(split)); err != nil {
				return err
			}
		}
	}
	l.archive.Entries = append(l.archive.Entries, Entry{name, size, dir})
	if dir {
		return l.makeFolder(name)
	}
	l.archive.Files++
	l.archive.TotalSize += size
	if err := l.roomFor(uint64(size)); err != nil {
		return err
	}
	return l.addFile(at, name, l.expand(r))
}

func (l *listing) addFile(at place, name string, r io.Reader) (err error) {
	if l.dst != nil {
		if err := l.makeFolder(path.Dir(name)); err != nil {
			return err
		}
		file, openErr := l.dst.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if openErr != nil {
			return l.disk(openErr)
		}
		defer func() { err = cmp.Or(err, l.disk(file.Close())) }()
		r = io.TeeReader(r, writerFunc(func(data []byte) (int, error) {
			n, err := file.Write(data)
			return n, l.disk(err)
		}))
	}
	opened, found, err := l.open(at, path.Base(name), "", r)
	if err != nil {
		return err
	}
	if found == gzipped {
		_, err := l.gzip(at, path.Base(name), opened, false)
		return at.unreadable(err)
	}
	return l.content(at, found, opened)
}

func (l *listing) makeFolder(name string) error {
	if l.dst == nil {
		return nil
	}
	return l.disk(l.dst.MkdirAll(name, 0o700))
}

// claim reports whether a path is still free on a disk that ignores case and normalization.
func (l *listing) claim(name string, dir bool) bool {
	folded := norm.NFD.String(cases.Fold().String(norm.NFD.String(name)))
	for i := range len(folded) {
		if folded[i] != '/' {
			continue
		}
		parent := folded[:i]
		if l.taken[parent] == asFile {
			return false
		}
		l.taken[parent] = max(l.taken[parent], asParent)
	}
	before := l.taken[folded]
	if dir {
		l.taken[folded] = asFolder
		return before <= asParent
	}
	l.taken[folded] = asFile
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

// halfCharacter stands for a backslash that ends a two-byte character of Shift-JIS, GBK or Big5.
const halfCharacter = "¥"

// entryName decodes a stored name. Zip's flag for UTF-8 is no guide, since
// macOS leaves it unset. Its legacy encoding is code page 437.
func entryName(stored string) string {
	if utf8.ValidString(stored) {
		return stored
	}
	var name strings.Builder
	for i := range len(stored) {
		if stored[i] == '\\' && i > 0 && stored[i-1] > 0x80 && !strings.HasPrefix(stored[i+1:], "..") {
			name.WriteString(halfCharacter)
		} else {
			name.WriteRune(charmap.CodePage437.DecodeByte(stored[i]))
		}
	}
	return name.String()
}
