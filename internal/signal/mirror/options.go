package mirror

import "time"

// Options are the settings of one open [Mirror]. The zero value is usable.
type Options struct {
	// Now is the clock; [time.Now] if nil.
	Now func() time.Time
	// KeepExpired keeps the text of expired messages, in reads and on disk.
	KeepExpired bool
	// AttachmentsDir holds the files of messages. If it is empty, [Mirror.Scrub] deletes none, and none counts as being on disk.
	AttachmentsDir string
	// Retention, unless 0, is the age at which [Mirror.Scrub] removes a message.
	Retention time.Duration
	// SharedDaemon makes [Mirror.Ingest] pass over the lines of other accounts.
	SharedDaemon bool
	// Stores, unless nil, says which chats [Mirror.Ingest] keeps.
	Stores func(chat string) bool
	// Hook, unless nil, takes part in [Mirror.Ingest] and [Mirror.Scrub].
	Hook Hook
}

func (o Options) withDefaults() Options {
	if o.Now == nil {
		o.Now = time.Now
	}
	return o
}

// storesChat applies [Options.Stores]. An event that names no chat, such as a receipt, is always stored.
func (o Options) storesChat(chat string) bool {
	if chat == "" || o.Stores == nil {
		return true
	}
	return o.Stores(chat)
}
