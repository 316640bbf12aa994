package signalclitest

import (
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// accountMethods are the JSON-RPC methods that need Signal's server, and that the World therefore answers.
// Each runs under the World's lock, and owner is the account that the call was made for.
var accountMethods = map[string]func(w *World, owner Person, call *Call) (any, *refusal){
	"send":                     (*World).send,
	"sendReaction":             (*World).sendTargeted,
	"remoteDelete":             (*World).sendTargeted,
	"sendTyping":               (*World).sendTyping,
	"listContacts":             (*World).listContacts,
	"listGroups":               (*World).listGroups,
	"getUserStatus":            (*World).getUserStatus,
	"listDevices":              (*World).listDevices,
	"sendSyncRequest":          (*World).sendSyncRequest,
	"trust":                    (*World).trust,
	"submitRateLimitChallenge": (*World).submitChallenge,
}

// findPerson looks someone up by number, uuid or "u:username".
func (w *World) findPerson(id string) (signalcli.Address, bool) {
	for _, contact := range w.contacts {
		isNumber := contact.Number != "" && id == contact.Number
		isUsername := contact.Username != "" && id == "u:"+contact.Username
		if isNumber || isUsername || strings.EqualFold(id, contact.UUID) {
			return signalcli.Address{UUID: contact.UUID, Number: contact.Number, Username: contact.Username}, true
		}
	}
	return signalcli.Address{}, false
}

// listContacts leaves strangers out, unless the call names them or asks for all recipients.
func (w *World) listContacts(_ Person, call *Call) (any, *refusal) {
	wanted := call.List("recipient")
	isListed := func(contact signalcli.Contact) bool {
		if call.Bool("blocked") && !contact.IsBlocked {
			return false
		}
		if len(wanted) > 0 {
			return slices.Contains(wanted, contact.Number) || slices.Contains(wanted, contact.UUID)
		}
		return contact.Name != "" || contact.ProfileSharing || call.Bool("allRecipients")
	}
	listed := []signalcli.Contact{}
	for _, contact := range w.contacts {
		if isListed(contact) {
			listed = append(listed, contact)
		}
	}
	return listed, nil
}

func (w *World) listGroups(_ Person, call *Call) (any, *refusal) {
	wanted := call.List("groupId")
	listed := []signalcli.Group{}
	for _, group := range w.groups {
		if len(wanted) == 0 || slices.Contains(wanted, group.ID) {
			listed = append(listed, group)
		}
	}
	return listed, nil
}

// listDevices follows signal-cli's source, with the network's error as a send was recorded to give it.
func (w *World) listDevices(Person, *Call) (any, *refusal) {
	if w.lockout != "" {
		return nil, refuse(signalcli.CodeIO, "Failed to get linked devices: "+w.lockout)
	}
	if w.offline {
		return nil, refuse(signalcli.CodeIO, "Failed to get linked devices: "+errOffline.Error())
	}
	return []object{{"id": 1, "name": nil, "createdTimestamp": 0, "lastSeenTimestamp": 0}}, nil
}

func (w *World) getUserStatus(_ Person, call *Call) (any, *refusal) {
	if w.lookUpFailure != "" {
		return nil, refuse(signalcli.CodeIO, "Unable to check if users are registered: "+w.lookUpFailure)
	}
	if w.offline {
		return nil, refuse(signalcli.CodeIO, "Unable to check if users are registered: [503]  (NonSuccessfulResponseCodeException)")
	}
	statuses := []signalcli.UserStatus{}
	for _, number := range call.List("recipient") {
		status := signalcli.UserStatus{Recipient: number, Number: number}
		person, known := w.findPerson(number)
		if known && w.results[person.UUID].Type != signalcli.UnregisteredFailure {
			status.UUID = person.UUID
			status.IsRegistered = true
		}
		statuses = append(statuses, status)
	}
	return statuses, nil
}

// sendSyncRequest succeeds, but the phone never answers. To play its answer, deliver a sync message.
func (w *World) sendSyncRequest(Person, *Call) (any, *refusal) { return object{}, nil }

// trust accepts a person's changed key, which releases the messages that were held back.
func (w *World) trust(_ Person, call *Call) (any, *refusal) {
	withoutSpaces := strings.NewReplacer(" ", "").Replace
	given := withoutSpaces(call.Text("verifiedSafetyNumber"))
	mustMatch := !call.Bool("trustAllKnownKeys")
	if mustMatch && given == "" {
		return nil, userError("You need to specify the fingerprint/safety number you have verified with -v SAFETY_NUMBER")
	}
	person, known := w.findPerson(call.Text("recipient"))
	if !known {
		return nil, userError("The user %s is not registered.", call.Text("recipient"))
	}
	key := w.untrusted[person.UUID]
	if key == nil {
		return object{}, nil // Their key has not changed.
	}
	if mustMatch && given != withoutSpaces(key.safetyNumber) {
		return nil, userError("Failed to set the trust for this number, make sure the number and the fingerprint/safety number are correct.")
	}
	w.mailbox = append(w.mailbox, key.held...)
	delete(w.untrusted, person.UUID)
	return object{}, nil
}

// submitChallenge ends the failures that [World.SetResult] set with the challenge as their token. Any captcha will do.
func (w *World) submitChallenge(_ Person, call *Call) (any, *refusal) {
	challenge, captcha := call.Text("challenge"), call.Text("captcha")
	solved := false
	for uuid, result := range w.results {
		if challenge != "" && captcha != "" && result.Token == challenge {
			delete(w.results, uuid)
			solved = true
		}
	}
	if !solved {
		return nil, refuse(signalcli.CodeCaptcha, "Captcha rejected, it may be outdated, already used or solved from a different IP address.")
	}
	return object{}, nil
}
