package account

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

var errProtected = fault.New(fault.Forbidden, "That message is one in which wigwag asks or tells the owner something, so agents cannot "+
	"edit, delete, quote or react to it. To withdraw a request, use signal_request_cancel.")

// protectRequests refuses a write that could pass for a request to the owner, change one or answer one.
// It applies in every direct chat, because another label may be asking this account's user there.
func (a *Account) protectRequests(ctx context.Context, plan *Plan) error {
	if plan.Chat.Group {
		return nil
	}
	if plan.Subject != nil {
		protected, err := a.Asks().IsProtected(ctx, *plan.Subject)
		if err != nil {
			return err
		}
		if protected {
			return errProtected
		}
	}
	texts := []string{plan.Text}
	for _, file := range plan.Files {
		texts = append(texts, file.Name)
	}
	return a.Asks().CheckText(ctx, plan.Chat.ID, texts...)
}
