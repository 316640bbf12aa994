package settings

import (
	"errors"
	"fmt"
	"net/mail"
	"net/url"
	"strings"
	"unicode"
)

// The settings for agents that chat by email. The passwords have no flags, since other users can read a command line.
var (
	MailAddress  = Setting[string]{Spec{Name: "mail-address", Usage: "let agents join and chat by email to this `ADDRESS`, which must take a +tag"}, optional(parseMailAddress)}
	SMTPRelay    = Setting[*url.URL]{Spec{Name: "smtp-relay", Usage: "send email through this `URL`: smtp[s]://user@host:port"}, mailServer("smtp")}
	IMAP         = Setting[*url.URL]{Spec{Name: "imap", Usage: "read email from the mailbox at this `URL`: imap[s]://user@host:port"}, mailServer("imap")}
	SMTPPassword = Setting[string]{Spec{Name: "smtp-password", Password: true, Usage: "the relay's password"}, parseText}
	IMAPPassword = Setting[string]{Spec{Name: "imap-password", Password: true, Usage: "the mailbox's password"}, parseText}
)

// maxMailName leaves room for a token in the 64 characters that may stand before the @.
const maxMailName = 33

// parseMailAddress returns the bare address in lower case.
func parseMailAddress(text string) (string, error) {
	notPlain := fmt.Errorf("%q is no plain email address; write it as hub@example.org, in ASCII, and an international domain as xn--…", text)
	parsed, err := mail.ParseAddress(text)
	if err != nil {
		return "", notPlain
	}
	isASCII := !strings.ContainsFunc(parsed.String(), func(r rune) bool { return r > unicode.MaxASCII })
	// An address that needs quotes, such as "a b"@example.org, loses them in parsing.
	isUnquoted := strings.Contains(text, parsed.Address)
	if !isASCII || !isUnquoted {
		return "", notPlain
	}
	name, _, _ := strings.Cut(parsed.Address, "@")
	if strings.Contains(name, "+") || len(name) > maxMailName {
		return "", fmt.Errorf("wigwag adds a + and a token to %q; give an address with no + and at most %d characters before the @", text, maxMailName)
	}
	return strings.ToLower(parsed.Address), nil
}

// mailServer returns the parser for the URL of an "smtp" or "imap" server. That gives
// nil if the setting is unset. Its errors never repeat the text, which may hold a password.
func mailServer(scheme string) func(string) (*url.URL, error) {
	return func(text string) (*url.URL, error) {
		if text == "" {
			return nil, nil
		}
		malformed := fmt.Errorf("write it as %[1]ss://user@host:port, or %[1]s://user@host:port for STARTTLS", scheme)
		u, err := url.Parse(text)
		if err != nil {
			return nil, malformed
		}
		rightScheme := u.Scheme == scheme || u.Scheme == scheme+"s"
		endsAtHost := strings.Trim(u.Path, "/") == "" && u.RawQuery == ""
		if !rightScheme || u.Hostname() == "" || !endsAtHost {
			return nil, malformed
		}
		if _, has := u.User.Password(); has {
			return nil, fmt.Errorf("take the password out of the URL, and set WIGWAG_%s_PASSWORD", strings.ToUpper(scheme))
		}
		if scheme == "imap" && u.User.Username() == "" {
			return nil, errors.New("name the mailbox's user, as in imaps://user@host")
		}
		return u, nil
	}
}
