package settings

import (
	"errors"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// This file reads the part of a settings line after the =: quotes, escapes, comments and $VARIABLES.

// asWritten is the advice that ends most of these errors.
const asWritten = "put it in 'single quotes' to have it taken as written"

var (
	errNotText     = errors.New("this is not UTF-8 text; save the file as UTF-8")
	errOpenQuote   = errors.New("a quote is not closed, or text follows it; write the whole value inside one pair of straight quotes, on one line")
	errTwoSettings = errors.New("two settings seem to share this line; give each its own")
	errBackslash   = errors.New(`a \ here may be an escape or part of the value; write the value without escapes, and ` + asWritten)
	errComment     = errors.New("a # after a space may start a comment or be part of the password; move the comment, or " + asWritten)
	errCurlyQuote  = errors.New("the curly quote may be part of the password; use straight quotes round it")
	errCommand     = errors.New("this file runs no commands; write the value out, or " + asWritten)
	errVariable    = errors.New("it names a $VARIABLE that no earlier line sets; write the value out, or " + asWritten)
	errTooLong     = errors.New("with its $VARIABLES filled in, it is over 1 MiB; shorten it")
)

// thenComment is what may follow a closing quote.
const thenComment = `[\s\pZ]*(?:#.*)?$`

var (
	singleQuoted = text.LazyRegexp(`^'([^']*)'` + thenComment)
	// doubleQuoted fills one of two groups. The second is for a Windows path that ends in a backslash.
	doubleQuoted = text.LazyRegexp(`^"(?:((?:[^"\\]|\\.)*)|([^"]*))"` + thenComment)
	// curlyQuoted fills one of two groups, for double and single quotes. An editor may have curled one of a pair, or both.
	curlyQuoted = text.LazyRegexp(`^(?:["“”„«»]([^"“”„«»]*)["“”«»]|['‘’‚]([^'‘’‚]*)['‘’])` + thenComment)
	comment     = text.LazyRegexp(`[\s\pZ]#.*`)
	backslashed = text.LazyRegexp(`\\.?`)
	variable    = text.LazyRegexp(`\$(?:\{[^}]*\}|[A-Za-z_][A-Za-z0-9_]*)`)
)

const curlyQuotes = "“”„«»‘’‚"

// value returns what the text after a line's = stands for. It refuses text that could mean two things.
func (p *parser) value(spec Spec, written string) (string, error) {
	if !utf8.ValidString(written) {
		return "", errNotText
	}
	text := strings.TrimFunc(written, isBlank)
	if parts := singleQuoted().FindStringSubmatch(text); parts != nil {
		return parts[1], nil
	}
	if parts := doubleQuoted().FindStringSubmatch(text); parts != nil {
		return p.doubleQuotedValue(spec, parts[1]+parts[2])
	}
	first, _ := utf8.DecodeRuneInString(text)
	if spec.Password && strings.ContainsRune(curlyQuotes, first) {
		return "", errCurlyQuote
	}
	if parts := curlyQuoted().FindStringSubmatch(text); parts != nil && !spec.Password {
		return p.doubleQuotedValue(spec, parts[1]+parts[2])
	}
	if strings.ContainsRune(`"'`+curlyQuotes, first) {
		return "", errOpenQuote
	}
	return p.unquotedValue(spec, written)
}

func (p *parser) unquotedValue(spec Spec, written string) (string, error) {
	if spec.Password && comment().MatchString(written) {
		return "", errComment
	}
	text := strings.TrimFunc(comment().ReplaceAllString(written, ""), isBlank)
	if anotherSetting().MatchString(text) {
		return "", errTwoSettings
	}
	if strings.Contains(text, `\$`) {
		return "", errBackslash
	}
	if !spec.Password && strings.Contains(text, `\ `) {
		return "", errBackslash
	}
	return p.expand(spec, text)
}

// doubleQuotedValue takes \\, \" and \$ as a shell does. Any other backslash
// is itself, as in a Windows path. A value with both kinds could be either.
func (p *parser) doubleQuotedValue(spec Spec, text string) (string, error) {
	var escapes, others int
	for _, pair := range backslashed().FindAllString(text, -1) {
		if pair == `\\` || pair == `\"` || pair == `\$` {
			escapes++
		} else {
			others++
		}
	}
	if escapes > 0 && others > 0 {
		return "", errBackslash
	}
	// No line holds a NUL, so one can keep an escaped $ from being expanded.
	unescaped := strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\$`, "\x00").Replace(text)
	value, err := p.expand(spec, unescaped)
	return strings.ReplaceAll(value, "\x00", "$"), err
}

// expand fills in $HOME, and the variables that earlier lines set. It takes no
// others from the environment, which differs between a shell, a service and a host.
func (p *parser) expand(spec Spec, text string) (string, error) {
	if strings.HasPrefix(text, "$(") || strings.HasPrefix(text, "`") {
		return "", errCommand
	}
	mayHoldPassword := spec.Password || strings.Contains(text, "://") || strings.Contains(text, "password=")
	var value strings.Builder
	done := 0
	for _, span := range variable().FindAllStringIndex(text, -1) {
		start, end := span[0], span[1]
		if mayHoldPassword && !plainlyVariable(text, start, end) {
			continue
		}
		replacement := p.variableValue(spec, strings.Trim(text[start:end], "${}"))
		if replacement == "" {
			return "", errVariable
		}
		value.WriteString(text[done:start])
		value.WriteString(replacement)
		done = end
		p.expandedBytes += len(replacement)
		if p.expandedBytes > maxFileSize {
			return "", errTooLong
		}
	}
	return value.String() + text[done:], nil
}

// variableValue returns what $name stands for in a value of spec, or "" if that is unknown.
func (p *parser) variableValue(spec Spec, name string) string {
	if value := p.values[strings.ToUpper(name)]; value != "" {
		return value
	}
	if name == "HOME" && !spec.Password {
		home, _ := os.UserHomeDir()
		return home
	}
	return ""
}

// plainlyVariable tells a variable at text[start:end] from a password with a $ in it.
// A variable has braces, or is in capitals and makes up a whole value or a whole part of a URL.
func plainlyVariable(text string, start, end int) bool {
	const separators = ":/@=&?"
	written := text[start:end]
	if strings.HasPrefix(written, "${") {
		return true
	}
	startsPart := start == 0 || strings.ContainsAny(text[start-1:start], separators)
	endsPart := end == len(text) || strings.ContainsAny(text[end:end+1], separators)
	return startsPart && endsPart && written == strings.ToUpper(written)
}
