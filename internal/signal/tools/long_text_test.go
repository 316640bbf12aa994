package tools_test

import (
	"strings"
	"testing"

	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

func TestEveryReadMarksATextThatCameCut(t *testing.T) {
	f := newFixture(t)
	whole := strings.Repeat("rope ", 500)
	id := f.receive(fake.From(fake.Alice).LongText(whole, "rope", nil))
	const marked = `{"text":"rope","text_cut":true,"cut_note":"~did not arrive"}`
	f.call("chat_read", `{"method":"view","chat":"$alice"}`).has(`{"messages":[%s]}`, marked)
	f.call("chat_read", `{"method":"search","query":"rope"}`).has(`{"messages":[%s]}`, marked)
	f.call("chat_read", `{"method":"around","chat":"$alice","id":%q}`, id).has(`{"messages":[%s]}`, marked)
	f.call("chat_read", `{"method":"list","query":"alice","last":true}`).has(`{"chats":[{"last_message":%s}]}`, marked)
	f.call("chat_read", `{"method":"message","chat":"$alice","id":%q}`, id).has(`{"part":%s}`, marked)

	f.receive(fake.From(fake.Alice).Text("short").Editing(sentOf(id)))
	f.call("chat_read", `{"method":"view","chat":"$alice"}`).has(`{"messages":[{"text_cut":"-","earlier_versions":[{"text_cut":true}]}]}`)
}
