// The owner's answers to requests, from the press until the hub confirms them.
//
// An answer on its way is kept in localStorage, so that every tab shows it and
// a reload does not forget that it may have arrived. What the owner typed is kept by card-words.js.

import { call, explain, Refusal } from "./api.js";
import { storeForSession } from "./session.js";
import { applyEvent, changed, onEvent, onGap, refreshLists } from "./store.js";

/** @import { Answer, OwnerRequest } from "./types.js" */

const KEY_PREFIX = "wigwag.answer.";
// A call gives up sooner, so an answer that is still "sending" by then was left by a tab that died.
const SENDING_LIMIT_MS = 35_000;

/**
 * What the owner pressed: a button, their own words, the index of a question's option, or a wider approval with its number.
 * @typedef {"approve" | "decline" | "words" | number | `wider ${number}`} Choice
 */

/**
 * @typedef {object} Attempt
 * @property {Choice} choice
 * @property {"sending" | "unconfirmed" | "refused"} state
 * @property {Choice} [earlier] a different answer, sent before, that may have arrived
 * @property {number} at when it was sent
 * @property {string} expires when its request expires
 */

/** @type {Map<string, Attempt>} by request id */
const attempts = new Map();
/** @type {Set<string>} the requests whose answers this tab is sending */
const inFlight = new Set();
/** @type {Set<string>} the requests that the hub has said take no answer any more, whether or not their outcome is known here */
const closed = new Set();
// A restore may have brought one back.
onGap(() => closed.clear());

/** @param {string} requestId @returns {boolean} */
export function isClosed(requestId) {
  return closed.has(requestId);
}

/** @param {Choice | undefined} choice @returns {number | undefined} the number of a wider approval, from 1 */
export function widerNumber(choice) {
  const number = /^wider (\d+)$/.exec(String(choice))?.[1];
  return number ? Number(number) : undefined;
}

/** @param {string} requestId @returns {Attempt | undefined} the owner's last answer in this browser */
export function lastAttempt(requestId) {
  const attempt = attempts.get(requestId);
  if (attempt?.state !== "sending" || inFlight.has(requestId)) return attempt;
  const abandoned = Math.abs(Date.now() - attempt.at) >= SENDING_LIMIT_MS;
  return abandoned ? { ...attempt, state: "unconfirmed" } : attempt;
}

/** @param {string} requestId @param {Attempt} attempt */
function record(requestId, attempt) {
  attempts.set(requestId, attempt);
  try {
    storeForSession(KEY_PREFIX + requestId, JSON.stringify(attempt));
  } catch {
    // With storage full the answer still goes out, and this tab still shows it.
  }
  changed();
}

/**
 * Reads an attempt that another tab, or this one before a reload, has recorded.
 * @param {string} key any key in localStorage
 */
function loadAttempt(key) {
  if (!key.startsWith(KEY_PREFIX)) return;
  const stored = localStorage.getItem(key);
  if (!stored) return;
  /** @type {Attempt} */
  const attempt = JSON.parse(stored);
  if (Date.parse(attempt.expires) < Date.now()) localStorage.removeItem(key);
  attempts.set(key.slice(KEY_PREFIX.length), attempt);
  // If its tab dies, the card must be drawn again once the attempt counts as unconfirmed.
  if (attempt.state === "sending") setTimeout(changed, SENDING_LIMIT_MS);
  changed();
}

Object.keys(localStorage).forEach(loadAttempt);
addEventListener("storage", ({ key }) => loadAttempt(key ?? ""));
// A closing tab will never hear the hub's reply, so its answers become unconfirmed.
addEventListener("pagehide", () => {
  for (const requestId of inFlight) {
    const attempt = attempts.get(requestId);
    // Sign out has erased it, or its request has been settled.
    const erased = localStorage.getItem(KEY_PREFIX + requestId) === null;
    if (attempt && !erased) record(requestId, { ...attempt, state: "unconfirmed" });
  }
});
onEvent(({ request }) => {
  if (request && request.status !== "pending") localStorage.removeItem(KEY_PREFIX + request.request_id);
});

/**
 * @param {Attempt | undefined} last
 * @returns {Choice | undefined} the first answer that may have arrived, unless a later one allows more
 */
function answerInDoubt(last) {
  if (last?.state !== "unconfirmed") return last?.earlier;
  if (last.earlier === undefined) return last.choice;
  return breadth(last.choice) > breadth(last.earlier) ? last.choice : last.earlier;
}

/** @param {Choice} choice @returns {number} higher the more it allows */
function breadth(choice) {
  if (widerNumber(choice)) return 2;
  return choice === "approve" ? 1 : 0;
}

/**
 * Sends an answer, unless one is on its way. lastAttempt tells of it as soon as this is called.
 * @param {OwnerRequest} request
 * @param {Choice} choice
 * @param {Answer} answer
 * @returns {Promise<string>} why the hub refused it although the request is open, or ""
 */
export async function sendAnswer(request, choice, answer) {
  const id = request.request_id;
  const last = lastAttempt(id);
  if (last?.state === "sending") return "";
  /** @type {Attempt} */
  const attempt = { choice, state: "sending", earlier: answerInDoubt(last), at: Date.now(), expires: request.expires_at };
  inFlight.add(id);
  record(id, attempt);
  try {
    applyEvent({ type: "request", request: await call("POST", `/requests/${id}/answer`, answer) });
    return "";
  } catch (error) {
    const refused = isRefusal(error);
    if (saysClosed(error)) closed.add(id);
    record(id, { ...attempt, state: refused ? "refused" : "unconfirmed" });
    void readOutcome(id);
    return refused && !isClosed(id) ? explain(error) : "";
  } finally {
    inFlight.delete(id);
  }
}

/** @param {unknown} error @returns {boolean} whether the hub itself said that it changed nothing */
function isRefusal(error) {
  return error instanceof Refusal && error.status < 500;
}

/** @param {unknown} error @returns {boolean} whether the hub said that the request is settled or gone */
function saysClosed(error) {
  if (!(error instanceof Refusal)) return false;
  return error.code === "not_found" || error.details.status !== undefined;
}

/** Asks the hub what became of a request, since its events may not be getting through. @param {string} requestId */
async function readOutcome(requestId) {
  try {
    /** @type {OwnerRequest} */
    const request = await call("GET", `/requests/${requestId}`);
    if (request.status === "pending") return;
    applyEvent({ type: "request", request });
    void refreshLists();
  } catch {
    // The card goes on saying what is known, until an event settles it. Its chat may be gone.
    void refreshLists();
  }
}
