package signal

import (
	"context"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/delivery"
	"github.com/wigwag-mcp/wigwag/internal/signal/receiver"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

func TestAFailedSendIsExplainedToTheOwner(t *testing.T) {
	judge := delivery.Judge{Label: "home"}
	failures := []*fault.Error{judge.Refusal(signalcli.ErrNotSent), delivery.Judge{ExistingDaemon: true}.Refusal(signalcli.ErrNotSent)}
	for _, code := range []int{signalcli.CodeAccount, signalcli.CodeUntrustedKey, signalcli.CodeCaptcha, signalcli.CodeNoMethod, signalcli.CodeParse} {
		failures = append(failures, judge.Refusal(&signalcli.RPCError{Code: code, Message: "Failed for +15555550101"}))
	}
	for _, result := range []string{signalcli.IdentityFailure, signalcli.ProofRequiredFailure, signalcli.UnregisteredFailure} {
		failures = append(failures, judge.Failure(signalcli.Sent{Results: []signalcli.Result{{Type: result, RetryAfterSeconds: 4}}}, nil, false))
	}
	for _, failure := range failures {
		shown, _ := fault.As(forBridge(failure))
		if shown.Code != failure.Code || shown.RetryAfter() != failure.RetryAfter() {
			t.Errorf("%+v became %+v", failure, shown)
		}
		for _, unwanted := range []string{"he user", "their daemon", "signal_", "5550101"} {
			if strings.Contains(shown.Message, unwanted) {
				t.Errorf("the owner reads %q", shown.Message)
			}
		}
	}
}

// Why receiving is down goes to the hub's database and log.
func TestAReceivingProblemHoldsNoPhoneNumber(t *testing.T) {
	const advice = "Nothing is receiving for +15555550101."
	for name, receive := range map[string]func(context.Context) (receiver.Status, error){
		"a hint":  func(context.Context) (receiver.Status, error) { return receiver.Status{OwnerHint: advice}, nil },
		"a fault": func(context.Context) (receiver.Status, error) { return receiver.Status{}, fault.Invalid(advice) },
	} {
		if got := NewPhone(Account{Receive: receive}).Receive(t.Context()); got != "Nothing is receiving for [number]." {
			t.Errorf("%s is reported as %q", name, got)
		}
	}
}
