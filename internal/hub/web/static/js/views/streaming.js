// The answers that agents are still writing, as rows of a timeline.

import { el } from "../dom.js";
import { progressIn } from "../progress.js";
import { agentById } from "../store.js";
import { avatar, hue } from "./avatar.js";

/** @import { Row } from "../dom.js" */
/** @import { Chat, Progress } from "../types.js" */

/**
 * @param {Chat} chat
 * @param {string} place differs for each place in the timeline. A row that moved down would make the browser move the cards that it passes.
 * @returns {Row[]}
 */
export function streamingRows(chat, place) {
  return progressIn(chat.chat_id).flatMap((turn) => {
    const name = agentById(turn.agent_id)?.name;
    const text = turn.text?.trim();
    if (!name || !text) return [];
    return [{
      key: `streaming ${turn.agent_id} ${place}`,
      version: name,
      build: () => streamingRow(turn, name, chat.chat_type === "group"),
      update: (row) => showText(row, text),
    }];
  });
}

/** @param {Progress} turn @param {string} name @param {boolean} named @returns {HTMLElement} */
function streamingRow(turn, name, named) {
  // The timeline is read aloud as it grows. This row is left out, since the whole answer follows as a message.
  return el("article", { className: "message streaming", id: `streaming-${turn.agent_id}`, ariaLabel: `${name}, still writing`, ariaLive: "off", ariaBusy: "true", tabIndex: -1 },
    el("div", "message-line", named && avatar(name),
      el("div", "bubble", named && el("p", `author clip ${hue(name)}`, el("bdi", "", name)), el("p", "text", new Text()))));
}

/** Adds only the new words, so that a selection stays. @param {HTMLElement} row @param {string} text */
function showText(row, text) {
  const shown = row.querySelector(".text")?.firstChild;
  if (!(shown instanceof Text) || shown.data === text) return;
  if (text.startsWith(shown.data)) shown.appendData(text.slice(shown.length));
  else shown.data = text;
}
