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
	if id, err := account.ParseChat(content); err == nil && !strings.HasPrefix(id, mirror.GroupPrefix) {
		return id, nil
	}
	number, err := text.ParsePhone(content)
	if err != nil {
		return "", fault.Invalid("name the person by the UUID in the error, or by their number with its country code")
	}
	return number, nil
}

var sixtyDigits = regexp.MustCompile(`^[0-9]{60}$`)

// ParseSafetyNumber reads a safety number as a phone shows it.
func ParseSafetyNumber(content string) (string, error) {
	if digits := text.StripPhone(content); sixtyDigits.MatchString(digits) {
		return digits, nil
	}
	return "", fault.Invalid("a safety number has 60 digits; give all twelve groups, in quotes")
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

// Trust accepts a person's new key if it has this safety number, or unchecked if that is empty.
func Trust(ctx context.Context, l label.Label, person, safetyNumber string) error {
	client, err := account.Connect(l)
	if err != nil {
		return err
	}
	if err := client.Trust(ctx, person, safetyNumber); err != nil {
		return explain(l, err, "Nobody was trusted. Check the person, and compare the safety number with them again.")
	}
	return withMirror(ctx, l, func(m *mirror.Mirror) error { return m.Trusted(ctx, person) })
}

// withMirror does nothing for a label that has none.
func withMirror(ctx context.Context, l label.Label, fn func(*mirror.Mirror) error) error {
	m, err := mirror.OpenExisting(ctx, l.MirrorPath(), mirror.Options{})
	if fault.Is(err, fault.NotFound) {
		return nil
	} else if err != nil {
		return err
	}
	defer m.Close()
	return fn(m)
}
