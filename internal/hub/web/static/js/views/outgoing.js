// The rows of messages that are still in the outbox.

import { button, el } from "../dom.js";
import { chatAddress } from "../navigation.js";
import { discard, outgoingIn, retry, sendToEveryone, takeBack } from "../outbox.js";
import { uploadOf } from "../uploads.js";
import { quote } from "./quote.js";
import { drawUpload, uploadCard } from "./upload-card.js";

/** @import { Row } from "../dom.js" */
/** @import { Draft } from "../drafts.js" */
/** @import { Outgoing } from "../outbox.js" */

/** @type {Record<Outgoing["state"], string>} */
export const STATE_LABELS = {
  sent: "Sent", sending: "Sending…", uploading: "Uploading…", waiting: "Waiting", unconfirmed: "Not confirmed", refused: "Not sent",
};

/**
 * @param {string} chatId
 * @param {((draft: Draft) => void) | undefined} edit puts words back in the composer, where the chat has one
 * @returns {Row[]}
 */
export function outgoingRows(chatId, edit) {
  return outgoingIn(chatId).map((outgoing) => ({
    key: outgoing.item.key,
    version: JSON.stringify([outgoing.state, outgoing.problem, outgoing.behind, Boolean(edit)]),
    build: () => outgoingRow(outgoing, edit),
    update: (row) => drawUploads(row, outgoing),
  }));
}

/** @param {HTMLElement} row @param {Outgoing} outgoing */
function drawUploads(row, { item, state }) {
  for (const [index, card] of row.querySelectorAll(".upload").entries()) {
    const file = item.files?.[index];
    // The uploads of a sent message are forgotten.
    if (file) drawUpload(card, file, state === "sent" ? { state: "done", percent: 100 } : uploadOf(file));
  }
}

/** @param {Outgoing} outgoing @param {((draft: Draft) => void) | undefined} edit @returns {HTMLElement} */
function outgoingRow(outgoing, edit) {
  const { item, state, problem, behind } = outgoing;
  const { files = [] } = item;
  const stuck = state !== "sent" && state !== "sending";
  return el("article", { className: "message own unsent", ariaLabel: "You", tabIndex: -1 },
    el("div", "message-line", el("div", "bubble",
      item.quoted && quote(item.quoted),
      files.length > 0 && el("ul", "files uploads", ...files.map((file) => uploadCard(file))),
      el("div", "bubble-body", item.text && el("p", "text", item.text), el("span", "stamp", STATE_LABELS[state])))),
    stuck && el("div", "send-failure",
      problem && el("span", "error", problem),
      behind && el("a", { className: "behind", href: chatAddress(behind) }, "An earlier message in another chat goes first"),
      el("div", "choices",
        sendButton(outgoing),
        edit && button("small quiet", () => edit(takeBack(item)), "Edit"),
        button("small quiet", () => discard(item), "Discard"))));
}

/** @param {Outgoing} outgoing @returns {HTMLElement | undefined} */
function sendButton({ item, state }) {
  if (state === "waiting" || state === "uploading") return undefined;
  if (item.refusal?.unknownMention) return button("small", () => sendToEveryone(item), "Send to everyone");
  return button("small retry", () => retry(item), "Retry");
}
