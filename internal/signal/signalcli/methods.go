package signalcli

import "context"

// Version returns the daemon's version.
func (c *Client) Version(ctx context.Context) (string, error) {
	var result struct{ Version string }
	err := c.Call(ctx, "version", nil, &result)
	return result.Version, err
}

// ListAccounts returns the numbers on a multi-account daemon. A single-account one answers [CodeNoMethod].
func (c *Client) ListAccounts(ctx context.Context) (numbers []string, err error) {
	var accounts []struct{ Number string }
	err = c.Call(ctx, "listAccounts", nil, &accounts)
	for _, account := range accounts {
		numbers = append(numbers, account.Number)
	}
	return numbers, err
}

// ListContacts returns everyone signal-cli knows of, strangers and our own account included.
func (c *Client) ListContacts(ctx context.Context) (contacts []Contact, err error) {
	err = c.Call(ctx, "listContacts", Params{"allRecipients": true}, &contacts)
	return contacts, err
}

// ListBlocked returns the people whom the account has blocked.
//
// signal-cli reads them from its own disk. It then fetches those of their profiles that are over six
// hours old, and ignores a failure of that. Asked about one person, it would fetch a profile every time.
func (c *Client) ListBlocked(ctx context.Context) (contacts []Contact, err error) {
	err = c.Call(ctx, "listContacts", Params{"allRecipients": true, "blocked": true}, &contacts)
	return contacts, err
}

// ListGroups returns every group or, given ids, those groups fetched anew from Signal.
func (c *Client) ListGroups(ctx context.Context, ids ...string) (groups []Group, err error) {
	err = c.Call(ctx, "listGroups", Params{"detailed": true, "groupId": ids}.withoutZeros(), &groups)
	return groups, err
}

// GetUserStatus asks Signal whether these numbers are on it.
func (c *Client) GetUserStatus(ctx context.Context, numbers ...string) (statuses []UserStatus, err error) {
	err = c.Call(ctx, "getUserStatus", Params{"recipient": numbers}.withoutZeros(), &statuses)
	return statuses, err
}

// Trust accepts a person's changed key if it has this safety number, or unchecked if that is empty.
func (c *Client) Trust(ctx context.Context, recipient, safetyNumber string) error {
	params := Params{"recipient": recipient, "verifiedSafetyNumber": safetyNumber, "trustAllKnownKeys": safetyNumber == ""}
	return c.Call(ctx, "trust", params.withoutZeros(), nil)
}

// SubmitRateLimitChallenge answers a [Result.Token] with a solved captcha.
func (c *Client) SubmitRateLimitChallenge(ctx context.Context, challenge, captcha string) error {
	return c.Call(ctx, "submitRateLimitChallenge", Params{"challenge": challenge, "captcha": captcha}, nil)
}
