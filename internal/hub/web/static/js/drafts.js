// What the owner has typed and attached in each chat and not sent. It outlives the tab.

import { DRAFT_PREFIX, storeForSession } from "./session.js";

/** @import { Attached } from "./attached.js" */
/** @import { Quoted } from "./types.js" */

/** @typedef {{text: string, quoted?: Quoted, files?: Attached[]}} Draft */

/** @param {string} chatId @returns {Draft} */
export function draftIn(chatId) {
  return JSON.parse(localStorage.getItem(DRAFT_PREFIX + chatId) ?? '{"text":""}');
}

/** @param {string} chatId @param {Partial<Draft>} change */
export function saveDraft(chatId, change) {
  const draft = { ...draftIn(chatId), ...change };
  if (draft.text || draft.quoted || draft.files?.length) storeForSession(DRAFT_PREFIX + chatId, JSON.stringify(draft));
  else localStorage.removeItem(DRAFT_PREFIX + chatId);
}

/** @returns {string[]} the ids of the chats that have a draft */
export function chatsWithDrafts() {
  return Object.keys(localStorage).filter((name) => name.startsWith(DRAFT_PREFIX)).map((name) => name.slice(DRAFT_PREFIX.length));
}
