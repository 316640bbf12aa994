// The owner's messages from Send until they show in their chat.
//
// The queue is in localStorage, so it outlives a tab and all tabs share it. A
// tab only ever posts the first message, which leaves the queue once the hub
// has confirmed it. That keeps the order without a lock: two tabs may post the
// same message, and its key makes the hub take it once.
//
// A message with files keeps its place while they upload, and is posted only with all of them.

import { call, explain, isLasting } from "./api.js";
import { forgetHubCopy, hubCopyOf } from "./attached.js";
import { loadedHistory } from "./history.js";
import { OUTBOX_PREFIX, storeForSession } from "./session.js";
import { changed, onEvent, onGap } from "./store.js";
import { dropUnusedFiles, onUpload, retryUpload, startUpload, uploadOf } from "./uploads.js";

/** @import { Attached } from "./attached.js" */
/** @import { Draft } from "./drafts.js" */
/** @import { Message, Quoted } from "./types.js" */

/**
 * A message in the queue.
 * @typedef {object} Queued
 * @property {string} key makes a retry post once
 * @property {string} chatId
 * @property {string} text
 * @property {Quoted} [quoted]
 * @property {Attached[]} [files]
 * @property {number} writtenAt its place in the queue: the time, but later than every message before it
 * @property {number} [wantedAt] when the owner last pressed Send or Retry for it, or an upload that it waits for got further
 * @property {boolean} [toEveryone] the owner has confirmed it despite an unknown mention
 * @property {{message: string, unknownMention: boolean}} [refusal] why the hub will not take it
 */

/**
 * A message as the owner sees it.
 * @typedef {object} Outgoing
 * @property {Queued} item
 * @property {"sent" | "sending" | "uploading" | "waiting" | "unconfirmed" | "refused"} state waiting is behind another message
 * @property {string} [problem] what to tell the owner
 * @property {string} [behind] the id of another chat, whose message holds it up
 */

// An older message may no longer be meant, so it waits for a press on Retry.
const RESEND_WITHIN_MS = 120_000;
// This is the pause after a failed post. It is also how long a tab leaves another tab to post that tab's own message.
const RESEND_MS = 3000;
// While files upload, the queue's times are renewed this often.
const RENEW_MS = 10_000;

/** @type {{item: Queued, messageId: string}[]} what the hub has, and the chat does not show yet */
let confirmed = [];
/** @type {{key: string, reason: string} | undefined} this tab's last try that failed */
let failure;
/** The key of a message that the stream showed before the hub's answer came. */
let echoed = "";
let posting = false;
let resendTimer = 0;
let renewedAt = 0;

addEventListener("storage", ({ key }) => {
  if (!key?.startsWith(OUTBOX_PREFIX)) return;
  resendSoon();
  changed();
});

// Once the stream brings a message, the chat shows it, so its copy here must not show too.
onEvent(({ message }) => {
  if (message?.from_role !== "owner") return;
  const [first] = queue();
  if (confirmed.some(({ messageId }) => messageId === message.message_id)) {
    confirmed = confirmed.filter(({ messageId }) => messageId !== message.message_id);
  } else if (first && isPostOf(first, message)) {
    echoed = first.key;
  }
});
onGap(() => (confirmed = []));

onUpload((news) => {
  const [first] = queue();
  if (!first?.files?.length) return;
  if (news === "advanced") renew();
  else if (missingFiles(first).length) resendSoon();
  else void flush();
});

/** @param {Queued} item @param {Message} message @returns {boolean} */
function isPostOf(item, message) {
  const sameFiles = String(fileIdsOf(item)) === String(message.files?.map((file) => file.file_id) ?? []);
  return item.chatId === message.chat_id && item.text === message.text && sameFiles && !missingFiles(item).length;
}

/** @param {Queued} item @returns {Attached[]} those that the hub does not have */
function missingFiles({ files = [] }) {
  return files.filter((file) => !hubCopyOf(file));
}

/** @param {Queued} item @returns {(string | undefined)[]} */
function fileIdsOf({ files = [] }) {
  return files.map((file) => hubCopyOf(file)?.file_id);
}

/** A slow upload is no outage, so the messages that wait for it do not grow old. */
function renew() {
  if (Math.abs(Date.now() - renewedAt) < RENEW_MS) return;
  renewedAt = Date.now();
  for (const item of queue().filter(stillWanted)) update(item, { wantedAt: renewedAt });
}

/** @returns {Queued[]} in the order of writing */
function queue() {
  return Object.keys(localStorage)
    .filter((name) => name.startsWith(OUTBOX_PREFIX))
    .map((name) => JSON.parse(localStorage.getItem(name) ?? "null"))
    .filter(Boolean) // Another tab has just removed it.
    .sort((a, b) => a.writtenAt - b.writtenAt || a.key.localeCompare(b.key));
}

/** @param {Queued} item @param {Partial<Queued>} change dropped if the message has left the queue */
function update(item, change) {
  const stored = localStorage.getItem(OUTBOX_PREFIX + item.key);
  if (stored) storeForSession(OUTBOX_PREFIX + item.key, JSON.stringify({ ...JSON.parse(stored), ...change }));
}

/** @param {Queued} item @returns {boolean} whether it may go out with no further press */
function stillWanted(item) {
  // The difference is negative if the clock has been set back.
  const age = Math.abs(Date.now() - (item.wantedAt ?? item.writtenAt));
  return !item.refusal && age < RESEND_WITHIN_MS;
}

/** @returns {Outgoing[]} every message that the hub has not confirmed, in the order of writing */
export function unsent() {
  const [first, ...later] = queue();
  if (!first) return [];
  const head = describeFirst(first);
  return [head, ...later.map((item) => describeLater(item, head))];
}

