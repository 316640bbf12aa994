// What the owner has typed in each chat and not sent. It outlives the tab.

import { DRAFT_PREFIX, storeForSession } from "./session.js";

/** @import { Quoted } from "./types.js" */

/** @typedef {{text: string, quoted?: Quoted}} Draft */

/** @param {string} chatId @returns {Draft} */
export function draftIn(chatId) {
  return JSON.parse(localStorage.getItem(DRAFT_PREFIX + chatId) ?? '{"text":""}');
}

/** @param {string} chatId @param {Draft} draft */
export function saveDraft(chatId, draft) {
  if (draft.text || draft.quoted) storeForSession(DRAFT_PREFIX + chatId, JSON.stringify(draft));
  else localStorage.removeItem(DRAFT_PREFIX + chatId);
}
