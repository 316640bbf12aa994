package setup

import (
	"context"
	"regexp"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// ParsePerson reads a uuid or a phone number. A name is never taken, since anybody can choose any.
func ParsePerson(content string) (string, error) {
	if id, ok := parseDirectChat(content); ok {
		return id, nil
	}
	number, err := text.ParsePhone(content)
	if err != nil {
		return "", fault.Invalid("name the person by the UUID in the error, or by their number with its country code")
	}
	return number, nil
}

// parseDirectChat reads the id of a chat with one person, which is that person's id.
func parseDirectChat(content string) (id string, ok bool) {
	id, err := account.ParseChat(content)
	if err != nil {
		return "", false
	}
	return id, !strings.HasPrefix(id, mirror.GroupPrefix)
}

var sixtyDigits = regexp.MustCompile(`^[0-9]{60}$`)

// ParseSafetyNumber reads a safety number as a phone shows it.
func ParseSafetyNumber(content string) (string, error) {
	digits := text.StripPhone(content) // People separate these digits as they do a phone number's.
	if !sixtyDigits.MatchString(digits) {
		return "", fault.Invalid("a safety number has 60 digits; give all twelve groups, in quotes")
	}
	return digits, nil
}

// UntrustedSenders lists the senders whose messages are held back until they are trusted.
func UntrustedSenders(ctx context.Context, l label.Label) (people []mirror.Person, err error) {
	err = withMirror(ctx, l, func(m *mirror.Mirror) error {
		status, err := m.Status(ctx)
		people = status.Untrusted
		return err
	})
	return people, err
}

// Trust accepts a person's new key if it has this safety number.
// With an empty safetyNumber, it accepts the key unchecked.
func Trust(ctx context.Context, l label.Label, person, safetyNumber string) error {
	client, err := account.Connect(l)
	if err != nil {
		return err
	}
	if err := client.Trust(ctx, person, safetyNumber); err != nil {
		return withNextStep(l, err, "Nobody was trusted. Check the person, and compare the safety number with them again.")
	}
	return withMirror(ctx, l, func(m *mirror.Mirror) error { return m.Trusted(ctx, person) })
}

// withMirror calls fn with l's mirror. It does nothing if l has no mirror yet.
func withMirror(ctx context.Context, l label.Label, fn func(*mirror.Mirror) error) error {
	m, err := mirror.OpenExisting(ctx, l.MirrorPath(), mirror.Options{})
	if fault.Is(err, fault.NotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	defer m.Close()
	return fn(m)
}
