package tool

// hostArguments are what hosts add to every call for their own use: Gemini CLI's
// order of calls, and n8n's id of the call.
//
// They are listed by name, since no likeness to ours tells them from an argument
// that a model made up and means to have effect, such as "to" or "dry_run".
var hostArguments = []string{"wait_for_previous", n8nCallID}

const n8nCallID = "toolCallId"

// dropHostArguments removes what the host added to the model's arguments.
func (a arguments) dropHostArguments() {
	if _, fromN8n := a[n8nCallID]; fromN8n {
		a.dropN8nArguments()
	}
	for _, name := range hostArguments {
		delete(a, name)
	}
}

// dropN8nArguments removes the tool's name and the fields of n8n's chat trigger.
// From any other host these could be a model's own, as sessionId for session_id.
func (a arguments) dropN8nArguments() {
	delete(a, "tool")
	if _, fromChat := a["chatInput"]; !fromChat {
		return
	}
	delete(a, "chatInput")
	delete(a, "sessionId")
	// Any other action is the model's, and says what the owner is to approve.
	if a["action"] == "sendMessage" {
		delete(a, "action")
	}
}
