package web

import "github.com/wigwag-mcp/wigwag/internal/hub/push"

func pushRoutes() []route {
	return []route{
		get("/push", "getPush", "The hub's VAPID key, and whether this sign-in has a subscription",
			noBody(func(c call) (push.State, error) {
				return push.StateOf(c.ctx, c.owner)
			})),
		post("/push", "subscribe", "Send Web Push notifications for as long as this sign-in lasts",
			withBody(func(c call, subscription push.Subscription) (done, error) {
				return done{}, push.Subscribe(c.ctx, c.owner, subscription)
			})),
		remove("/push", "unsubscribe", "Stop this sign-in's notifications",
			noBody(func(c call) (done, error) {
				return done{}, push.Unsubscribe(c.ctx, c.owner)
			})),
		post("/push/test", "testPush", "Send this sign-in a notification now",
			noBody(func(c call) (push.Result, error) {
				return push.SendTest(c.ctx, c.owner)
			})),
	}
}
