// Tells the hub how far the owner has read. The event that follows brings the new count to every tab.

import { call } from "./api.js";
import { refreshLists, state } from "./store.js";

/** @type {Map<string, string>} the message last seen, by chat */
const wanted = new Map();
/** @type {Set<string>} the chats for which a call is under way */
const reporting = new Set();

/**
 * Says that the owner has read a chat up to a message. What they pass while one call is under way shares the next.
 * @param {string} chatId
 * @param {string} messageId
 */
export async function markRead(chatId, messageId) {
  if (wanted.get(chatId) === messageId) return;
  wanted.set(chatId, messageId);
  if (reporting.has(chatId)) return;
  reporting.add(chatId);
  try {
    let reported;
    while (reported !== wanted.get(chatId)) {
      reported = wanted.get(chatId);
      await call("POST", `/chats/${chatId}/read`, { message_id: reported });
      if (state.connectionLost) await refreshLists();
    }
  } catch {
    // The chat stays unread, so the next draw tries again.
    wanted.delete(chatId);
  }
  reporting.delete(chatId);
}
