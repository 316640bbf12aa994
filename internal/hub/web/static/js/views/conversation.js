// One chat: its heading, its timeline and the composer.

import { el, icon, keyedList } from "../dom.js";
import { detailsAddress } from "../navigation.js";
import { state } from "../store.js";
import { chatAvatar } from "./avatar.js";
import { mutedMark } from "./chat-list.js";
import { composer } from "./composer.js";
import { missingChat } from "./home.js";
import { outgoingRows } from "./outgoing.js";
import { timeline } from "./timeline.js";

/** @import { View } from "../main.js" */
/** @import { Agent, Chat } from "../types.js" */

/** @param {string} chatId @param {string} messageId to jump to, or "" @returns {View} */
export function conversation(chatId, messageId) {
  const element = el("section", "conversation");
  const show = keyedList(element);
  const messageBox = composer(chatId, () => messages.show(""));
  const messages = timeline(chatId, messageId, messageBox);

  function draw() {
    const chat = state.chats.find((chat) => chat.chat_id === chatId);
    if (!chat) {
      // What was still to be sent there holds up the outbox until it is discarded.
      show([{ key: "missing", build: missingChat }, ...outgoingRows(chatId, undefined)]);
      return;
    }
    const agent = state.agents.find((agent) => agent.chat_id === chatId);
    show([
      { key: "heading", version: JSON.stringify([chat.chat, chat.members, chat.muted, agent?.state_label]), build: () => heading(chat, agent) },
      { key: "timeline", build: () => messages.element },
      chat.closed ? { key: "closed", build: closedNotice } : { key: "composer", build: () => messageBox.element },
    ]);
    messages.draw(chat);
  }

  function opened() {
    messageBox.opened({ focus: !messageId });
    if (messageId) document.getElementById(messageId)?.focus({ preventScroll: true });
  }

  return { element, draw, opened };
}

/** @param {Chat} chat @param {Agent | undefined} agent @returns {HTMLElement} */
function heading(chat, agent) {
  const subtitle = chat.chat_type === "group"
    ? el("p", "subtitle clip", "You", ...chat.members.flatMap((member) => [", ", el("bdi", "", member.name)]))
    : el("p", `subtitle clip ${agent?.state ?? ""}`, agent?.state_label ?? "Removed");
  return el("header", "bar",
    el("a", { className: "icon-button phone-only", href: "#/", ariaLabel: "Back to chats" }, icon("back")),
    chatAvatar(chat),
    el("div", "grow", el("h2", "clip", el("bdi", "", chat.chat)), subtitle),
    chat.muted && mutedMark(),
    el("a", { className: "icon-button details", href: detailsAddress(chat), ariaLabel: "Details", title: "Details" }, icon("info")));
}

/** @returns {HTMLElement} */
function closedNotice() {
  return el("p", "closed-note", "This agent was removed, so its chat can only be read.");
}
