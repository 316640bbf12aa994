package mail

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
)

// Relay is the [Mailer] that submits over SMTP.
type Relay struct{ Server Server }

// Send hands over one mail. It gives the mail up only if the relay refuses its content
// for good. Any other refusal would meet the next mail too, so all wait until it is put right.
func (r Relay) Send(ctx context.Context, letter Letter) Outcome {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	failed := func(format string, err error) Outcome {
		return Outcome{Detail: fmt.Sprintf(format, r.Server.describeBy(ctx, err))}
	}
	client, refused := r.beginMail(ctx, letter.From)
	if refused != nil {
		return failed(refused.what+" (%s). Mail waits; check "+refused.settings+".", refused.cause)
	}
	if err := client.Rcpt(letter.To, nil); err != nil {
		return failed("The relay refused the agent's address (%s). Mail waits; if the agent has moved, replace its key.", err)
	}
	data, err := client.Data()
	if err != nil {
		return failed("The relay takes no mail just now (%s). Mail waits; check the account's quota.", err)
	}
	if err := transmit(data, letter); err != nil {
		if isPermanent(err) {
			return Outcome{Final: true, AtContent: true, Detail: fmt.Sprintf("The relay refused this mail for good (%s). Post the message again once that is put right.", r.Server.describe(err))}
		}
		outcome := failed("The relay did not take the mail (%s). It is tried again.", err)
		outcome.AtContent = true
		return outcome
	}
	_ = client.Quit() // The mail is taken, whatever comes of this.
	return Outcome{OK: true, Detail: "The relay took it."}
}

// A setupFailure is one that lies in the relay's settings, and so would meet every mail.
type setupFailure struct {
	// what begins a sentence, and settings names those to check.
	what, settings string
	cause          error
}

// beginMail signs in and names the sender. The connection ends with ctx.
func (r Relay) beginMail(ctx context.Context, from string) (*smtp.Client, *setupFailure) {
	client, err := r.connect(ctx, from)
	if err != nil {
		return nil, &setupFailure{"The relay cannot be reached safely", "--smtp-relay", err}
	}
	if err := r.signIn(client); err != nil {
		return nil, &setupFailure{"The relay refused the sign-in", "the user in --smtp-relay, and WIGWAG_SMTP_PASSWORD", err}
	}
	if err := client.Mail(from, nil); err != nil {
		return nil, &setupFailure{"The relay refused the sender", "--mail-address", err}
	}
	return client, nil
}

// isPermanent reports whether the relay answered with a 5xx code, which means that trying again will not help.
func isPermanent(err error) bool {
	refusal, ok := errors.AsType[*smtp.SMTPError](err)
	return ok && refusal.Code >= 500
}

// connect greets the relay with the domain of from, which the settings allow only in ASCII.
func (r Relay) connect(ctx context.Context, from string) (*smtp.Client, error) {
	_, domain, _ := strings.Cut(from, "@")
	conn, err := r.Server.dial(ctx)
	if err != nil {
		return nil, err
	}
	if r.Server.security == startTLS {
		conn, err = switchToTLS(conn, domain, r.Server.tlsConfig())
		if err != nil {
			return nil, err
		}
	}
	client := smtp.NewClient(conn)
	return client, client.Hello(domain)
}

func (r Relay) signIn(client *smtp.Client) error {
	user, password := r.Server.user, r.Server.password
	if user == "" {
		return nil
	}
	offersOnlyLogin := client.SupportsAuth(sasl.Login) && !client.SupportsAuth(sasl.Plain)
	if offersOnlyLogin {
		return client.Auth(sasl.NewLoginClient(user, password))
	}
	return client.Auth(sasl.NewPlainClient("", user, password))
}

// transmit leaves data open if the mail is not whole, since closing tells the relay to send it.
func transmit(data io.WriteCloser, letter Letter) error {
	if err := compose(data, letter); err != nil {
		return err
	}
	return data.Close()
}
