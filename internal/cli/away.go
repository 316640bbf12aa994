package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/wigwag-mcp/wigwag/internal/hosts/hook"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/settings"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

func awayCommand() *cobra.Command {
	cmd := channelCommand("away [on|off]", "Say whether you are away, so that hooks ask on your phone", away)
	cmd.Long = "While you are away, `wigwag hook` sends agents' permission prompts to your phone. With no argument, it says whether you are.\n" +
		"You can also write /away or /back from the phone; the newest word wins."
	cmd.ValidArgs = []string{"on", "off"}
	addJSONFlag(cmd)
	return cmd
}

func away(ctx context.Context, c *call) error {
	file, err := c.awayFile()
	if err != nil {
		return err
	}
	if len(c.args) == 0 {
		presence, err := c.presence(ctx, file)
		if err != nil {
			return err
		}
		return c.printPresence(presence)
	}

	word := text.FoldName(strings.Join(c.args, " "))
	if word != "on" && word != "off" {
		return usageError{errors.New("give on, off or nothing")}
	}
	presence := request.Presence{Away: word == "on", Since: time.Now().UTC()}
	if err := file.Write(presence); err != nil {
		return err
	}
	return c.printPresence(presence)
}

func (c *call) printPresence(presence request.Presence) error {
	if !presence.Away {
		return c.print(presence, "Not away. Prompts stay on this computer, unless you leave one unanswered.")
	}
	since := presence.Since.Local().Format("Mon 2 Jan 15:04")
	return c.print(presence, "Away since "+since+". Hooks ask on your phone until `wigwag away off` or /back.")
}

func (c *call) awayFile() (hook.AwayFile, error) {
	file := hook.AwayFileIn(settings.StateDir.Get(c.values))
	return file, c.checkSettings()
}

// presence is what the owner said last: with `wigwag away` here, or from the phone.
func (c *call) presence(ctx context.Context, file hook.AwayFile) (request.Presence, error) {
	fromPhone, err := c.presenceFromPhone(ctx)
	if err != nil {
		// The file alone still gives an answer.
		fmt.Fprintln(c.cmd.ErrOrStderr(), "wigwag: a /away or /back from the phone is not counted:", err)
	}
	fromHere, err := file.Read()
	return fromHere.Newest(fromPhone), err
}

func (c *call) presenceFromPhone(ctx context.Context) (request.Presence, error) {
	owner, err := c.openChannel(ctx, c.session())
	if err != nil {
		return request.Presence{}, err
	}
	defer owner.Close()
	return owner.Presence(ctx)
}
