package signalclitest

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

const (
	// longText is the length in bytes past which text is uploaded as a file.
	longText = 2000
	// longestString is the longest that signal-cli's JSON parser reads.
	longestString = 20_000_000
)

var (
	// rangeArgument is "start:length:value", the form of a mention and of a style.
	rangeArgument = regexp.MustCompile(`^\d+:\d+:(.+)$`)
	uuidShape     = regexp.MustCompile(`^(PNI:)?[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$`)
	styles        = []string{"BOLD", "ITALIC", "SPOILER", "STRIKETHROUGH", "MONOSPACE"}
)

// send answers the method of that name. Its checks come in signal-cli's order, and use signal-cli's words.
func (w *World) send(owner Person, call *Call) (any, *refusal) {
	if slices.ContainsFunc(call.List("attachment"), func(file string) bool { return len(file) > longestString }) {
		return nil, refuse(signalcli.CodeInternal, "An internal server error has occurred.")
	}
	for _, key := range []string{"editTimestamp", "quoteTimestamp"} {
		if refused := checkTimestamp(call, key); refused != nil {
			return nil, refused
		}
	}
	if refused := checkContent(call); refused != nil {
		return nil, refused
	}
	needsUpload := len(call.Text("message")) > longText || len(call.List("attachment")) > 0
	if w.offline && needsUpload {
		return nil, refuse(signalcli.CodeInternal, "Failed to send message: Closed unexpectedly (SocketException) (UnexpectedErrorException)")
	}
	return w.write(owner, call, recipientsWithSelf(owner, call))
}

func checkContent(call *Call) *refusal {
	for _, mention := range slices.Concat(call.List("mention"), call.List("quoteMention")) {
		if !rangeArgument.MatchString(mention) {
			return userError("Invalid mention syntax (%s) expected 'start:length:recipientNumber'", mention)
		}
	}
	for _, style := range slices.Concat(call.List("textStyle"), call.List("quoteTextStyle")) {
		match := rangeArgument.FindStringSubmatch(style)
		if match == nil {
			return userError("Invalid textStyle syntax (%s) expected 'start:length:STYLE'", style)
		}
		if !slices.Contains(styles, match[1]) {
			return userError("Invalid style: %s", match[1])
		}
	}
	for _, file := range call.List("attachment") {
		sent, err := readAttachment(file)
		if err != nil {
			return refuse(signalcli.CodeInternal, "Failed to send message: "+file+": "+file+
				" (No such file or directory) (AttachmentInvalidException) (UnexpectedErrorException)")
		}
		call.Files = append(call.Files, sent)
	}
	if call.Params["quoteTimestamp"] != nil && call.Text("quoteAuthor") == "" {
		return userError("Quote author parameter is missing")
	}
	if call.Text("message") == "" && call.Text("sticker") == "" && len(call.List("attachment")) == 0 {
		return userError("Sending empty message is not allowed, either a message, attachment or sticker must be given.")
	}
	return nil
}

// checkTimestamp refuses a timestamp that Java does not read as a Long: a string, or a number that fits an Integer.
func checkTimestamp(call *Call, key string) *refusal {
	if call.Params[key] == nil || call.Int(key) > math.MaxInt32 {
		return nil
	}
	class := "String"
	if _, isNumber := call.Params[key].(json.Number); isNumber {
		class = "Integer"
	}
	return refuse(signalcli.CodeInternal, fmt.Sprintf("class java.lang.%[1]s cannot be cast to class java.lang.Long "+
		"(java.lang.%[1]s and java.lang.Long are in module java.base of loader 'bootstrap') (ClassCastException)", class))
}

// sendTargeted answers the methods that act on an earlier message: a reaction and a delete.
func (w *World) sendTargeted(owner Person, call *Call) (any, *refusal) {
	if call.Params["targetTimestamp"] == nil {
		return nil, refuse(signalcli.CodeInternal,
			`Cannot invoke "java.lang.Long.longValue()" because "targetTimestamp" is null (NullPointerException)`)
	}
	if refused := checkTimestamp(call, "targetTimestamp"); refused != nil {
		return nil, refused
	}
	return w.write(owner, call, recipientsWithSelf(owner, call))
}

func (w *World) sendTyping(owner Person, call *Call) (any, *refusal) {
	return w.write(owner, call, namedRecipients(call))
}

// namedRecipients are the people that a call names, with "u:" before a username.
func namedRecipients(call *Call) []string {
	recipients := call.List("recipient")
	for _, name := range call.List("username") {
		recipients = append(recipients, "u:"+name)
	}
	return recipients
}

