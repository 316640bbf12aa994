package livetest

import (
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// linkSignal gives the desk Robin's account on the fake signal-cli, with every Signal tool turned on.
func (d *desk) linkSignal() *fake.World {
	d.t.Helper()
	world := fake.New(d.t)
	linked := world.LinkedLabel(label.Default)
	world.ServeLabel(linked)
	history := testenv.Must(mirror.Open(d.t.Context(), linked.MirrorPath(), mirror.Options{}))
	testenv.Check(d.t, history.Claim(d.t.Context(), fake.Robin.UUID, fake.Robin.Number))
	var contacts []mirror.Contact
	for _, person := range []fake.Person{fake.Alice, fake.Bo} {
		contacts = append(contacts, mirror.Contact{ID: person.UUID, Number: person.Number, Name: person.Name})
	}
	testenv.Check(d.t, history.Refresh(d.t.Context(), contacts, nil))
	testenv.Check(d.t, history.Close())
	d.write(".config/wigwag/settings.env", "WIGWAG_TOOLSETS=all\nWIGWAG_STATE_DIR="+world.StateDir+"\n")
	return world
}

// sentTo returns the text of each message that went to a person.
func sentTo(world *fake.World, person fake.Person) []string {
	var texts []string
	for _, call := range world.Calls("send") {
		if slices.Contains(call.List("recipient"), person.UUID) {
			texts = append(texts, call.Text("message"))
		}
	}
	return texts
}
