package cli

import (
	"errors"
	"fmt"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/mail"
	"github.com/wigwag-mcp/wigwag/internal/settings"
)

// mailConfig reads the settings for mail. It returns the zero config where mail is not set up.
func (c *call) mailConfig() (mail.Config, error) {
	address := settings.MailAddress.Get(c.values)
	relayURL := settings.SMTPRelay.Get(c.values)
	mailboxURL := settings.IMAP.Get(c.values)
	if err := c.checkSettings(); err != nil {
		return mail.Config{}, err
	}
	if address == "" && relayURL == nil && mailboxURL == nil {
		return mail.Config{}, nil
	}
	relayPassword := settings.SMTPPassword.Get(c.values)
	mailboxPassword := settings.IMAPPassword.Get(c.values)
	switch {
	case address == "" || relayURL == nil || mailboxURL == nil:
		return mail.Config{}, usageError{errors.New("email needs --mail-address, --smtp-relay and --imap; give all three, or none")}
	case mailboxPassword == "":
		return mail.Config{}, usageError{fmt.Errorf("--imap needs its password; set %s", settings.IMAPPassword.Variable())}
	case relayPassword == "" && relayURL.User.Username() != "":
		return mail.Config{}, usageError{fmt.Errorf("--smtp-relay names a user; set %s", settings.SMTPPassword.Variable())}
	}
	return mail.Config{
		Address: address,
		Mailer:  mail.Relay{Server: mail.NewServer(relayURL, relayPassword)},
		Mailbox: new(mail.NewServer(mailboxURL, mailboxPassword)),
	}, nil
}

// describeMailFaults has a line for each agent whose last mail failed, and one for the mailbox.
func describeMailFaults(agents []hub.AgentInfo) string {
	var sending, mailbox string
	for _, agent := range agents {
		info := mail.InfoOf(agent)
		if info.LastSent != nil && !info.LastSent.OK {
			sending += fmt.Sprintf("\nEmail to %s failed. %s", agent.Name, info.LastSent.Detail)
		}
		if info.MailboxFault != "" {
			mailbox = "\n" + info.MailboxFault // It is the same for every agent.
		}
	}
	return sending + mailbox
}
