// The start of a text file or a patch, in the viewer.

import { el } from "../dom.js";
import { fetchText } from "../downloads.js";
import { kindOf, sizeInWords } from "../files.js";
import { splitPatch } from "../patch.js";
import { spellOut } from "../reveal.js";
import { fileDiff } from "./diff.js";

/** @import { HubFile } from "../types.js" */
/** @import { Stage } from "./viewer.js" */

const PREVIEW_BYTES = 128 * 2 ** 10;

/** @param {HubFile} file @param {Stage} stage */
export async function showText(file, { element, signal }) {
  const text = (await fetchText(file, PREVIEW_BYTES, signal)).replaceAll("\r\n", "\n");
  const parts = kindOf(file) === "diff" ? splitPatch(text) : [text];
  const isCut = file.size > PREVIEW_BYTES;
  element.replaceChildren(el("div", "viewer-text",
    isCut && el("p", "warning", `This is the first ${sizeInWords(PREVIEW_BYTES)} of ${sizeInWords(file.size)}. Download the file for the rest.`),
    ...parts.map((part) => (typeof part === "string" ? el("pre", "code", spellOut(part.trimEnd())) : fileDiff(part, { atOnce: true })))));
}
