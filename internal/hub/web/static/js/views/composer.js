// The box in which the owner writes a message.

import { el, icon } from "../dom.js";
import { draftIn, saveDraft } from "../drafts.js";
import { send } from "../outbox.js";
import { withCardsInPlace } from "../steady.js";
import { state } from "../store.js";
import { commandSuggestions } from "./commands.js";
import { completion } from "./completion.js";
import { mentionSuggestions } from "./mentions.js";
import { receiveFiles } from "./paste-drop.js";
import { quote } from "./quote.js";
import { tray } from "./tray.js";

/** @import { Draft } from "../drafts.js" */
/** @import { Quoted } from "../types.js" */
/** @import { Suggestion } from "./completion.js" */

// A touch keyboard has no Shift+Enter, and opening it unasked hides the chat.
const touch = matchMedia("(pointer: coarse)");
// Safari ends a composition before the Enter that confirms it, and gives that key this code.
const COMPOSING_KEY_CODE = 229;

/** @param {KeyboardEvent} event @returns {boolean} */
function isSendKey({ key, shiftKey, ctrlKey, metaKey }) {
  if (key !== "Enter" || shiftKey) return false;
  // On a touch screen, Enter alone starts a new line.
  return !touch.matches || ctrlKey || metaKey;
}

/**
 * Returns a chat's composer. `reply` quotes a message, and `edit` puts an unsent one back before what is typed.
 * @param {string} chatId
 * @param {() => void} onSend
 * @returns {{element: HTMLElement, drawFiles: () => void, opened: (how: {focus: boolean}) => void, reply: (quoted: Quoted) => void, edit: (draft: Draft) => void}}
 */
export function composer(chatId, onSend) {
  const draft = draftIn(chatId);
  let { quoted } = draft;
  const input = el("textarea", { rows: 1, dir: "auto", placeholder: "Write a message", ariaLabel: "Message", value: draft.text });
  const submit = el("button", { className: "icon-button primary send", ariaLabel: "Send" }, icon("send"));
  const replying = el("div", "replying");
  const suggestions = completion(input, suggestionsFor, edited);
  const attached = tray(chatId, focusUnlessTouch);
  const form = el("form", "composer", suggestions.element, replying, attached.element, attached.pickers, input, submit);
  const isEmpty = () => !input.value.trim() && attached.files().length === 0;

  /** @param {string} beforeCaret @returns {Suggestion[]} */
  function suggestionsFor(beforeCaret) {
    const chat = state.chats.find((chat) => chat.chat_id === chatId);
    return chat ? [...commandSuggestions(chat, beforeCaret), ...mentionSuggestions(chat, beforeCaret)] : [];
  }

  function focusUnlessTouch() {
    if (!touch.matches) input.focus();
  }

  function drawFiles() {
    attached.draw();
    submit.disabled = isEmpty();
  }

  function draw() {
    withCardsInPlace(() => {
      drawFiles();
      replying.hidden = !quoted;
      replying.replaceChildren(...(quoted ? [quote(quoted), cancel] : []));
      // The box grows and shrinks with its text, whose height can be measured only after a reset.
      input.style.height = "auto";
      const borders = input.offsetHeight - input.clientHeight;
      input.style.height = `${input.scrollHeight + borders}px`;
    });
  }

  function edited() {
    draw();
    saveDraft(chatId, { text: input.value, quoted });
  }

  /** @param {Quoted} [message] to quote; without one, the quote is removed */
  function reply(message) {
    quoted = message;
    edited();
    input.focus();
  }

  const cancel = el("button", { type: "button", className: "icon-button", ariaLabel: "Cancel the reply", onclick: () => reply() }, icon("close"));
  input.oninput = () => {
    edited();
    suggestions.suggest();
  };
  input.onkeydown = (event) => {
    if (event.isComposing || event.keyCode === COMPOSING_KEY_CODE) return;
    if (suggestions.handleKey(event)) {
      event.preventDefault();
    } else if (event.key === "Escape") {
      reply();
    } else if (isSendKey(event)) {
      event.preventDefault();
      form.requestSubmit();
    }
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    if (isEmpty() || !attached.checkSendable()) return;
    send(chatId, { text: input.value.trim(), quoted, files: attached.files() });
    saveDraft(chatId, { files: [] });
    // A phone's keyboard stays open, but files alone do not open it.
    if (input.value) input.focus();
    else focusUnlessTouch();
    input.value = "";
    quoted = undefined;
    suggestions.suggest();
    edited();
    onSend();
  };
  receiveFiles(form, attached.attach);

  return {
    element: form,
    drawFiles,
    reply,
    edit(unsent) {
      input.value = [unsent.text, input.value].filter(Boolean).join("\n\n");
      saveDraft(chatId, { files: [...(unsent.files ?? []), ...attached.files()] });
      reply(unsent.quoted ?? quoted);
    },
    opened({ focus }) {
      draw();
      if (focus) focusUnlessTouch();
    },
  };
}