/** @param {Queued} item @returns {Outgoing} */
function describeFirst(item) {
  if (item.refusal) return { item, state: "refused", problem: item.refusal.message };
  const uploads = missingFiles(item).map(uploadOf);
  if (uploads.some(({ state }) => state === "refused")) return { item, state: "refused", problem: "Retry, or press Edit to take the file out." };
  if (!stillWanted(item)) return { item, state: "unconfirmed", problem: "This may not have been sent. Retry if you still mean it." };
  if (uploads.length) return { item, state: "uploading" };
  if (failure?.key === item.key) return { item, state: "unconfirmed", problem: failure.reason };
  return { item, state: "sending" };
}

/** @param {Queued} item @param {Outgoing} head @returns {Outgoing} */
function describeLater(item, head) {
  if (head.state === "sending") return { item, state: "sending" };
  const { chatId } = head.item;
  return { item, state: "waiting", behind: chatId === item.chatId ? undefined : chatId };
}

/**
 * Returns what a chat shows below its messages.
 * @param {string} chatId
 * @returns {Outgoing[]}
 */
export function outgoingIn(chatId) {
  confirmed = confirmed.filter(({ item, messageId }) => !loadedHistory(item.chatId)?.messages.has(messageId));
  /** @type {Outgoing[]} */
  const sent = confirmed.map(({ item }) => ({ item, state: "sent" }));
  const notShown = unsent().filter(({ item, state }) => state !== "sending" || item.key !== echoed);
  return [...sent, ...notShown].filter(({ item }) => item.chatId === chatId);
}

/** @returns {string} a key by which the hub tells a post from its repeats */
export function newPostKey() {
  // randomUUID is missing on plain HTTP, which a home network may use.
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** @param {string} chatId @param {Draft} draft */
export function send(chatId, draft) {
  const key = newPostKey();
  const now = Date.now();
  const writtenAt = Math.max(now, (queue().at(-1)?.writtenAt ?? 0) + 1);
  storeForSession(OUTBOX_PREFIX + key, JSON.stringify({ key, chatId, writtenAt, wantedAt: now, ...draft }));
  void flush();
}

/**
 * Sends a message again, and with it those that the owner sees waiting below it.
 * @param {Queued} item
 */
export function retry(item) {
  failure = undefined;
  for (const each of fromHereOn(item)) {
    update(each, { wantedAt: Date.now(), refusal: undefined });
    each.files?.forEach(retryUpload);
  }
  void flush();
}

/** @param {Queued} item that was refused for an unknown mention */
export function sendToEveryone(item) {
  update(item, { toEveryone: true });
  retry(item);
}

/**
 * Takes a message out of the queue, with the chat's later ones, which would otherwise overtake it.
 * @param {Queued} item
 * @returns {Draft} their texts, joined, and their files
 */
export function takeBack(item) {
  const taken = fromHereOn(item);
  for (const each of taken) localStorage.removeItem(OUTBOX_PREFIX + each.key);
  void flush();
  return {
    text: taken.map((each) => each.text).filter(Boolean).join("\n\n"),
    quoted: taken.find((each) => each.quoted)?.quoted,
    files: taken.flatMap((each) => each.files ?? []),
  };
}

/** @param {Queued} item */
export function discard(item) {
  remove(item);
  void flush();
}

/** @param {Queued} item */
function remove(item) {
  localStorage.removeItem(OUTBOX_PREFIX + item.key);
  if (item.files?.length) dropUnusedFiles();
}

/** @param {Queued} item @returns {Queued[]} it, and what was written after it in its chat */
function fromHereOn(item) {
  return queue().filter((other) => other.chatId === item.chatId && other.writtenAt >= item.writtenAt);
}

/** Posts the queue's messages one at a time, until one fails or needs the owner. */
export async function flush() {
  changed();
  if (posting) return;
  const [first] = queue();
  if (!first || !stillWanted(first)) return;
  const missing = missingFiles(first);
  if (missing.length) {
    // The end of each upload leads back here.
    missing.forEach(uploadFirst);
    return;
  }
  posting = true;
  const settled = await post(first);
  posting = false;
  changed();
  if (settled) void flush();
  else resendSoon();
}

/** @param {Attached} file of the first message */
function uploadFirst(file) {
  startUpload(file, { urgent: true });
  if (uploadOf(file).state === "interrupted") retryUpload(file);
}

function resendSoon() {
  clearTimeout(resendTimer);
  resendTimer = setTimeout(flush, RESEND_MS);
}

/** @param {Queued} item @returns {Promise<boolean>} whether the hub has taken it or refused it for good */
async function post(item) {
  const body = { text: item.text, files: fileIdsOf(item), replying_to: item.quoted?.message_id, idempotency_key: item.key, to_everyone: item.toEveryone };
  try {
    const { message_id: messageId, duplicate } = await call("POST", `/chats/${item.chatId}/messages`, body);
    remove(item);
    // The hub may have had an old message for so long that it is on no page in view.
    const postedLongAgo = duplicate && Date.now() - item.writtenAt > RESEND_WITHIN_MS;
    if (!postedLongAgo && echoed !== item.key) confirmed.push({ item, messageId });
    return true;
  } catch (error) {
    if (isLasting(error)) {
      // The hub may have lost the uploads, as in a restore, so Retry makes new ones.
      if (error.status === 404) item.files?.forEach(forgetHubCopy);
      update(item, { refusal: { message: error.message, unknownMention: "unknown_mention" in error.details } });
      return true;
    }
    failure = { key: item.key, reason: explain(error) };
    return false;
  }
}
