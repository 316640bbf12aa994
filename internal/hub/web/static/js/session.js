// This browser's sign-in, and what is stored under it.
//
// A tab belongs for life to the sign-in that it was loaded with. When that
// ends or is replaced, the tab stores nothing more and loads again.

// These are keys in localStorage.
const SESSION = "wigwag.session";
const OWNER = "wigwag.owner";
/** A session that has lost its cookie. The next sign-in has the hub end it. */
const LAPSED = "wigwag.lapsed";
/** The time at which a tab began to sign in. It is removed when that is done. */
const SIGNING_IN = "wigwag.signing-in";
const SIGN_IN_TIMEOUT_MS = 60_000;
/** The key of a draft is this and its chat's id. */
export const DRAFT_PREFIX = "wigwag.draft.";
/** The key of an unsent message starts with this. Its value names the chat in `chatId`. */
export const OUTBOX_PREFIX = "wigwag.outbox";

/** The half of the sign-in that goes in a header, or "" when signed out. A cookie is the other half. */
export const session = storedSession();

/** @returns {string} */
function storedSession() {
  return localStorage.getItem(SESSION) ?? "";
}

/** @returns {string} the session that a new sign-in takes the place of, or "" */
export function replacedSession() {
  return storedSession() || (localStorage.getItem(LAPSED) ?? "");
}

/** Loads the page again when another tab signs in or out. */
export function watchSession() {
  function check() {
    if (storedSession() !== session) location.reload();
  }
  addEventListener("storage", check);
  // A page that comes back from the browser's history has missed those events.
  addEventListener("pageshow", check);
}

/**
 * Stores a value in localStorage, unless this tab's sign-in is over.
 * @param {string} name
 * @param {string} value
 */
export function storeForSession(name, value) {
  if (storedSession() === session) localStorage.setItem(name, value);
}

/** Tells other tabs that the hub is about to end their sign-in, and that {@link startSession} decides what is erased. */
export function announceSignIn() {
  localStorage.setItem(SIGNING_IN, String(Date.now()));
}

/** @returns {boolean} */
function anotherTabIsSigningIn() {
  return Math.abs(Date.now() - Number(localStorage.getItem(SIGNING_IN))) < SIGN_IN_TIMEOUT_MS;
}

/**
 * Makes a new sign-in this browser's. Only its own owner's things stay in storage.
 * @param {{session: string, owner_id: string, chat_ids: string[]}} signIn
 */
export function startSession(signIn) {
  if (localStorage.getItem(OWNER) !== signIn.owner_id) {
    const chatIds = new Set(signIn.chat_ids);
    for (const name of Object.keys(localStorage)) {
      if (!chatIds.has(chatOf(name))) localStorage.removeItem(name);
    }
  }
  localStorage.removeItem(LAPSED);
  localStorage.setItem(OWNER, signIn.owner_id);
  localStorage.setItem(SESSION, signIn.session);
  localStorage.removeItem(SIGNING_IN);
}

/** @param {string} name in storage @returns {string} the chat that it holds unsent words for, or "" */
function chatOf(name) {
  if (name.startsWith(DRAFT_PREFIX)) return name.slice(DRAFT_PREFIX.length);
  if (name.startsWith(OUTBOX_PREFIX)) return JSON.parse(localStorage.getItem(name) ?? "{}").chatId;
  return "";
}

/** Ends this tab's sign-in because the hub has revoked it. */
export function endRevokedSession() {
  endSession({ erase: !anotherTabIsSigningIn() });
}

/**
 * Forgets this tab's sign-in, and loads the page again.
 * @param {{erase: boolean}} how without erase, unsent words wait for their owner's next sign-in
 */
export function endSession({ erase }) {
  // Storage may belong to a newer sign-in by now.
  if (replacedSession() === session) {
    if (erase) {
      localStorage.clear();
    } else {
      localStorage.setItem(LAPSED, session);
      localStorage.removeItem(SESSION);
    }
  }
  location.reload();
}
