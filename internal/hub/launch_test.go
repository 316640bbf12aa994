package hub_test

import (
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
)

func TestOnlyOneOwnerLaunchesAndOnlyWhatIsOffered(t *testing.T) {
	t.Parallel()
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ctx, offered := t.Context(), hub.Launch{Folder: "/code/shop", Host: "claude", Name: "shop"}
		cannotLaunch := func(owner *hub.Owner) {
			t.Helper()
			equal(t, must(owner.LaunchOffer()), hub.LaunchOffer{Folders: []string{}, Hosts: []hub.LaunchHost{}})
			refused(t, errOf(owner.Launch(ctx, offered)), fault.Forbidden, "--folders")
		}
		cannotLaunch(h.Owner)
		launcher := &hubtest.Launcher{Folder: offered.Folder, AgentID: h.Connect("shop").ID()}
		h.Owner.OfferLaunching(launcher)
		cannotLaunch(must(h.AddOwner(ctx, "Kim")))

		signedIn := must(h.SignInWithToken(ctx, h.Token()))
		equal(t, must(signedIn.LaunchOffer()).Folders, []string{offered.Folder})
		for _, folder := range []string{"", "/code", "/code/shop/", "/code/shop/..", "/code/shop/sub", "/code/SHOP", "shop"} {
			refused(t, errOf(signedIn.Launch(ctx, hub.Launch{Folder: folder, Host: "claude"})), fault.InvalidArgument, "folder")
		}
		for _, host := range []string{"", "sh", "claude --yolo", "Claude Code"} {
			refused(t, errOf(signedIn.Launch(ctx, hub.Launch{Folder: offered.Folder, Host: host})), fault.InvalidArgument, "host")
		}
		equal(t, must(signedIn.Launch(ctx, offered)).Name, "shop")
		equal(t, launcher.Launched, []hub.Launch{offered})
	})
}
