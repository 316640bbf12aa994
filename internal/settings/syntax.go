package settings

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

var (
	// lineEnd is whatever an editor shows as a new line, so that no setting can hide in a comment.
	lineEnd = text.LazyRegexp(`\r\n|[\n\r\v\f\x{85}\x{2028}\x{2029}]`)
	// assignment matches NAME=value, also after export or with a colon. Its groups are the name and the value as written.
	assignment = text.LazyRegexp(`(?s)^(?:(?i:export)[\s\pZ]+)?([\pL\pN_.]+)[\s\pZ]*[=:](.*)$`)
	// anotherSetting finds two lines that have run together.
	anotherSetting = text.LazyRegexp(`(WIGWAG|SIGNAL)_[A-Z0-9_]+ *=`)
)

// A parser reads KEY=value lines. It is written here because the usual
// libraries drop an unknown $NAME, and so part of a path or password, in silence.
type parser struct {
	// values and firstLine go by the name in capitals.
	values    map[string]string
	firstLine map[string]int
	// openQuote is set while another program's quoted value goes on over several lines. It began on openLine.
	openQuote string
	openLine  int
	// expandedBytes counts what variables were replaced by, so that lines which repeat each other cannot fill the memory.
	expandedBytes int
}

// parseFile returns each value by its name in capitals. An error names the
// line and never quotes it, since it may hold a password.
func parseFile(text string) (map[string]string, error) {
	p := parser{values: map[string]string{}, firstLine: map[string]int{}}
	for i, line := range lineEnd().Split(text, -1) {
		if err := p.readLine(i+1, strings.TrimFunc(line, isBlank)); err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	if p.openQuote != "" {
		return nil, fmt.Errorf("line %d: %w", p.openLine, errOpenQuote)
	}
	return p.values, nil
}

// isBlank holds for spaces, and for the invisible characters that pasting or joining files leaves behind.
func isBlank(r rune) bool {
	return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b'
}

func (p *parser) readLine(number int, line string) error {
	if strings.Contains(line, "\x00") {
		return errNotText
	}
	if p.openQuote != "" {
		return p.skipQuoted(line)
	}
	if line == "" || strings.HasPrefix(line, "#") {
		return nil
	}
	parts := assignment().FindStringSubmatch(line)
	if parts == nil {
		return errors.New("this is not KEY=value; write it so, or start it with #")
	}
	name, written := strings.ToUpper(parts[1]), parts[2]
	spec, ours := specNamed(name)
	if !ours {
		return p.readForeign(number, name, written)
	}
	value, err := p.value(spec, written)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return p.set(number, spec, name, value)
}

// set stores a setting's value. It refuses a second, different one, which would drop a filter or a safety setting unseen.
func (p *parser) set(number int, spec Spec, name, value string) error {
	earlier := p.values[name]
	if earlier == "" || earlier == value {
		p.values[name], p.firstLine[name] = value, number
		return nil
	}
	advice := "keep one"
	if spec.List {
		advice = "make them one line, with commas"
	}
	return fmt.Errorf("this and line %d set %s more than once; %s", p.firstLine[name], name, advice)
}

// readForeign reads a line that is no setting of ours, as a project's .env has many. It refuses
// only what could hide one of our settings. It keeps a value that it can read, for later lines to refer to.
func (p *parser) readForeign(number int, name, written string) error {
	value, err := p.value(Spec{}, written)
	if errors.Is(err, errTwoSettings) {
		return err
	}
	p.values[name] = value
	if errors.Is(err, errOpenQuote) {
		if anotherSetting().MatchString(written) {
			return errTwoSettings
		}
		p.openForeignQuote(number, strings.TrimSpace(written))
	}
	return nil
}

// openForeignQuote notes that the value goes on in the next line, if its quote is not closed on this one.
func (p *parser) openForeignQuote(number int, written string) {
	for _, quote := range []string{`"`, `'`} {
		if rest, quoted := strings.CutPrefix(written, quote); quoted && !closes(rest, quote) {
			p.openQuote, p.openLine = quote, number
		}
	}
}

// skipQuoted passes over one more line of another program's value, such as a certificate.
func (p *parser) skipQuoted(line string) error {
	if parts := assignment().FindStringSubmatch(line); parts != nil {
		if _, ours := specNamed(strings.ToUpper(parts[1])); ours {
			return fmt.Errorf("this is inside the quote that line %d opens; close that quote", p.openLine)
		}
	}
	if closes(line, p.openQuote) {
		p.openQuote = ""
	}
	return nil
}

// closes reports whether text holds the quote without a backslash before it.
func closes(text, quote string) bool {
	return strings.Contains(strings.ReplaceAll(text, `\`+quote, ""), quote)
}

// specNamed finds the setting with this variable, ours or a replaced product's.
func specNamed(name string) (Spec, bool) {
	for _, setting := range All {
		if spec := setting.Describe(); slices.Contains(spec.variables(), name) {
			return spec, true
		}
	}
	return Spec{}, false
}
