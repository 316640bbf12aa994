// The tool call on an approval's card: who would run what, and where.
//
// It shows every field that the request's plain text holds. Long lines wrap and
// nothing is folded away, since the owner approves all of it.

import { el } from "../dom.js";
import { reveal, revealLine } from "../reveal.js";

/** @import { Child } from "../dom.js" */
/** @import { FileDiff, ToolCall } from "../types.js" */

/** @type {Record<string, string>} the class of a diff's line, by its first character */
const LINE_CLASSES = { "+": "added", "-": "removed", " ": "kept" };

/** @param {ToolCall} call @returns {HTMLElement} */
export function toolCall(call) {
  return el("div", "tool-call",
    facts(call),
    call.command && textBlock("Command", call.command),
    ...(call.diff ?? []).map(fileBlock),
    call.plan && block("Plan", el("p", "text plan", reveal(call.plan))),
    call.input && textBlock("Input", call.input));
}

/** @param {ToolCall} call @returns {HTMLElement} */
function facts({ host, tool, folder, arguments: others = [] }) {
  return el("dl", "call-facts",
    fact("Host", el("bdi", "", revealLine(host))),
    fact("Tool", literal(revealLine(tool))),
    folder && fact("Folder", literal(revealLine(folder))),
    others.length > 0 && fact("With", ...others.map(argument).map(literal)));
}

/**
 * An argument's name comes from the agent, so it never stands where a label of ours does.
 * On a narrow screen the line breaks after the equals sign, before it breaks inside a word.
 * @param {{name: string, value: string}} argument @returns {HTMLElement}
 */
function argument({ name, value }) {
  return el("span", "argument", el("b", "", revealLine(name)), "=", el("wbr", ""), revealLine(value));
}

/** @param {string} label @param {...Node} values @returns {HTMLElement} */
function fact(label, ...values) {
  return el("div", "", el("dt", "", label), ...values.map((value) => el("dd", "", value)));
}

/** @param {Node} content a name or value in which every character counts @returns {HTMLElement} */
function literal(content) {
  return el("code", { dir: "ltr" }, content);
}

/** @param {Child} heading @param {HTMLElement} content @returns {HTMLElement} */
function block(heading, content) {
  return el("div", "call-block", el("p", "call-block-head", heading), content);
}

/** @param {string} heading @param {string} text @returns {HTMLElement} */
function textBlock(heading, text) {
  return block(heading, el("pre", { dir: "ltr" }, reveal(text)));
}

/** @param {FileDiff} file @returns {HTMLElement} */
function fileBlock({ path, lines, whole }) {
  const heading = el("span", "", whole ? "Whole file " : "File ", literal(revealLine(path)));
  const rows = lines.replace(/\n$/, "").split("\n").map(diffLine);
  return block(heading, el("div", { className: "diff", dir: "ltr" }, ...rows));
}

/**
 * The mark has a column to itself, so that the wrapped rest of a line cannot pass for another line.
 * @param {string} line
 * @returns {HTMLElement}
 */
function diffLine(line) {
  const mark = line.charAt(0);
  const lineClass = LINE_CLASSES[mark];
  if (!lineClass) return el("div", "diff-line remark", el("span", ""), el("span", "", reveal(line)));
  return el("div", `diff-line ${lineClass}`, el("span", "diff-mark", mark), el("span", "", reveal(line.slice(1))));
}
