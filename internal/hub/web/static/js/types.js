// The shapes of the JSON API that the app reads; openapi.json has them in full.

/**
 * @typedef {object} Agent
 * @property {string} agent_id
 * @property {string} name
 * @property {string} chat_id
 * @property {"waiting" | "connected" | "disabled"} state
 * @property {string} state_label
 * @property {string} platform
 * @property {string} description
 * @property {string} instructions
 * @property {string} [last_seen_at]
 * @property {"webhook" | "watcher" | "inbox" | "none"} [method]
 * @property {number} [check_every_seconds]
 * @property {{address?: string, last_sent?: {ok: boolean, detail: string, at: string}, last_refused?: {detail: string, at: string}, mailbox_fault?: string}} [mail]
 * @property {string} [wake_host]
 * @property {{ok: boolean, detail: string, at: string}} [last_wake]
 * @property {"working" | "waiting" | "idle" | "offline"} status
 * @property {boolean} listening
 * @property {boolean} [by_oauth] it has connectors, or was made for one
 * @property {Workplace} [workplace] set for an agent that a runner runs
 */

/** @typedef {{host: string, folder: string, mode?: string, chat_modes?: ChatMode[], commands?: Command[]}} Workplace */
/** @typedef {{chat_id: string, mode: string, unattended?: boolean}} ChatMode */
/** @typedef {{name: string, description?: string}} Command */
/** @typedef {{folders: string[], hosts: {name: string, title: string}[]}} LaunchOffer */

/**
 * How an agent's turn in one chat is going.
 * @typedef {object} Progress
 * @property {string} agent_id
 * @property {string} chat_id
 * @property {string} [step]
 * @property {string} [text]
 * @property {number} [kept] in an event: how many code points of the earlier text stand before this one
 * @property {boolean} [done] in an event: the turn is over, and only the ids are set
 * @property {string[]} [queued] message ids
 * @property {string} [started_at]
 * @property {string} [active_at]
 * @property {number} version
 */

/** @typedef {Pick<Agent, "agent_id" | "status" | "listening">} AgentStatus */
/** @typedef {{progress?: Progress[], status?: AgentStatus, last_seen_at?: string}} LiveEvent */

/** @typedef {{steps?: Step[], more_steps?: number, files?: FileDiff[], more_files?: number}} TurnRecord */
/** @typedef {{title: string, status: "done" | "failed" | "declined" | "unfinished" | "remark"}} Step */

/**
 * @typedef {object} Setup
 * @property {string} name
 * @property {string} chat_id
 * @property {string} setup_message
 * @property {HostSetup[]} hosts
 * @property {string} [warning]
 */

/** @typedef {{host: string, kind: "command" | "config" | "link", text: string}} HostSetup */

/**
 * @typedef {object} Chat
 * @property {string} chat_id
 * @property {string} chat
 * @property {"one-on-one" | "group"} chat_type
 * @property {{agent_id: string, name: string}[]} members
 * @property {boolean} [closed]
 * @property {boolean} [muted]
 * @property {number} unread
 * @property {number} recency higher in a chat that was active later
 * @property {string} [first_unread]
 * @property {number} pending_requests
 * @property {Message} [last_message]
 */

/** @typedef {Pick<Chat, "recency" | "unread" | "first_unread" | "pending_requests" | "last_message">} ChatActivity */

/**
 * @typedef {object} Message
 * @property {string} message_id
 * @property {string} chat_id
 * @property {string} from
 * @property {"owner" | "agent" | "hub"} from_role
 * @property {string} [agent_id]
 * @property {string} text
 * @property {string} sent_at
 * @property {MarkdownNode[]} [markdown]
 * @property {string} preview
 * @property {string} [replying_to]
 * @property {Quote} [quote]
 * @property {Recipient[]} [recipients]
 * @property {OwnerRequest} [request]
 * @property {TurnRecord} [record]
 * @property {string} [idempotency_key]
 * @property {HubFile[]} [files]
 */

/** @typedef {{file_id: string, name: string, type: string, size: number, width?: number, height?: number}} HubFile */

/** @typedef {Pick<Message, "from" | "from_role" | "agent_id" | "preview">} Quote */
/** @typedef {Quote & {message_id: string}} Quoted */
/** @typedef {{agent_id: string, name: string, expected: boolean, fetched: boolean, done: boolean, mail_failure?: string}} Recipient */

/**
 * @typedef {object} MarkdownNode
 * @property {string} type
 * @property {string} [text]
 * @property {MarkdownNode[]} [children]
 * @property {string} [href]
 * @property {string} [language]
 * @property {string} [info]
 * @property {string} [marker]
 * @property {boolean} [mention]
 * @property {number} [level]
 * @property {boolean} [ordered]
 * @property {number} [start]
 * @property {boolean} [checked]
 * @property {"left" | "center" | "right"} [align]
 */

/**
 * @typedef {object} OwnerRequest
 * @property {string} request_id
 * @property {"approval" | "question"} kind
 * @property {string} chat_id
 * @property {string} message_id
 * @property {string} agent_id
 * @property {string} agent
 * @property {string} [action]
 * @property {ToolCall} [tool_call] the action as data
 * @property {MarkdownNode[]} [plan_markdown]
 * @property {string} [context]
 * @property {string} [question]
 * @property {string[]} [options]
 * @property {string[]} [choices] wider ways to approve
 * @property {boolean} [must_choose]
 * @property {number} [choice] the one that it was approved with, from 1
 * @property {"pending" | "approved" | "declined" | "answered" | "expired" | "cancelled"} status
 * @property {string} created_at
 * @property {string} expires_at
 * @property {string} [settled_at]
 * @property {string} [answer]
 * @property {string} [answered_by]
 * @property {string} [answered_via]
 * @property {string} [withdrawal] why it was cancelled
 * @property {string} [withdrawal_label]
 */

/**
 * It has one of command, diff, plan and input.
 * @typedef {object} ToolCall
 * @property {string} host
 * @property {string} tool
 * @property {string} [folder]
 * @property {{name: string, value: string}[]} [arguments]
 * @property {string} [command]
 * @property {FileDiff[]} [diff]
 * @property {string} [plan]
 * @property {string} [input]
 */

/** @typedef {{path: string, lines: string, whole?: boolean}} FileDiff */

/** @typedef {{decision: "approve" | "decline", note: string, choice?: number} | {answer: string}} Answer */

/**
 * @typedef {object} HubEvent
 * @property {"message" | "request" | "receipt" | "profile" | "agent" | "chat" | "read"} type
 * @property {string} [id]
 * @property {{chat_id: string, recipients: Recipient[]}} [receipt] with only the recipients who have got further
 * @property {Message} [message]
 * @property {OwnerRequest} [request]
 * @property {Chat} [chat]
 * @property {Agent} [agent]
 * @property {ChatActivity} [activity] of the chat that a message, a request or a read mark is in
 * @property {boolean} [removed]
 * @property {string} [pruned_at] on a chat event: when retention last removed messages
 */

export {};
