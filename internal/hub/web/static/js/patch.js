// Cutting a patch into the changes to each file.

/** @import { FileDiff } from "./types.js" */

const NAMES = /--- .*\n\+\+\+ .*\n(?=@@)/.source;
// git format-patch ends with this, and its version.
const SIGNATURE = /-- \n\d/.source;
// A line of a hunk has a mark, unless it is empty and an editor has trimmed it.
const HUNK_LINE = /(?:[-+ @\\][^\n]*)?\n/.source;
const FILE_CHANGE = new RegExp(`^(${NAMES})((?:(?!${NAMES}|${SIGNATURE})${HUNK_LINE})+)`, "gm");
// These last lines before a file's names only repeat them.
const GIT_HEADER = /(?<=^|\n)diff --git .*\n(index .*\n)?$/;

/**
 * @param {string} patch with "\n" as its line end
 * @returns {(FileDiff | string)[]} each file's change, and the text around them, such as a commit's message
 */
export function splitPatch(patch) {
  const text = patch.endsWith("\n") ? patch : `${patch}\n`;
  /** @type {(FileDiff | string)[]} */
  const parts = [];
  let end = 0;
  for (const match of text.matchAll(FILE_CHANGE)) {
    const [whole, names = "", lines = ""] = match;
    parts.push(text.slice(end, match.index).replace(GIT_HEADER, ""), { path: pathOf(names), lines });
    end = match.index + whole.length;
  }
  parts.push(text.slice(end));
  return parts.filter((part) => typeof part !== "string" || part.trim());
}

/** @param {string} names the lines with a file's name before and after @returns {string} */
function pathOf(names) {
  const [before = "", after = ""] = names.split("\n").map((line) => line.slice("--- ".length));
  const name = after.startsWith("/dev/null") ? before : after;
  // git puts a/ or b/ before a path, and diff puts a time after it.
  return name.replace(/^[ab]\//, "").replace(/\t.*/, "");
}
