// A sound in a message. It is fetched when the owner presses Play, and only one is held at a time.

import { inertAddress } from "../blobs.js";
import { el, icon } from "../dom.js";
import { downloadButton, fetchOnPress, fileName, fileStatus } from "./file-parts.js";

/** @import { HubFile } from "../types.js" */

/** @type {(() => void) | undefined} lets go of the sound that is held */
let release;

addEventListener("hashchange", () => release?.());

/** @param {HubFile} file @returns {HTMLElement} */
export function audioCard(file) {
  const status = fileStatus(file);
  const play = el("button", { className: "button small play", ariaLabel: `Play ${file.name}`, onclick: fetchOnPress(file, status, start) }, icon("play"), "Play");
  const player = el("div", "player", play);

  /** @param {Blob} bytes */
  function start(bytes) {
    if (!player.isConnected) return; // The owner has left the chat.
    release?.();
    const src = inertAddress(bytes, file.type);
    const audio = el("audio", { src, controls: true, autoplay: true, ariaLabel: file.name });
    audio.onerror = () => player.replaceChildren(el("p", { className: "error", role: "alert" }, "This browser cannot play it. Download it instead."));
    const hadFocus = document.activeElement === play;
    player.replaceChildren(audio);
    if (hadFocus) audio.focus({ preventScroll: true });
    release = () => {
      audio.onerror = null;
      player.replaceChildren(play);
      URL.revokeObjectURL(src);
      release = undefined;
    };
  }

  return el("div", "file-card sound",
    el("div", "file-main", icon("sound"), el("span", "file-label", fileName(file.name), status)), downloadButton(file, status), player);
}
