package web

import "github.com/wigwag-mcp/wigwag/internal/hub"

type credentialList struct {
	Credentials []hub.Credential `json:"credentials"`
}

type newToken struct {
	Label string `json:"label"`
}

// credentialRoutes manage the ways into an owner's hub. Revoking one also ends the unused
// sign-in links, since whoever held it may have made one to get back in.
func credentialRoutes() []route {
	return []route{
		get("/credentials", "listCredentials", "List signed-in browsers and API tokens",
			noBody(func(c call) (credentialList, error) {
				credentials, err := c.owner.Credentials(c.ctx)
				return credentialList{credentials}, err
			})),
		remove("/credentials/{id}", "revokeCredential", "Revoke a sign-in or token, and every unused sign-in link",
			noBody(func(c call) (done, error) {
				return done{}, c.owner.Revoke(c.ctx, c.id)
			})),
		post("/tokens", "addToken", "Make an API token; it is shown once",
			withBody(func(c call, token newToken) (hub.Token, error) {
				return c.owner.NewToken(c.ctx, token.Label)
			})),
		post("/sign-in-links", "addSignInLink", "Make a one-time sign-in link", noBody(newPhoneLink)),
		post("/sign-out", "signOut", "Revoke the credential that makes this call, and every unused sign-in link", noBody(signOut)),
	}
}
