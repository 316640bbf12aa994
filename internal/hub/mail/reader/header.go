package reader

import (
	"slices"
	"strings"

	"github.com/emersion/go-message"
	"github.com/emersion/go-message/mail"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

var (
	bracketedID      = text.LazyRegexp(`<([^<>\s\pC]+)>`)
	bareAddress      = text.LazyRegexp(`[^\s\pC<>()\[\],;:"@]+@[^\s\pC<>()\[\],;:"@]+`)
	automaticSubject = text.LazyRegexp(`(?i)^(auto(matic)?[ -]?(reply|response)|out of (the )?office( auto ?reply)?|automatische antwort|réponse automatique|respuesta automática|自動応答) ?[:：]`)
)

func readHeader(h message.Header) Mail {
	subject, _ := h.Text("Subject") // undecoded if its charset is unknown
	m := Mail{From: author(h), MessageID: messageID(h), Subject: oneLine(subject)}
	for _, key := range []string{"Delivered-To", "X-Original-To", "Envelope-To", "X-Envelope-To", "X-Delivered-To", "To", "Cc", "Bcc"} {
		for _, value := range h.Values(key) {
			m.Recipients = append(m.Recipients, recipients(value)...)
		}
	}
	m.Recipients = unique(m.Recipients)
	earlier := messageIDs(h.Get("References"))
	slices.Reverse(earlier)
	m.References = unique(append(messageIDs(h.Get("In-Reply-To")), earlier...))
	m.Automatic = isAutomatic(h) || automaticSubject().MatchString(m.Subject)
	return m
}

// author is strict, since the hub compares it with an agent's address.
func author(h message.Header) string {
	values := h.Values("From")
	if len(values) != 1 {
		return ""
	}
	list, err := mail.ParseAddressList(values[0])
	if err != nil || len(list) != 1 || list[0].Address != oneLine(list[0].Address) {
		return ""
	}
	return strings.ToLower(list[0].Address)
}

// recipients is lenient: one bad address in a list must not hide the hub's.
func recipients(value string) []string {
	list, err := mail.ParseAddressList(value)
	if err != nil {
		return bareAddress().FindAllString(strings.ToLower(value), -1)
	}
	var addresses []string
	for _, a := range list {
		addresses = append(addresses, strings.ToLower(oneLine(a.Address)))
	}
	return addresses
}

func messageID(h message.Header) string {
	if ids := messageIDs(h.Get("Message-Id")); len(ids) > 0 {
		return ids[0]
	}
	return ""
}

func messageIDs(value string) []string {
	value = oneLine(value)
	if !strings.Contains(value, "<") {
		value = "<" + value + ">" // scripts often leave the brackets out
	}
	var ids []string
	for _, match := range bracketedID().FindAllStringSubmatch(value, -1) {
		ids = append(ids, match[1])
	}
	return ids
}

// isAutomatic follows RFC 3834, and the headers that older responders set.
func isAutomatic(h message.Header) bool {
	for _, key := range []string{"Auto-Submitted", "X-Autoreply", "X-Autorespond"} {
		for _, value := range h.Values(key) {
			if word := keyword(value); word != "" && word != "no" {
				return true
			}
		}
	}
	for _, key := range []string{"Precedence", "X-Precedence"} {
		if slices.Contains([]string{"auto_reply", "bulk", "junk"}, keyword(h.Get(key))) {
			return true
		}
	}
	return isReport(h) || hasNullSender(h) || isFromMailServer(h)
}

func isReport(h message.Header) bool { return keyword(h.Get("Content-Type")) == "multipart/report" }

func hasNullSender(h message.Header) bool { return strings.TrimSpace(h.Get("Return-Path")) == "<>" }

func isFromMailServer(h message.Header) bool {
	from := author(h)
	if from == "" {
		from = keyword(strings.Trim(h.Get("From"), "<>")) // a server may give no domain
	}
	user, _, _ := strings.Cut(from, "@")
	return user == "mailer-daemon" || user == "postmaster" && hasNullSender(h) || h.Has("X-Failed-Recipients")
}

// keyword is a header's value without its parameters and comments.
func keyword(value string) string {
	if end := strings.IndexAny(value, ";("); end >= 0 {
		value = value[:end]
	}
	return strings.ToLower(strings.TrimSpace(value))
}

func oneLine(text string) string { return strings.Join(strings.Fields(clean(text)), " ") }

func unique(values []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(values, func(value string) bool {
		repeated := seen[value]
		seen[value] = true
		return repeated
	})
}
