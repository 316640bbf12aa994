// Files that are pasted or dropped anywhere on the page go to the open chat.

import { byId } from "../dom.js";
import { toast } from "./toast.js";

/** @typedef {{file: File, isFolder: boolean}} Offered */

/** @type {{element: HTMLElement, attach: (offered: Offered[]) => void} | undefined} */
let receiver;
/** How many elements the drag has entered and not left. Moving between two enters one before it leaves the other. */
let entered = 0;

/**
 * @param {HTMLElement} element takes files for as long as it is on the page
 * @param {(offered: Offered[]) => void} attach
 */
export function receiveFiles(element, attach) {
  receiver = { element, attach };
}

/** @returns {boolean} */
function canReceive() {
  return Boolean(receiver?.element.isConnected) && !document.querySelector("dialog[open]");
}

/** @param {DragEvent} event @returns {boolean} */
function dragsFiles({ dataTransfer }) {
  return dataTransfer?.types.includes("Files") ?? false;
}

/** @param {number} count */
function setEntered(count) {
  entered = Math.max(count, 0);
  byId("pane").classList.toggle("dropping", entered > 0 && canReceive());
}

/** @param {DataTransfer} transfer @returns {Offered[]} */
function offeredIn(transfer) {
  return [...transfer.items].flatMap((item) => {
    const file = item.getAsFile();
    return file ? [{ file, isFolder: item.webkitGetAsEntry()?.isDirectory ?? false }] : [];
  });
}

/**
 * Copied cells or paragraphs come with a picture of themselves, and then the text is meant.
 * Copied files may come with their names or paths as text, and then the files are.
 * @param {DataTransfer} clipboard
 * @returns {boolean}
 */
function meansFiles(clipboard) {
  const names = [...clipboard.files].flatMap(({ name }) => [name, encodeURI(name)]);
  const lines = clipboard.getData("text/plain").split(/[\r\n]+/).filter((line) => line.trim());
  return names.length > 0 && lines.every((line) => names.some((name) => line.endsWith(name)));
}

addEventListener("paste", (event) => {
  const clipboard = event.clipboardData;
  if (!clipboard || !canReceive()) return;
  if (!meansFiles(clipboard)) return;
  event.preventDefault();
  // Attached to the message box, the files would seem to go with the answer, and take the focus from it.
  const inAnswer = document.activeElement?.matches(".request input");
  if (inAnswer) toast("An answer takes no files. Paste them into the message box, and send them as a message.");
  else receiver?.attach(offeredIn(clipboard));
});

addEventListener("dragenter", (event) => {
  if (dragsFiles(event)) setEntered(entered + 1);
});
addEventListener("dragleave", () => setEntered(entered - 1));
// A drop is always taken, or the browser would leave the app to show the file.
addEventListener("dragover", (event) => {
  if (dragsFiles(event)) event.preventDefault();
});
addEventListener("drop", (event) => {
  if (!event.dataTransfer || !dragsFiles(event)) return;
  event.preventDefault();
  setEntered(0);
  if (canReceive()) receiver?.attach(offeredIn(event.dataTransfer));
  else toast("Open a chat, and drop the files there.");
});
