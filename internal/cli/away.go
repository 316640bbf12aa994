package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/settings"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

func awayCommand() *cobra.Command {
	cmd := channelCommand("away [on|off]", "Say whether you are away, so that hooks ask on your phone", away)
	cmd.Long = "While you are away, `wigwag hook` sends agents' permission prompts to your phone. With no argument, it says whether you are.\n" +
		"You can also write /away or /back from the phone; the newest word wins."
	cmd.ValidArgs = []string{"on", "off"}
	cmd.Flags().Bool("json", false, "print the result as JSON")
	return cmd
}

func away(ctx context.Context, c *call) error {
	file, err := c.awayFile()
	if err != nil {
		return err
	}
	var presence request.Presence
	if len(c.args) == 0 {
		presence, err = c.presence(ctx, file)
	} else if word := text.FoldName(c.args[0]); len(c.args) == 1 && (word == "on" || word == "off") {
		presence = request.Presence{Away: word == "on", Since: time.Now().UTC()}
		err = file.Write(presence)
	} else {
		err = usageError{errors.New("give on, off or nothing")}
	}
	if err != nil {
		return err
	}
	if presence.Away {
		return c.print(presence, "Away since "+presence.Since.Local().Format("Mon 2 Jan 15:04")+". Hooks ask on your phone until `wigwag away off` or /back.")
	}
	return c.print(presence, "Not away. Prompts stay on this computer.")
}

func (c *call) awayFile() (hosts.AwayFile, error) {
	file := hosts.AwayFileIn(settings.StateDir.Get(c.values))
	return file, c.checkSettings()
}

// presence is the newest word, from here or from the phone.
func (c *call) presence(ctx context.Context, file hosts.AwayFile) (request.Presence, error) {
	var said request.Presence
	asker, err := c.asker(ctx, c.session())
	if err == nil {
		defer asker.Close()
		said, err = asker.Presence(ctx)
	}
	if err != nil {
		fmt.Fprintln(c.cmd.ErrOrStderr(), "wigwag: a /away or /back from the phone is not counted:", err)
	}
	typed, err := file.Read()
	return typed.Newest(said), err
}
