// What a turn did, folded under its answer.

import { el, icon } from "../dom.js";
import { spellOut } from "../reveal.js";
import { guardAll } from "../steady.js";
import { fileDiff } from "./diff.js";

/** @import { Step, TurnRecord } from "../types.js" */

const STEP_STATUSES = {
  done: { label: "Done", symbol: "check" },
  failed: { label: "Failed", symbol: "warning" },
  declined: { label: "Declined", symbol: "close" },
  unfinished: { label: "Unfinished", symbol: "clock" },
  remark: { label: "Remark", symbol: "info" },
};

/** @param {TurnRecord} record @returns {HTMLElement | undefined} */
export function turnRecord(record) {
  const label = summarize(record);
  if (!label) return undefined;
  // The timeline is read aloud as it grows, which must not take in a whole diff.
  const details = el("details", { className: "record", ariaLive: "off" }, el("summary", "", icon("forward"), label));
  details.addEventListener("toggle", () => details.append(content(record)), { once: true });
  // Folding moves the requests below it.
  details.addEventListener("toggle", guardAll);
  return details;
}

/** @param {TurnRecord} record @returns {string} such as "4 steps, 2 files changed" */
function summarize({ steps = [], more_steps: moreSteps = 0, files = [], more_files: moreFiles = 0 }) {
  const remarks = steps.filter((step) => step.status === "remark").length;
  const calls = steps.length - remarks + moreSteps;
  const paths = new Set(files.map((file) => file.path)).size;
  // The changes that were left out may be to the same files, or to others.
  const changedFiles = moreFiles ? `${Math.max(paths, 1)} or more files` : counted(paths, "file");
  const parts = [];
  if (calls) parts.push(counted(calls, "step"));
  if (paths || moreFiles) parts.push(`${changedFiles} changed`);
  if (remarks) parts.push(counted(remarks, "remark"));
  return parts.join(", ");
}

/** @param {number} count @param {string} noun @returns {string} */
function counted(count, noun) {
  return count === 1 ? `1 ${noun}` : `${count.toLocaleString()} ${noun}s`;
}

/** @param {TurnRecord} record @returns {HTMLElement} */
function content({ steps = [], more_steps: moreSteps, files = [], more_files: moreFiles }) {
  return el("div", "record-body",
    moreSteps ? el("p", "fine-print", `Not kept: ${counted(moreSteps, "earlier step")}.`) : undefined,
    steps.length > 0 && el("ol", "steps", ...steps.map(stepItem)),
    ...files.map((file) => fileDiff(file, { atOnce: false })),
    moreFiles ? el("p", "fine-print", `Not kept: ${counted(moreFiles, "further change")}.`) : undefined);
}

/** @param {Step} step @returns {HTMLElement} */
function stepItem({ title, status }) {
  const { label, symbol } = STEP_STATUSES[status];
  return el("li", `step-${status}`, icon(symbol), el("span", "text grow", spellOut(title)), el("span", status === "done" ? "visually-hidden" : "step-status", label));
}
