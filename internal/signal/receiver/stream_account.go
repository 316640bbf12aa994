package receiver

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// claimedNumberKey is the key, in the mirror's meta table, of the SIGNAL_SENDER for which the mirror was claimed.
const claimedNumberKey = "daemon_number"

var errNoSuchAccount = retryableError{errors.New("the daemon does not have the account of SIGNAL_SENDER, or it was unlinked; check that number")}

// claimMirror checks that an existing daemon has our account, and ties the mirror to that account's UUID.
// It also learns whether the daemon serves a single account.
func (s *streamReceiver) claimMirror(ctx context.Context) error {
	claimed, err := s.mirror.Meta(ctx, claimedNumberKey)
	if err != nil {
		return err
	}
	accounts := s.probeAccounts(ctx)
	s.singleAccount = accounts.single
	if claimed == s.daemon.Number && !accounts.lacksOurs {
		return nil
	}

	uuid, err := s.ownUUID(ctx)
	if err != nil {
		return err
	}
	if err := s.mirror.Claim(ctx, uuid, s.daemon.Number); err != nil {
		return err
	}
	return s.mirror.SetMeta(ctx, claimedNumberKey, s.daemon.Number)
}

// ownUUID finds our account among its own contacts, since no other call tells its UUID.
func (s *streamReceiver) ownUUID(ctx context.Context) (string, error) {
	contacts, err := s.client.ListContacts(ctx)
	if signalcli.HasCode(err, signalcli.CodeAccount) {
		return "", errNoSuchAccount
	}
	if err != nil {
		return "", retryableError{fmt.Errorf("%w. Check that the daemon runs, and SIGNAL_RPC_URL", err)}
	}
	for _, contact := range contacts {
		if contact.Number == s.daemon.Number && contact.UUID != "" {
			return contact.UUID, nil
		}
	}
	return "", errNoSuchAccount
}

// daemonAccounts is what a daemon tells of its accounts. Both fields are false if it could not be asked.
type daemonAccounts struct {
	// single says that the daemon was started for one account, and so has no list of them.
	single bool
	// lacksOurs says that our number is not listed, which is a multi-account daemon's only sign of an unlinking.
	lacksOurs bool
}

func (s *streamReceiver) probeAccounts(ctx context.Context) daemonAccounts {
	ctx, cancel := context.WithTimeout(ctx, shortCallTimeout)
	defer cancel()
	numbers, err := s.client.ListAccounts(ctx)
	if err != nil {
		return daemonAccounts{single: signalcli.HasCode(err, signalcli.CodeNoMethod)}
	}
	return daemonAccounts{lacksOurs: !slices.Contains(numbers, s.daemon.Number)}
}
