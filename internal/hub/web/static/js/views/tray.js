// The files of a chat's draft, above the message box, and the buttons that pick them.

import { keepFile } from "../attached.js";
import { el, icon, keyedList, setText } from "../dom.js";
import { draftIn, saveDraft } from "../drafts.js";
import { MAX_FILE_BYTES, MAX_FILES, sizeInWords } from "../files.js";
import { newPostKey } from "../outbox.js";
import { spellOut } from "../reveal.js";
import { changed } from "../store.js";
import { dropUnusedFiles, retryUpload, startUpload, uploadOf } from "../uploads.js";
import { drawUpload, uploadCard } from "./upload-card.js";

/** @import { Attached } from "../attached.js" */
/** @import { Row } from "../dom.js" */
/** @import { Offered } from "./paste-drop.js" */

/**
 * The files are always read from the stored draft, so every tab shows what Send would send.
 * @typedef {object} Tray
 * @property {HTMLElement} element
 * @property {HTMLElement} pickers
 * @property {() => Attached[]} files
 * @property {(offered: Offered[]) => void} attach
 * @property {() => boolean} checkSendable says why, if the files cannot go as they are
 * @property {() => void} draw
 */

// More reasons than this would push the chat off a phone's screen.
const REFUSALS_SHOWN = 3;

/** @param {string} chatId @param {() => void} backToWriting moves the focus to where Enter sends @returns {Tray} */
export function tray(chatId, backToWriting) {
  const list = el("ul", { className: "uploads", ariaLabel: "Attached files" });
  const refusals = el("div", { className: "refusals", role: "alert" });
  const news = el("p", { className: "visually-hidden", role: "status" });
  const show = keyedList(list);
  const pick = picker("attach", "Attach files", attach);
  const camera = picker("camera", "Take a photo", attach);
  pick.input.multiple = true;
  camera.input.accept = "image/*";
  camera.input.setAttribute("capture", "environment");
  const files = () => draftIn(chatId).files ?? [];
  /** @type {string[]} */
  let reasons = [];

  /** @param {string[]} why */
  function refuse(why) {
    reasons = why;
    changed();
  }

  /** @param {Offered[]} offered */
  function attach(offered) {
    const kept = files();
    const refused = [];
    for (const each of offered) {
      const reason = whyNot(each, kept.length);
      if (reason) refused.push(`“${spellOut(each.file.name)}” ${reason}`);
      else kept.push(keepFile(newPostKey(), each.file));
    }
    saveDraft(chatId, { files: kept });
    setText(news, `Files attached: ${kept.length}`);
    backToWriting();
    const untold = refused.splice(REFUSALS_SHOWN).length;
    refuse(untold ? [...refused, `${untold} more could not be attached.`] : refused);
    // The owner may have left the chat while the picker was open, and then nothing draws this tray.
    kept.forEach(startUpload);
  }

  /** @param {Attached} attached */
  function remove(attached) {
    saveDraft(chatId, { files: files().filter(({ key }) => key !== attached.key) });
    dropUnusedFiles();
    setText(news, `Removed ${attached.name}`);
    backToWriting();
    refuse([]);
  }

  /** @returns {boolean} */
  function checkSendable() {
    const why = [];
    // Edit can bring back the files of several messages.
    if (files().length > MAX_FILES) why.push(`A message takes ${MAX_FILES} files, and this has ${files().length}. Remove some, and send them after it.`);
    const failed = files().find((file) => uploadOf(file).state === "refused");
    if (failed) why.push(`Nothing was sent, because “${spellOut(failed.name)}” was not uploaded. Retry it or remove it.`);
    refuse(why);
    return why.length === 0;
  }

  /** @param {Attached} attached @returns {Row} */
  function row(attached) {
    const retry = () => {
      retryUpload(attached);
      backToWriting();
    };
    return {
      key: attached.key,
      build: () => uploadCard(attached,
        iconButton("retry", `Retry ${attached.name}`, retry),
        iconButton("close", `Remove ${attached.name}`, () => remove(attached))),
      update: (card) => drawUpload(card, attached, uploadOf(attached)),
    };
  }

  function dismiss() {
    refuse([]);
    backToWriting();
  }

  const showRefusals = keyedList(refusals);
  const notice = el("div", "refusal-notice", refusals, iconButton("close", "Dismiss", dismiss));
  const element = el("div", "tray", notice, list);

  function draw() {
    const attached = files();
    // After a reload, this takes up the uploads that were under way.
    attached.forEach(startUpload);
    const grows = attached.length > list.children.length;
    show(attached.map(row));
    showRefusals(reasons.map((reason, index) => ({ key: String(index), version: reason, build: () => el("p", "error", reason) })));
    list.hidden = attached.length === 0;
    notice.hidden = reasons.length === 0;
    element.hidden = list.hidden && notice.hidden;
    if (grows) list.scrollTop = list.scrollHeight;
  }

  const pickers = el("div", "pickers", pick.button, camera.button, pick.input, camera.input, news);
  return { element, pickers, files, attach, checkSendable, draw };
}

/** @param {string} symbol @param {string} label @param {() => void} onclick @returns {HTMLElement} */
function iconButton(symbol, label, onclick) {
  return el("button", { type: "button", className: `icon-button does-${symbol}`, ariaLabel: label, title: label, onclick }, icon(symbol));
}

/** @param {string} symbol @param {string} label @param {Tray["attach"]} attach @returns {{input: HTMLInputElement, button: HTMLElement}} */
function picker(symbol, label, attach) {
  const input = el("input", { type: "file", hidden: true });
  input.onchange = () => {
    attach(Array.from(input.files ?? [], (file) => ({ file, isFolder: false })));
    // Otherwise the same file could not be picked again.
    input.value = "";
  };
  return { input, button: iconButton(symbol, label, () => input.click()) };
}

/** @param {Offered} offered @param {number} attached how many files the message has @returns {string} the rest of a sentence about it, or "" */
function whyNot({ file, isFolder }, attached) {
  if (isFolder) return "is a folder. Attach the files in it, or a zip of it.";
  if (file.size === 0) return "is empty, so it was not attached.";
  if (file.size > MAX_FILE_BYTES) return `is over ${sizeInWords(MAX_FILE_BYTES)}, which is the limit. Compress it, or split it.`;
  if (attached >= MAX_FILES) return `was not attached: a message takes ${MAX_FILES} files. Send it in the next one.`;
  return "";
}
