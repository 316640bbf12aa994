package settings

import (
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// The settings of the Signal tools. The aliases are the variables of signal-tools.
var (
	// SignalStateDir is the same setting as [StateDir], but is empty when unset.
	// Accounts are then looked for in the usual folders of both wigwag and signal-tools.
	SignalStateDir = Setting[string]{Spec{Name: StateDir.Name, Usage: StateDir.Usage, Alias: "SIGNAL_TOOLS_STATE_DIR"}, optional(parseFullPath)}

	Toolsets     = Setting[[]string]{Spec{Name: "toolsets", List: true, Alias: "SIGNAL_TOOLS_TOOLSETS", Usage: "turn on these toolsets (`NAMES`, comma-separated, or all) in place of the usual ones"}, listOf(parseWord)}
	Tools        = Setting[[]string]{Spec{Name: "tools", List: true, Alias: "SIGNAL_TOOLS_TOOLS", Usage: "also turn on these tools (`NAMES`)"}, listOf(parseWord)}
	ExcludeTools = Setting[[]string]{Spec{Name: "exclude-tools", List: true, Alias: "SIGNAL_TOOLS_EXCLUDE_TOOLS", Usage: "turn off these tools (`NAMES`)"}, listOf(parseWord)}
	ReadOnly     = Setting[bool]{Spec{Name: "read-only", Switch: true, Alias: "SIGNAL_TOOLS_READ_ONLY", Usage: "offer only the tools that read"}, parseSwitch}
	Confirm      = Setting[string]{Spec{Name: "confirm", Default: "harness", LockingValue: "owner", Alias: "SIGNAL_TOOLS_CONFIRM", Usage: "`WHO` confirms a write: harness, elicitation or owner"}, oneOf("harness", "elicitation", "owner")}
	Language     = Setting[string]{Spec{Name: "language", Alias: "SIGNAL_TOOLS_LANGUAGE", Usage: "describe a call in this language (`TAG`): en or ja"}, parseWord}

	ExcludeChats = Setting[[]string]{Spec{Name: "exclude-chats", List: true, Alias: "SIGNAL_TOOLS_EXCLUDE_CHATS", Usage: "hide these chats (`IDS`) from agents"}, listOf(parseText)}
	OnlyChats    = Setting[[]string]{Spec{Name: "only-chats", List: true, Usage: "hide all chats but these (`IDS`) from agents"}, listOf(parseText)}
	SendChats    = Setting[[]string]{Spec{Name: "send-chats", List: true, Usage: "let agents write only to these chats (`IDS`)"}, listOf(parseText)}
	KeepExpired  = Setting[bool]{Spec{Name: "keep-expired", Switch: true, Usage: "keep the text of disappearing messages after their time"}, parseSwitch}

	DownloadDir = Setting[string]{Spec{Name: "download-dir", Default: "~/Downloads/wigwag", Alias: "SIGNAL_TOOLS_DOWNLOAD_DIR", Usage: "save received files below this `DIR`"}, parseFullPath}
	SendDirs    = Setting[[]string]{Spec{Name: "send-dirs", List: true, Alias: "SIGNAL_TOOLS_SEND_DIRS", Usage: "also let agents send files from these folders (`DIRS`)"}, listOf(parseFullPath)}

	// Unattended is never ignored: whoever sets it relies on grants, which wigwag lacks.
	Unattended = Setting[bool]{Spec{Name: "unattended", Switch: true, Alias: "SIGNAL_TOOLS_UNATTENDED", Usage: "not supported; see --confirm"}, refuseUnattended}
	GrantsDir  = Setting[string]{Spec{Name: "grants-dir", Alias: "SIGNAL_TOOLS_GRANTS_DIR", Usage: "accepted and unused (`DIR`)"}, optional(parseFullPath)}
)

// The settings for an existing signal-cli daemon. These have no flags, and go by the variables of signal-mcp.
var (
	Sender        = Setting[string]{Spec{Name: "signal-sender", Alias: "SIGNAL_SENDER", Usage: "an existing daemon's number"}, optional(text.ParsePhone)}
	RPCURL        = Setting[string]{Spec{Name: "signal-rpc-url", Alias: "SIGNAL_RPC_URL", Default: "http://127.0.0.1:8080/api/v1/rpc", Usage: "the daemon's URL for calls"}, parseHTTPURL}
	TCPHost       = Setting[string]{Spec{Name: "signal-tcp-host", Alias: "SIGNAL_TCP_HOST", Default: "127.0.0.1", Usage: "the daemon's host for messages"}, parseText}
	TCPPort       = Setting[string]{Spec{Name: "signal-tcp-port", Alias: "SIGNAL_TCP_PORT", Default: "7583", Usage: "the daemon's port for messages"}, parsePort}
	RetentionDays = Setting[int]{Spec{Name: "signal-inbox-retention-days", Alias: "SIGNAL_INBOX_RETENTION_DAYS", Default: "14", Usage: "days to keep the daemon's messages; 0 is for ever"}, parseCount}
)

// The settings for asking the owner. Those with an alias have no flags, and go by the variables of signal-mcp.
var (
	// DefaultRecipient is the owner's number. It can be locked, since the owner approves writes, and is written to without approval.
	DefaultRecipient = Setting[string]{Spec{Name: "signal-default-recipient", LockedByConfirm: true, Alias: "SIGNAL_DEFAULT_RECIPIENT", Usage: "the owner's number, in place of Note to Self"}, optional(text.ParsePhone)}
	InboxPath        = Setting[string]{Spec{Name: "signal-inbox-path", Alias: "SIGNAL_INBOX_PATH", Usage: "a file that replies are copied to"}, optional(parseFullPath)}
	// PollInterval is accepted so that a file of signal-mcp still works. It is unused, since nothing polls.
	PollInterval   = Setting[string]{Spec{Name: "signal-poll-interval", Alias: "SIGNAL_POLL_INTERVAL", Usage: "accepted and unused"}, parseText}
	ApproveDevices = Setting[[]int]{Spec{Name: "approve-devices", List: true, Usage: "let these devices of the owner (`IDS`) approve, besides the phone"}, parseDevices}
)

// Signal lists every setting above, for those who show or record them all.
var Signal = []Spec{
	SignalStateDir.Spec, Toolsets.Spec, Tools.Spec, ExcludeTools.Spec, ReadOnly.Spec, Confirm.Spec, Language.Spec,
	ExcludeChats.Spec, OnlyChats.Spec, SendChats.Spec, KeepExpired.Spec, DownloadDir.Spec, SendDirs.Spec,
	Unattended.Spec, GrantsDir.Spec, Sender.Spec, RPCURL.Spec, TCPHost.Spec, TCPPort.Spec, RetentionDays.Spec,
	DefaultRecipient.Spec, InboxPath.Spec, PollInterval.Spec, ApproveDevices.Spec,
}
