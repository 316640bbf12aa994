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

// recipientFields starts with those that record delivery, which name the hub even if it was only in Bcc.
var recipientFields = []string{"Delivered-To", "X-Original-To", "Envelope-To", "X-Envelope-To", "X-Delivered-To", "To", "Cc", "Bcc"}

// headerFields fills the fields of a [Mail] that come from its header.
func headerFields(h message.Header) Mail {
	subject, isReadable := headerText(h.Get("Subject"))
	return Mail{
		Recipients:       allRecipients(h),
		From:             author(h),
		MessageID:        messageID(h),
		References:       references(h),
		Subject:          subject,
		isSubjectGarbled: !isReadable,
		Automatic:        isAutomatic(h) || automaticSubject().MatchString(subject),
	}
}

func allRecipients(h message.Header) []string {
	var addresses []string
	for _, field := range recipientFields {
		for _, value := range h.Values(field) {
			addresses = append(addresses, recipients(value)...)
		}
	}
	return unique(addresses)
}

// references lists the mails that this one answers, nearest first.
func references(h message.Header) []string {
	thread := messageIDs(h.Get("References"))
	slices.Reverse(thread)
	return unique(append(messageIDs(h.Get("In-Reply-To")), thread...))
}

// recipients returns the addresses in one field. It is lenient: one bad address in a list must not hide the hub's.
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
		value = "<" + value + ">" // Scripts often leave the brackets out.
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

// hasNullSender reports whether the mail gave no address for bounces, as bounces themselves do not.
func hasNullSender(h message.Header) bool { return strings.TrimSpace(h.Get("Return-Path")) == "<>" }

func isFromMailServer(h message.Header) bool {
	from := author(h)
	if from == "" {
		from = keyword(strings.Trim(h.Get("From"), "<>")) // A server may give no domain.
	}
	user, _, _ := strings.Cut(from, "@")
	// A person can be the postmaster too, but then has an address for bounces.
	isPostmasterReport := user == "postmaster" && hasNullSender(h)
	return user == "mailer-daemon" || isPostmasterReport || h.Has("X-Failed-Recipients")
}

// keyword is a header's value without its parameters and comments.
func keyword(value string) string {
	if end := strings.IndexAny(value, ";("); end >= 0 {
		value = value[:end]
	}
	return strings.ToLower(strings.TrimSpace(value))
}

func oneLine(value string) string { return text.OneLine(clean(value)) }

// unique keeps the first of each value, in order.
func unique(values []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(values, func(value string) bool {
		repeated := seen[value]
		seen[value] = true
		return repeated
	})
}
