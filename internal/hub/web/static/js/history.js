// The loaded part of each chat: one unbroken run of its messages.

import { call, explain } from "./api.js";
import { changed, onEvent, onGap } from "./store.js";

/** @import { Chat, HubEvent, Message, Recipient } from "./types.js" */

const PAGE_SIZE = 50;
const MAX_KEPT = 300;

/**
 * @typedef {object} History
 * @property {string} chatId
 * @property {string} around the message that the first page is about, or "" for the end
 * @property {Map<string, Message>} messages by id, oldest first
 * @property {boolean} loaded
 * @property {string} [prunedAt] when retention had last removed messages, as the first page was read
 * @property {boolean} [streamed] the stream has added a message that no page had
 * @property {{before: boolean, after: boolean}} more whether the chat has messages beyond those loaded, on each side
 * @property {HubEvent[] | null} held events that wait for a page in flight
 * @property {{side: Side, text: string} | null} error
 */

/** @typedef {"before" | "after"} Side */

/** @type {Map<string, History>} */
const histories = new Map();

onEvent(apply);
onGap(() => histories.clear());

/** @param {string} chatId @returns {History | undefined} */
export function loadedHistory(chatId) {
  return histories.get(chatId);
}

/**
 * Returns a history that has or will have a message or, with none named, the chat's end.
 * @param {string} chatId
 * @param {string} around
 * @returns {History}
 */
export function historyAt(chatId, around) {
  const known = histories.get(chatId);
  if (known && covers(known, around)) return known;
  /** @type {History} */
  const history = { chatId, around, messages: new Map(), loaded: false, more: { before: false, after: false }, held: null, error: null };
  histories.set(chatId, history);
  void loadPage(history, "before");
  return history;
}

/** @param {History} history @param {string} messageId or "" for the chat's end @returns {boolean} whether that is loaded */
function covers(history, messageId) {
  if (!history.loaded) return false;
  return messageId ? history.messages.has(messageId) : !history.more.after;
}

/**
 * Loads the first page, or the next on one side.
 * @param {History} history
 * @param {Side} side
 */
export async function loadPage(history, side) {
  if (history.held) return;
  // Events that come while the page loads may be newer than the page, so they are applied after it.
  /** @type {HubEvent[]} */
  const held = [];
  history.held = held;
  // The next page starts at the oldest or newest loaded message. The first page has no such edge.
  const edge = [...history.messages.keys()].at(side === "before" ? 0 : -1);
  let place = "";
  if (edge) place = `&${side}=${edge}`;
  else if (history.around) place = `&around=${history.around}`;
  try {
    /** @type {{messages: Message[], more: boolean, more_after?: boolean, pruned_at?: string}} */
    const page = await call("GET", `/chats/${history.chatId}/messages?limit=${PAGE_SIZE}${place}`);
    const known = [...history.messages.values()];
    const messages = side === "before" ? [...page.messages, ...known] : [...known, ...page.messages];
    history.messages = new Map(messages.map((message) => [message.message_id, message]));
    if (!edge) history.prunedAt = page.pruned_at;
    if (!edge || side === "before") history.more.before = page.more;
    if (!edge || side === "after") history.more.after = Boolean(page.more_after);
    Object.assign(history, { loaded: true, error: null });
  } catch (error) {
    history.error = { side, text: explain(error) };
  }
  history.held = null;
  held.forEach(apply);
  changed();
}

/** Tries again the chats that were opened while the hub could not be reached. */
export function reloadFailed() {
  for (const history of histories.values()) {
    if (!history.loaded) void loadPage(history, "before");
  }
}

/**
 * Reads again how far the loaded messages have got. A hub that is killed loses the receipts
 * that it had not yet sent, and no later receipt makes up for them.
 */
export function refreshReceipts() {
  for (const history of histories.values()) void refreshReceiptsIn(history);
}

/** @param {History} history */
async function refreshReceiptsIn(history) {
  const unfinished = [...history.messages.values()].filter((message) => message.recipients?.some((recipient) => !recipient.done));
  const toRead = new Set(unfinished.map((message) => message.message_id));
  // Each page settles the messages near the one that it is about, which leave the set.
  for (const around of toRead) {
    try {
      /** @type {{messages: Message[]}} */
      const page = await call("GET", `/chats/${history.chatId}/messages?limit=${PAGE_SIZE}&around=${around}`);
      for (const latest of page.messages) {
        toRead.delete(latest.message_id);
        const known = history.messages.get(latest.message_id);
        if (known) updateRecipients(known, whoGotFurther(known, latest));
      }
    } catch {
      return; // The chat is gone, or the connection is, and the next one starts this again.
    }
    changed();
  }
}

/** A receipt that came while `latest` was on its way may be newer. @param {Message} known @param {Message} latest */
function whoGotFurther(known, latest) {
  /** @param {Recipient} recipient */
  const stage = (recipient) => Number(recipient.fetched) + Number(recipient.done);
  const stages = new Map(known.recipients?.map((recipient) => [recipient.agent_id, stage(recipient)]));
  return (latest.recipients ?? []).filter((recipient) => stage(recipient) > (stages.get(recipient.agent_id) ?? 0));
}

/**
 * Forgets the oldest messages, so that a chat left open for days stays quick.
 * @param {History} history
 */
export function trim(history) {
  if (history.held || history.messages.size <= MAX_KEPT) return;
  history.messages = new Map([...history.messages].slice(-MAX_KEPT));
  history.more.before = true;
}

/** Applies an event to its chat's history, if that is loaded. @param {HubEvent} event */
function apply(event) {
  const { message, request, receipt, chat } = event;
  if (event.type === "chat" && event.removed) histories.delete(event.id ?? "");
  const history = histories.get((message ?? request ?? receipt ?? chat)?.chat_id ?? "");
  if (!history) return;
  if (history.held) {
    history.held.push(event);
  } else if (message) {
    append(history, message);
  } else if (request) {
    const asking = history.messages.get(request.message_id);
    if (asking?.request?.status === "pending") asking.request = request;
  } else if (receipt) {
    const sent = history.messages.get(event.id ?? "");
    if (sent) updateRecipients(sent, receipt.recipients);
  } else if (chat) {
    dropFormerMembers(history, chat);
    // The hub does not say which messages retention took, so the chat is read again.
    if (event.pruned_at && event.pruned_at !== history.prunedAt) histories.delete(chat.chat_id);
  }
}

/** @param {Message} message @param {Recipient[]} further those of its recipients who have got further */
function updateRecipients(message, further) {
  const latest = new Map(further.map((recipient) => [recipient.agent_id, recipient]));
  message.recipients &&= message.recipients.map((recipient) => latest.get(recipient.agent_id) ?? recipient);
}

/** An agent that has left a chat owes no answer there. @param {History} history @param {Chat} chat */
function dropFormerMembers(history, chat) {
  const memberIds = new Set(chat.members.map((member) => member.agent_id));
  for (const message of history.messages.values()) {
    message.recipients &&= message.recipients.filter((recipient) => memberIds.has(recipient.agent_id));
  }
}

/**
 * Adds a message from the stream, if the history reaches to the chat's end.
 * @param {History} history
 * @param {Message} message
 */
function append(history, message) {
  if (!covers(history, "")) return;
  // The stream's order is the true one, so a message that a page had moves to the end.
  // Until the stream brings one that no page had, the two orders agree and nothing needs to move.
  if (!history.messages.has(message.message_id)) history.streamed = true;
  if (history.streamed) history.messages.delete(message.message_id);
  history.messages.set(message.message_id, message);
}
