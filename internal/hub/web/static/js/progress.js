// How the agents' turns are going. The hub sends only the words that are new, and this file joins them.

import { fetchAPI, TIMEOUT_MS } from "./api.js";
import { openChatId } from "./navigation.js";
import { changed } from "./store.js";

/** @import { Progress } from "./types.js" */

const RETRY_MS = 3000;
const TICK_MS = 1000;
// A response's Date has whole seconds and takes time to arrive, so a smaller difference says nothing.
const CLOCK_TOLERANCE_MS = 5000;

/** @type {Map<string, Progress>} by agent and chat, in the order in which they began */
let turns = new Map();
/** @type {Progress[] | null} changes that wait for a read in flight, since they may be newer than its answer */
let held = null;
let readAgain = false;
let retry = 0;
let connected = false;
let hubAheadMs = 0;

// The open chat shows how long its turns have run.
setInterval(() => {
  if (connected && !document.hidden && progressIn(openChatId() ?? "").length) changed();
}, TICK_MS);

/** @param {string} chatId @returns {Progress[]} */
export function progressIn(chatId) {
  return [...turns.values()].filter((turn) => turn.chat_id === chatId);
}

/** @param {string | undefined} time by the hub's clock @returns {number | undefined} undefined while the hub is out of reach */
export function secondsSince(time) {
  if (!time || !connected) return undefined;
  return Math.max(Math.floor((Date.now() + hubAheadMs - Date.parse(time)) / 1000), 0);
}

/** Says that no changes arrive, until {@link refreshProgress} is called. */
export function pauseProgress() {
  connected = false;
  clearTimeout(retry);
}

/** Reads all turns again. A stream that has just opened never tells of those that ended before. */
export async function refreshProgress() {
  connected = true;
  readAgain = Boolean(held);
  if (held) return;
  clearTimeout(retry);
  /** @type {Progress[]} */
  const meanwhile = [];
  held = meanwhile;
  try {
    turns = await readTurns();
  } catch {
    if (connected) retry = setTimeout(refreshProgress, RETRY_MS);
  }
  held = null;
  if (readAgain && connected) void refreshProgress();
  applyProgress(meanwhile);
  changed();
}

/** @returns {Promise<Map<string, Progress>>} */
async function readTurns() {
  const response = await fetchAPI("/progress", { signal: AbortSignal.timeout(TIMEOUT_MS) });
  const ahead = Date.parse(response.headers.get("Date") ?? "") - Date.now();
  hubAheadMs = Math.abs(ahead) > CLOCK_TOLERANCE_MS ? ahead : 0;
  /** @type {{progress: Progress[]}} */
  const { progress } = await response.json();
  return new Map(progress.map((turn) => [keyOf(turn), turn]));
}

/** @param {Progress} turn @returns {string} */
function keyOf(turn) {
  return `${turn.agent_id} ${turn.chat_id}`;
}

/** @param {Progress[]} changes as the stream gives them */
export function applyProgress(changes) {
  for (const change of changes) {
    if (held) held.push(change);
    else if (change.done) end(change);
    else advance(change);
  }
}

/** @param {Progress} turn */
function end(turn) {
  turns.delete(keyOf(turn));
  changed();
}

/** @param {Progress} change */
function advance(change) {
  const earlier = turns.get(keyOf(change));
  if (earlier && earlier.version >= change.version) return;
  const { kept = 0, text = "" } = change;
  const characters = [...(earlier?.text ?? "")];
  if (kept > characters.length) {
    void refreshProgress(); // This tab has missed some words.
    return;
  }
  turns.set(keyOf(change), { ...change, text: characters.slice(0, kept).join("") + text });
  // Only the open chat shows the words, so no other's are worth a draw.
  if (!earlier || change.chat_id === openChatId()) changed();
}
