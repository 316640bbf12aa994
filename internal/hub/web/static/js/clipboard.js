// A button that copies an element's text.

import { button, icon } from "./dom.js";

const COPIED_MS = 2500;

/**
 * @param {string} variants
 * @param {string} label
 * @param {HTMLElement} source
 * @returns {HTMLButtonElement}
 */
export function copyButton(variants, label, source) {
  const copy = button(variants, async () => {
    try {
      await navigator.clipboard.writeText(source.textContent ?? "");
      copy.replaceChildren(icon("check"), "Copied");
    } catch {
      // Browsers offer the clipboard only over HTTPS and on loopback.
      getSelection()?.selectAllChildren(source);
      copy.replaceChildren("Selected: copy it now");
    }
    setTimeout(() => copy.replaceChildren(icon("copy"), label), COPIED_MS);
  }, icon("copy"), label);
  copy.ariaLive = "polite";
  return copy;
}
