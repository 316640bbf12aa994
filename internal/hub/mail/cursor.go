package mail

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/emersion/go-imap/v2"
)

const cursorSetting = "mail_cursor"

// cursor is how far the mailbox has been read. It is stored as JSON in a setting.
type cursor struct {
	// Mailbox names the account, and Validity is its UIDVALIDITY in IMAP. If
	// either changes, the UIDs here no longer name the same mails.
	Mailbox  string `json:"mailbox"`
	Validity uint32 `json:"validity"`
	// UID is the last mail that was taken or set aside.
	UID uint32 `json:"uid"`
	// Since is when mail was first set up. A mailbox that is new to us is read from then.
	Since time.Time `json:"since"`
	// Failures counts the tries in a row at the mail after UID.
	Failures int `json:"failures,omitempty"`
	// Aside lists the mails that kept failing, which are tried again at RetryAt.
	Aside   []uint32  `json:"aside,omitempty"`
	RetryAt time.Time `json:"retry_at,omitzero"`
}

// pass moves the cursor past a mail.
func (c *cursor) pass(uid imap.UID) {
	c.UID = uint32(uid)
	c.Failures = 0
}

// loadCursor returns the cursor that was last saved. The first time, it saves one that starts now.
func (c *Channel) loadCursor(ctx context.Context) (cursor, error) {
	settings, err := c.access.Store.Settings(ctx)
	if err != nil {
		return cursor{}, err
	}
	if settings[cursorSetting] == "" {
		first := cursor{Since: c.access.Now()}
		return first, c.saveCursor(ctx, first)
	}
	var saved cursor
	if err := json.Unmarshal([]byte(settings[cursorSetting]), &saved); err != nil {
		return cursor{}, fmt.Errorf("read the mailbox's cursor: %w", err)
	}
	return saved, nil
}

// saveCursor is called after a mail was taken, so that a crash between the two only repeats the mail.
func (c *Channel) saveCursor(ctx context.Context, position cursor) error {
	text, err := json.Marshal(position)
	if err != nil {
		return err
	}
	return c.access.Store.SaveSettings(ctx, map[string]string{cursorSetting: string(text)})
}
