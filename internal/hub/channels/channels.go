// Package channels lists the hub's channels, and is the one place that makes a hub.
//
// Every process gets all of them, so a message that a command posts queues the
// same deliveries as one that is posted through the server. To add a channel,
// implement [hub.Channel] in a package of its own and name it in [NewHub].
package channels

import (
	"reflect"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/mail"
	"github.com/wigwag-mcp/wigwag/internal/hub/push"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/hub/wake"
)

// Config gives the channels their ways out. With the zero value they queue
// deliveries as usual, and leave it to another process to make them.
type Config struct {
	Waker  wake.Waker
	Pusher push.Pusher
	Mail   mail.Config
}

// NewHub returns a hub on s with every channel. A process that serves it also calls [hub.Hub.Run].
func NewHub(s *store.Store, options hub.Options, config Config) *hub.Hub {
	return hub.New(s, options, []hub.ChannelOpener{
		wake.Opener(config.Waker),
		push.Opener(config.Pusher),
		mail.Opener(config.Mail),
	})
}

// Extras lists, for each view that has [hub.Extras], the structs that can be in
// there. It lets a schema describe the view's whole JSON object.
var Extras = map[reflect.Type][]reflect.Type{
	reflect.TypeFor[hub.AgentInfo](): {reflect.TypeFor[wake.AgentExtra](), reflect.TypeFor[mail.AgentExtra]()},
	reflect.TypeFor[hub.Setup]():     {reflect.TypeFor[mail.SetupExtra]()},
	reflect.TypeFor[hub.Recipient](): {reflect.TypeFor[mail.RecipientExtra]()},
}
