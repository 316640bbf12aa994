name: wigwag
version: "0.2.0"
description: "Lets agents read and write your Signal chats, and ask you on your phone"
manifest_version: 1
provides_hooks:
  - pre_tool_call
  - post_tool_call
provides_tools:
  - signal_account_read
  - signal_chat_read
  - signal_contact_read
  - signal_message_send
  - signal_message_edit
  - signal_message_delete
  - signal_message_react
  - signal_file_save
  - signal_file_send
  - signal_send_message
  - signal_send_question
  - signal_send_permission_request
  - signal_request_read
  - signal_request_cancel
  - signal_check_replies
  - signal_health
config_schema:
  binary:
    type: str
    description: "the path of wigwag, if it is not on PATH"
  env_file:
    type: str
    description: "read this FILE of KEY=value lines on top of the usual one"
  state_dir:
    type: str
    description: "keep state in this DIR (default ~/.local/state/wigwag)"
  toolsets:
    type: list
    description: "turn on these toolsets (NAMES, comma-separated, or all) in place of the usual ones"
  tools:
    type: list
    description: "also turn on these tools (NAMES)"
  exclude_tools:
    type: list
    description: "turn off these tools (NAMES)"
  read_only:
    type: bool
    description: "offer only the tools that read"
  confirm:
    type: str
    description: "WHO confirms a write: harness, elicitation or owner"
  language:
    type: str
    description: "describe a call in this language (TAG): en or ja"
  exclude_chats:
    type: list
    description: "hide these chats (IDS) from agents"
  only_chats:
    type: list
    description: "hide all chats but these (IDS) from agents"
  send_chats:
    type: list
    description: "let agents write only to these chats (IDS)"
  keep_expired:
    type: bool
    description: "keep the text of disappearing messages after their time"
  download_dir:
    type: str
    description: "save received files below this DIR"
  send_dirs:
    type: list
    description: "also let agents send files from these folders (DIRS)"
  unattended:
    type: bool
    description: "not supported; see --confirm"
  grants_dir:
    type: str
    description: "accepted and unused (DIR)"
  signal_sender:
    type: str
    description: "an existing daemon's number"
  signal_rpc_url:
    type: str
    description: "the daemon's URL for calls"
  signal_tcp_host:
    type: str
    description: "the daemon's host for messages"
  signal_tcp_port:
    type: str
    description: "the daemon's port for messages"
  signal_inbox_retention_days:
    type: str
    description: "days to keep the daemon's messages; 0 is for ever"
  signal_default_recipient:
    type: str
    description: "the owner's number, in place of Note to Self"
  signal_inbox_path:
    type: str
    description: "a file that replies are copied to"
  signal_poll_interval:
    type: str
    description: "accepted and unused"
  approve_devices:
    type: list
    description: "let these devices of the owner (IDS) approve, besides the phone"
