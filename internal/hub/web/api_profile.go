package web

import "github.com/wigwag-mcp/wigwag/internal/hub"

func profileRoutes() []route {
	return []route{
		get("/me", "getProfile", "Your name, standing instructions and whether you are away",
			noBody(func(c call) (hub.Profile, error) {
				return c.owner.Profile(c.ctx)
			})),
		patch("/me", "updateProfile", "Change your name or standing instructions",
			withBody(func(c call, change hub.ProfileChange) (hub.Profile, error) {
				return c.owner.UpdateProfile(c.ctx, change)
			})),
	}
}
