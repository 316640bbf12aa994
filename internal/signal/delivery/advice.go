package delivery

import (
	"cmp"
	"fmt"
	"regexp"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// This file words the next step after each kind of failure.

// An agent looks into a failure with a tool, and the owner with a command.
var (
	accountCheck = fault.Wording{ForAgent: "signal_account_read", ForOwner: "`wigwag doctor`"}
	contactCheck = fault.Wording{ForAgent: "signal_contact_read", ForOwner: "`wigwag doctor`"}
)

// Reason tells an agent why one person was not reached, and what mends it.
func (j Judge) Reason(result signalcli.Result) string { return j.reason(result).ForAgent }

func (j Judge) reason(result signalcli.Result) fault.Wording {
	var wait string
	if result.RetryAfterSeconds > 0 {
		wait = fmt.Sprintf("wait %d s", result.RetryAfterSeconds)
	}
	limited := result.Type == signalcli.RateLimitFailure
	wantsCaptcha := result.Type == signalcli.ProofRequiredFailure || limited && result.Token != ""
	switch {
	case result.Type == signalcli.IdentityFailure:
		trust := j.command("trust", result.RecipientAddress.UUID)
		return fault.Wordf("their safety number changed; %s can accept it with `%s`", fault.TheUserLower, trust)
	case wantsCaptcha:
		solve := fault.Wordf("Signal wants a captcha; %s can solve it with `%s`", fault.TheUserLower, j.CaptchaCommand(result.Token))
		if wait == "" {
			return solve
		}
		return fault.Wordf("%s, or %s", solve, wait)
	case limited:
		return fault.Wordf("Signal limits how fast this account sends; %s", cmp.Or(wait, "wait a while"))
	case result.Type == signalcli.UnregisteredFailure:
		return fault.Wordf("they are not on Signal, or Signal could not look them up; check with %s", contactCheck)
	case result.Type == signalcli.NetworkFailure:
		return fault.Wordf("the network failed, so it may or may not have arrived")
	}
	return fault.Wordf("signal-cli reported %.60q, so it may or may not have arrived", result.Type)
}

// adviceFor knows the errors that signal-cli gives before it sends anything. For any other, isRefusal is false.
func (j Judge) adviceFor(err *signalcli.RPCError) (code fault.Code, advice fault.Wording, isRefusal bool) {
	switch err.Code {
	case signalcli.CodeUser:
		return fault.InvalidArgument, fault.Wordf("Check the arguments."), true
	case signalcli.CodeAccount:
		return fault.InvalidArgument, fault.Wordf("%s says whether the account is still linked.", accountCheck), true
	case signalcli.CodeUntrustedKey:
		return fault.Forbidden, fault.Wordf("A safety number changed; %s can accept it with `%s`.", fault.TheUserLower, j.command("trust", "")), true
	case signalcli.CodeRateLimit, signalcli.CodeCaptcha:
		return fault.RateLimited, j.adviceIfRateLimited(), true
	case signalcli.CodeNoMethod:
		return fault.Upstream, fault.Wordf("%s should update signal-cli.", fault.TheUser), true
	case signalcli.CodeParse, signalcli.CodeInvalidRequest:
		return fault.Internal, fault.Wordf("%s should update wigwag and signal-cli.", fault.TheUser), true
	}
	return "", fault.Wording{}, false
}

func (j Judge) adviceIfRateLimited() fault.Wording {
	return fault.Wordf("Wait a while; if Signal wants a captcha, %s can solve it with `%s`.", fault.TheUserLower, j.CaptchaCommand(""))
}

func (j Judge) adviceIfUnreachable() fault.Wording {
	if j.ExistingDaemon {
		return fault.Wording{
			ForAgent: "The user should check that their daemon runs, at SIGNAL_RPC_URL.",
			ForOwner: "You should check that your daemon runs, at SIGNAL_RPC_URL.",
		}
	}
	return fault.Wordf("%s says why; %s can start it with `wigwag service install`.", accountCheck, fault.TheUserLower)
}

// CaptchaCommand is the command with which the owner answers a challenge.
func (j Judge) CaptchaCommand(challenge string) string { return j.command("captcha", challenge) }

var plainArgument = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]*$`)

const maxArgumentBytes = 200

// command is a wigwag command for this account. People paste it, so an argument
// that a shell would interpret is left out.
func (j Judge) command(name, argument string) string {
	command := "wigwag " + name
	if len(argument) <= maxArgumentBytes && plainArgument.MatchString(argument) {
		command += " " + argument
	}
	return command + " --account " + j.Label
}
