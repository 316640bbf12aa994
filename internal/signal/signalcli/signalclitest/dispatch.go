package signalclitest

import (
	"os"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// dispatch carries out a well-formed call. The World sees it first, to record it and to play any script.
// The World answers the [accountMethods], and leaves the rest to the daemon. Over HTTP, client is nil.
func (d *daemon) dispatch(call Call, client *peer) Response {
	if !d.implements(call.Method, client) {
		return Response{Error: encode(refuse(signalcli.CodeNoMethod, "Method not implemented"))}
	}
	var owner Person
	if needsAccount(call) {
		var refused *refusal
		owner, refused = d.account(call.Text("account"))
		if refused != nil {
			return Response{Error: encode(refused)}
		}
	}

	for _, path := range call.List("attachment") {
		if !strings.HasPrefix(path, "data:") && !d.canName(path) {
			return Response{Error: encode(refuse(signalcli.CodeInternal, "Failed to send message: "+path+": "+path+
				" (No such file or directory) (AttachmentInvalidException) (UnexpectedErrorException)"))}
		}
	}

	var response Response
	if err := d.world.Call("World.Call", Request{Method: call.Method, Owner: owner, Params: encode(call.Params)}, &response); err != nil {
		return Response{HangUp: true} // The test has ended.
	}
	if response.Result != nil || response.Error != nil || response.HangUp {
		return response
	}

	result, refused := d.answerLocally(call, owner, client)
	if refused != nil {
		return Response{Error: encode(refused)}
	}
	return Response{Result: encode(result)}
}

func (d *daemon) implements(method string, client *peer) bool {
	switch method {
	case "version", "getAttachment":
		return true
	case "listAccounts":
		return !d.singleAccount
	case "subscribeReceive", "unsubscribeReceive":
		return client != nil
	}
	return accountMethods[method] != nil
}

func needsAccount(call Call) bool {
	switch call.Method {
	case "getAttachment":
		return true
	case "subscribeReceive":
		return call.Text("account") != "" // Without one, it subscribes to every account.
	}
	return accountMethods[call.Method] != nil
}

// answerLocally answers the methods that do not need Signal's server.
func (d *daemon) answerLocally(call Call, owner Person, client *peer) (any, *refusal) {
	switch call.Method {
	case "subscribeReceive":
		return d.subscribe(client, owner.Number, explicitFrame), nil
	case "unsubscribeReceive":
		isNamed := func(s *subscription) bool { return s.peer == client && int64(s.id) == call.Int("subscription") }
		if !d.unsubscribe(isNamed) {
			return nil, userError("Unknown subscription id")
		}
		d.receiving.Lock() // The reply waits until a message that is being received has been printed.
		defer d.receiving.Unlock()
		return object{}, nil
	case "getAttachment":
		data, err := os.ReadFile(d.keys.attachmentPath(call.Text("id")))
		if err != nil {
			return nil, userError("Could not find attachment with ID: %s", call.Text("id"))
		}
		return object{"data": data}, nil
	case "listAccounts":
		d.mu.Lock()
		defer d.mu.Unlock()
		numbers := []object{}
		for _, account := range d.accounts {
			numbers = append(numbers, object{"number": account.Number})
		}
		return numbers, nil
	default: // Only "version" is left.
		return object{"version": d.settings.Version}, nil
	}
}

// account returns the account that a call names by number or uuid, or the only one.
// A single-account daemon ignores the name.
func (d *daemon) account(name string) (Person, *refusal) {
	d.mu.Lock()
	defer d.mu.Unlock()
	takesOnlyAccount := d.singleAccount || name == "" && len(d.accounts) == 1
	for _, account := range d.accounts {
		if takesOnlyAccount || name == account.Number || name == account.UUID {
			return account.Person, nil
		}
	}
	if name == "" {
		return Person{}, refuse(signalcli.CodeAccount, "Method requires valid account parameter")
	}
	return Person{}, refuse(signalcli.CodeAccount, "Specified account does not exist")
}
