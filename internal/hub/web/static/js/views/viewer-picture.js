// A picture in the viewer: its thumbnail at once, and then the file itself.

import { inertAddress } from "../blobs.js";
import { el, setText } from "../dom.js";
import { fetchFile, fetchThumbnail } from "../downloads.js";
import { sizeInWords } from "../files.js";

/** @import { HubFile } from "../types.js" */
/** @import { Stage } from "./viewer.js" */

/** @param {HubFile} file @param {Stage} stage */
export async function showPicture(file, { element, status, signal }) {
  /** @param {Blob} bytes @returns {Promise<HTMLImageElement>} */
  async function decoded(bytes) {
    signal.throwIfAborted();
    const src = inertAddress(bytes, file.type);
    signal.addEventListener("abort", () => URL.revokeObjectURL(src));
    const image = el("img", { src, alt: file.name, width: file.width, height: file.height, draggable: false });
    await new Promise((resolve, reject) => {
      image.onload = resolve;
      image.onerror = () => reject(new Error("This browser cannot show the picture. Download it instead."));
    });
    signal.throwIfAborted();
    return image;
  }

  const frame = el("button", { className: "viewer-picture", ariaLabel: "Full size", ariaPressed: "false" }, await decoded(await fetchThumbnail(file, signal)));
  frame.style.setProperty("--width", String(file.width));
  frame.style.setProperty("--height", String(file.height));
  frame.onclick = (press) => toggleFullSize(frame, element, press);
  element.replaceChildren(frame);
  try {
    const original = await decoded(await fetchFile(file, signal, (percent) => setText(status, `Loading ${percent}%`)));
    // A browser may ignore how a WebP says it is turned. The thumbnail is upright, so then that stays.
    if (original.naturalWidth === file.width) frame.replaceChildren(original);
  } finally {
    setText(status, sizeInWords(file.size));
  }
}

/**
 * Switches between fitting the screen and the full size, with the pressed spot in the middle.
 * @param {HTMLElement} frame
 * @param {HTMLElement} scroller
 * @param {MouseEvent} press
 */
function toggleFullSize(frame, scroller, press) {
  const byKeyboard = press.detail === 0;
  const { left, top, width, height } = frame.getBoundingClientRect();
  const across = byKeyboard ? 0.5 : (press.clientX - left) / width;
  const down = byKeyboard ? 0.5 : (press.clientY - top) / height;
  frame.ariaPressed = String(frame.ariaPressed !== "true");
  scroller.scrollTo(across * scroller.scrollWidth - scroller.clientWidth / 2, down * scroller.scrollHeight - scroller.clientHeight / 2);
}
