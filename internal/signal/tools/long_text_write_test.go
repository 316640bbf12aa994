package tools_test

import (
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

func TestACutTextIsNotEditedAndAnEmptyOneNotQuoted(t *testing.T) {
	f := newFixture(t)
	whole := strings.Repeat("rope ", 500)
	own := f.receive(fake.SentTo(fake.Alice).LongText(whole, whole[:2000], nil))
	f.call("message_edit", `{"chat":"$alice","id":%q,"text":"ropes"}`, own).fails(fault.InvalidArgument, "lose the rest")
	empty := f.receive(fake.From(fake.Alice).LongText(whole, "", nil))
	f.call("message_send", `{"chat":"$alice","reply_to":%q,"text":"what?"}`, empty).fails(fault.InvalidArgument, "no text or file")
	f.wantWrites(0)
}
