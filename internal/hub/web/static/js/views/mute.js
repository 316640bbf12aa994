// The setting that mutes a chat.

import { call } from "../api.js";
import { refreshLists } from "../store.js";
import { actionButton } from "./action.js";
import { item } from "./parts.js";

/** @param {import("../types.js").Chat} chat @returns {HTMLElement} */
export function muteItem({ chat_id: id, muted }) {
  async function toggle() {
    await call("PATCH", `/chats/${id}`, { muted: !muted });
    await refreshLists();
  }
  return item("Notifications", muted ? "Muted. Only requests notify you." : "Messages and requests notify you.",
    actionButton("mute", muted ? "Unmute" : "Mute", toggle));
}
