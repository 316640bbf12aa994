// The names that complete an @mention.

import { el } from "../dom.js";
import { fold } from "../fold.js";
import { avatar } from "./avatar.js";

/** @import { Chat } from "../types.js" */
/** @import { Suggestion } from "./completion.js" */

// An @ after a letter is an email address, but Chinese and Japanese put no space before it.
const TYPED = /(?<![\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d])[@＠]([^@＠\n]{0,64})$/u;

/** @param {Chat} chat @param {string} beforeCaret @returns {Suggestion[]} the members with a word in their name that starts as typed */
export function mentionSuggestions(chat, beforeCaret) {
  const typed = TYPED.exec(beforeCaret);
  if (!typed || chat.chat_type !== "group") return [];
  const wanted = fold(typed[1] ?? "");
  if (wanted.startsWith(" ")) return [];
  return [...chat.members.map((member) => member.name), "everyone"]
    .filter((name) => ` ${fold(name)}`.includes(` ${wanted}`))
    .map((name) => ({ kind: "mention", start: typed.index, text: `@${name}`, label: () => [avatar(name), el("bdi", "clip", name)] }));
}
