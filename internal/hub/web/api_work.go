package web

import "github.com/wigwag-mcp/wigwag/internal/hub"

type progressList struct {
	Progress []hub.Progress `json:"progress"`
}

func workRoutes() []route {
	return []route{
		get("/progress", "listProgress", "What your agents are working on now",
			noBody(func(c call) (progressList, error) {
				return progressList{c.owner.Progress()}, nil
			})),
		get("/launch", "getLaunchOffer", "The folders and hosts in which you can start an agent; empty without wigwag up --folders",
			noBody(func(c call) (hub.LaunchOffer, error) {
				return c.owner.LaunchOffer()
			})),
		post("/launch", "launchAgent", "Start an agent in one of those folders, with one of those hosts",
			withBody(func(c call, launch hub.Launch) (hub.AgentInfo, error) {
				return c.owner.Launch(c.ctx, launch)
			})),
	}
}
