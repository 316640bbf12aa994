// Package config edits other programs' settings: JSON with comments, TOML,
// YAML and plain lines.
//
// An edit splices text, so every other byte stays. Its result is parsed again,
// and refused unless it means the old settings with that one change. Errors
// never quote the file, which may hold secrets.
package config

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"
)

const bom = "\uFEFF"

// Object is a table of settings.
type Object = map[string]any

// A format is the syntax of one kind of file. Its edits get only text that decode
// has accepted, and return the new text. An edit that it cannot make may return
// anything, since [File.acceptEdit] checks every result.
type format interface {
	decode(text string) (any, error)
	// insert adds value at path, of which the first existingKeys keys exist.
	insert(text string, path []string, existingKeys int, value any) string
	// remove takes out the setting at path.
	remove(text string, path []string) string
	// appendItem adds value to the list at path.
	appendItem(text string, path []string, value any) string
	// removeItem takes one item out of the list at path.
	removeItem(text string, path []string, index int) string
}

// File is one settings file, held in memory. A path names a setting in it by its keys, outermost first.
type File struct {
	format format
	// bom is the file's byte order mark, or empty. text is all that follows it.
	bom, text string
	// root is what text decodes to.
	root any
}

// Parse picks the format by the file's name. Blank text has no settings.
func Parse(name string, content []byte) (*File, error) {
	if !utf8.Valid(content) || bytes.IndexByte(content, 0) >= 0 {
		return nil, errors.New("it is not UTF-8 text")
	}
	text, hasBOM := strings.CutPrefix(string(content), bom)
	f := &File{format: formatOf(name), text: text}
	if hasBOM {
		f.bom = bom
	}
	var err error
	f.root, err = f.format.decode(f.text)
	return f, err
}

func formatOf(name string) format {
	switch filepath.Ext(name) {
	case ".json", ".jsonc":
		return jsonFormat{}
	case ".toml":
		return tomlFormat{}
	case ".yaml":
		return yamlFormat{}
	}
	return linesFormat{}
}

// Bytes is the file as it now stands.
func (f *File) Bytes() []byte { return []byte(f.bom + f.text) }

// Get returns the setting at path, or nil.
func (f *File) Get(path ...string) any {
	value, existingKeys := walk(f.root, path)
	if existingKeys < len(path) {
		return nil
	}
	return value
}

// Has reports whether there is a setting at path, even one that is null.
func (f *File) Has(path []string) bool { return f.ExistingKeys(path) == len(path) }

// ExistingKeys counts the keys at the start of path that exist.
func (f *File) ExistingKeys(path []string) int {
	_, existingKeys := walk(f.root, path)
	return existingKeys
}

// Set puts value at path, in place of what is there. It makes any tables that are missing on the way.
func (f *File) Set(path []string, value any) error {
	if err := f.Delete(path); err != nil {
		return err
	}
	parent, existingKeys := walk(f.root, path)
	if _, isTable := parent.(Object); !isTable && parent != nil {
		return fmt.Errorf("%s is not a table of settings", Name(path[:existingKeys]))
	}
	return f.acceptEdit(f.format.insert(f.text, path, existingKeys, value), path, value)
}

// Delete removes the setting at path, if there is one.
func (f *File) Delete(path []string) error {
	if !f.Has(path) {
		return nil
	}
	return f.acceptEdit(f.format.remove(f.text, path), path, nil)
}

// DeleteIfEmpty removes the table or list at path if it holds nothing, not even a comment.
func (f *File) DeleteIfEmpty(path []string) (deleted bool) {
	if !Empty(f.Get(path...)) {
		return false
	}
	trial := *f
	if err := trial.Delete(path); err != nil {
		return false
	}
	if countCommentMarks(trial.text) < countCommentMarks(f.text) {
		return false
	}
	*f = trial
	return true
}

// countCommentMarks also counts marks inside strings. That is good enough to tell whether an edit has lost one.
func countCommentMarks(text string) int {
	return strings.Count(text, "#") + strings.Count(text, "//") + strings.Count(text, "/*")
}

// Append adds an item to the list at path, and makes that list if there is none.
func (f *File) Append(path []string, item any) error {
	switch list := f.Get(path...).(type) {
	case nil:
		return f.Set(path, []any{item})
	case []any:
		return f.acceptEdit(f.format.appendItem(f.text, path, item), path, append(slices.Clone(list), item))
	}
	return fmt.Errorf("%s is not a list", Name(path))
}

// DeleteItem removes an item from the list at path. The item must exist.
func (f *File) DeleteItem(path []string, index int) error {
	list, _ := f.Get(path...).([]any)
	shorter := slices.Delete(slices.Clone(list), index, index+1)
	return f.acceptEdit(f.format.removeItem(f.text, path, index), path, shorter)
}

// acceptEdit makes edited the file's text, if its only change in meaning is that path now holds value.
func (f *File) acceptEdit(edited string, path []string, value any) error {
	unsafe := fmt.Errorf("%s is written in a way that wigwag cannot change safely", Name(path))
	got, err := f.format.decode(edited)
	if err != nil {
		return unsafe
	}
	want := withValue(f.root, path, value)
	if Text(withoutEmpty(got)) != Text(withoutEmpty(want)) {
		return unsafe
	}
	f.text, f.root = edited, got
	return nil
}

// SavedLike gives content the BOM and line ends of old. Hosts' own commands drop both.
func SavedLike(old, content []byte) []byte {
	if crlf := []byte("\r\n"); bytes.Contains(old, crlf) && !bytes.Contains(content, crlf) {
		content = bytes.ReplaceAll(content, []byte("\n"), crlf)
	}
	if bytes.HasPrefix(old, []byte(bom)) && !bytes.HasPrefix(content, []byte(bom)) {
		return append([]byte(bom), content...)
	}
	return content
}
