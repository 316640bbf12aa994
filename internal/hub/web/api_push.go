package web

import "github.com/wigwag-mcp/wigwag/internal/hub"

func pushRoutes() []route {
	return []route{
		get("/push", "getPush", "The hub's VAPID key, and whether this sign-in has a subscription",
			noBody(func(c call) (hub.PushState, error) {
				return c.owner.PushState(c.ctx)
			})),
		post("/push", "subscribe", "Send Web Push notifications for as long as this sign-in lasts",
			withBody(func(c call, subscription hub.PushSubscription) (done, error) {
				return done{}, c.owner.Subscribe(c.ctx, subscription)
			})),
		remove("/push", "unsubscribe", "Stop this sign-in's notifications",
			noBody(func(c call) (done, error) {
				return done{}, c.owner.Unsubscribe(c.ctx)
			})),
		post("/push/test", "testPush", "Send this sign-in a notification now",
			noBody(func(c call) (hub.PushResult, error) {
				return c.owner.TestPush(c.ctx)
			})),
	}
}