// recipientsWithSelf is [namedRecipients] for a method that also takes noteToSelf.
func recipientsWithSelf(owner Person, call *Call) []string {
	if call.Bool("noteToSelf") {
		return append(namedRecipients(call), owner.Number)
	}
	return namedRecipients(call)
}

// write sends to recipients and to the call's groups, and stores what became of that in call.Sent.
func (w *World) write(owner Person, call *Call, recipients []string) (any, *refusal) {
	groupIDs := call.List("groupId")
	if len(recipients) == 0 && len(groupIDs) == 0 {
		return nil, userError("No recipients given")
	}
	var results []signalcli.Result
	for _, id := range recipients {
		address, refused := w.addressOf(owner, id)
		if refused != nil {
			return nil, refused
		}
		results = append(results, w.resultFor(address))
	}
	for _, id := range groupIDs {
		group, refused := w.findGroup(id)
		if refused != nil {
			return nil, refused
		}
		for _, member := range group.Members {
			if member.UUID == owner.UUID {
				continue
			}
			result := w.resultFor(signalcli.Address{UUID: member.UUID, Number: member.Number})
			result.GroupID = id
			results = append(results, result)
		}
	}
	call.Sent = signalcli.Sent{Timestamp: nextTimestamp(), Results: results}
	return call.Sent, failureOf(call.Sent)
}

// addressOf returns all that is known of a recipient. Of a stranger, that is only the id itself.
func (w *World) addressOf(owner Person, id string) (signalcli.Address, *refusal) {
	if id == owner.Number || id == owner.UUID {
		return signalcli.Address{UUID: owner.UUID, Number: owner.Number}, nil
	}
	if address, known := w.findPerson(id); known {
		return address, nil
	}
	if uuidShape.MatchString(id) {
		return signalcli.Address{UUID: id}, nil
	}
	if username, ok := strings.CutPrefix(id, "u:"); ok {
		return signalcli.Address{Username: username}, nil
	}
	if !strings.ContainsAny(id, "0123456789") {
		return signalcli.Address{}, userError("Invalid phone number '%s': No valid characters found.", id)
	}
	return signalcli.Address{Number: id}, nil
}

func (w *World) findGroup(id string) (signalcli.Group, *refusal) {
	_, err := base64.StdEncoding.DecodeString(id)
	if offset, ok := errors.AsType[base64.CorruptInputError](err); ok {
		illegal := id[min(int(offset), len(id)-1)]
		return signalcli.Group{}, userError("Invalid group id: Failed to decode groupId (must be base64) %q: Illegal base64 character %x", id, illegal)
	}
	i := slices.IndexFunc(w.groups, func(group signalcli.Group) bool { return group.ID == id })
	if i < 0 {
		return signalcli.Group{}, userError("Group not found: %s", id)
	}
	group := w.groups[i]
	if !group.IsMember {
		return signalcli.Group{}, userError("User is not a member in group: %s (%s)", group.Name, id)
	}
	return group, nil
}

// resultFor is what becomes of a write to one person. It succeeds unless the test has arranged otherwise.
func (w *World) resultFor(address signalcli.Address) signalcli.Result {
	result := w.results[address.UUID]
	result.RecipientAddress = address
	result.GroupID = ""
	switch {
	case address.UUID == "":
		result.Type = signalcli.UnregisteredFailure
	case w.offline:
		result.Type = signalcli.NetworkFailure
	case w.untrusted[address.UUID] != nil:
		result.Type = signalcli.IdentityFailure
	case result.Type == "":
		result.Type = signalcli.Success
	}
	return result
}

// failureOf returns the error of a write that reached nobody, and otherwise nil.
func failureOf(sent signalcli.Sent) *refusal {
	total := len(sent.Results)
	countByType := map[string]int{}
	for _, result := range sent.Results {
		countByType[result.Type]++
	}
	if total == 0 || countByType[signalcli.Success] > 0 {
		return nil
	}
	failure := refuse(signalcli.CodeUser, "Failed to send message")
	switch total {
	case countByType[signalcli.IdentityFailure]:
		failure = refuse(signalcli.CodeUntrustedKey, "Failed to send message due to untrusted identities")
	case countByType[signalcli.RateLimitFailure]:
		failure = refuse(signalcli.CodeRateLimit, "Failed to send message due to rate limiting")
	}
	failure.Data = object{"response": sent}
	return failure
}
