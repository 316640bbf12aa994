// A picture's thumbnail. It is loaded only while it is near the screen, so a long chat takes no more memory than a short one.

import { inertAddress } from "../blobs.js";
import { el, icon } from "../dom.js";
import { fetchThumbnail } from "../downloads.js";

/** @import { HubFile } from "../types.js" */

const NEAR = "600px";
const RETRY_MS = 10_000;

// It is an element of its own, because that alone is told when it leaves the page.
class Thumbnail extends HTMLElement {
  #file;
  /** @type {IntersectionObserver | undefined} */
  #observer;
  /** @type {AbortController | undefined} set while it is near the screen */
  #near;

  /** @param {HubFile} file */
  constructor(file) {
    super();
    this.#file = file;
  }

  connectedCallback() {
    if (this.#observer) return;
    const moved = (/** @type {IntersectionObserverEntry[]} */ entries) => (entries.at(-1)?.isIntersecting ? this.#load() : this.#unload());
    this.#observer = new IntersectionObserver(moved, { root: this.closest(".timeline"), rootMargin: NEAR });
    this.#observer.observe(this);
  }

  disconnectedCallback() {
    // A row that is built again puts it back at once, and it should not blink.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#observer?.disconnect();
      this.#observer = undefined;
      this.#unload();
    });
  }

  #load() {
    if (this.#near) return;
    this.#near = new AbortController();
    void this.#show(this.#near.signal);
  }

  /** @param {AbortSignal} near */
  async #show(near) {
    const bytes = await fetchThumbnail(this.#file, near).catch(() => undefined);
    if (near.aborted) return;
    if (!bytes) {
      this.replaceChildren(icon("warning"));
      const retry = setTimeout(() => this.#show(near), RETRY_MS);
      near.addEventListener("abort", () => clearTimeout(retry));
      return;
    }
    const src = inertAddress(bytes, bytes.type);
    // A dragged picture would be dropped as a new file.
    this.replaceChildren(el("img", { src, alt: "", draggable: false }));
    near.addEventListener("abort", () => URL.revokeObjectURL(src));
  }

  #unload() {
    this.replaceChildren();
    this.#near?.abort();
    this.#near = undefined;
  }
}

customElements.define("file-thumbnail", Thumbnail);

/** @param {HubFile} file a picture @returns {HTMLElement} it fills its parent, which must have a size of its own */
export function thumbnail(file) {
  return new Thumbnail(file);
}
