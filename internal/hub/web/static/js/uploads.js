// Uploads of attached files. They belong to no view, so they go on when the owner opens another chat.

import { explain, isLasting } from "./api.js";
import { bytesOf, eraseUnusedFiles, hubCopyOf, keysInUse, rememberHubCopy } from "./attached.js";
import { changed } from "./store.js";
import { uploadOnce } from "./upload-request.js";

/** @import { Attached } from "./attached.js" */
/** @import { HubFile } from "./types.js" */

/**
 * How far a file is. An interrupted upload may work on another try, and a refused one would be refused again.
 * @typedef {object} Upload
 * @property {"waiting" | "uploading" | "interrupted" | "refused" | "done"} state
 * @property {number} percent
 * @property {string} [problem]
 * @property {HubFile} [file] once it is done
 */

/**
 * @typedef {object} Job
 * @property {Attached} attached
 * @property {Upload} upload
 * @property {number} furthest the most bytes that any try has sent
 * @property {AbortController} stop
 */

/** @typedef {"advanced" | "done" | "failed"} News an upload has advanced when it gets further than any try before */

// A browser has six connections to a host, and the app needs the others.
const AT_ONCE = 2;

/** @type {Map<string, Job>} this tab's unfinished uploads, by key */
const jobs = new Map();
/** @type {Set<(news: News) => void>} */
const listeners = new Set();

// Another tab may have removed a file, or finished its upload.
addEventListener("storage", () => {
  if (jobs.size) stopUnneeded();
});

/** @param {(news: News) => void} listener */
export function onUpload(listener) {
  listeners.add(listener);
}

/** @param {Attached} attached @returns {Upload} */
export function uploadOf(attached) {
  const file = hubCopyOf(attached);
  if (file) return { state: "done", percent: 100, file };
  return jobs.get(attached.key)?.upload ?? { state: "waiting", percent: 0 };
}

/** Uploads a file, unless that is done, under way or has failed. @param {Attached} attached */
export function startUpload(attached) {
  if (hubCopyOf(attached) || jobs.has(attached.key)) return;
  jobs.set(attached.key, { attached, upload: { state: "waiting", percent: 0 }, furthest: 0, stop: new AbortController() });
  startNext();
}

/** Tries a failed upload again. @param {Attached} attached */
export function retryUpload({ key }) {
  const job = jobs.get(key);
  if (!job?.upload.problem) return;
  job.upload = { state: "waiting", percent: 0 };
  startNext();
  changed();
}

/** Tries again the uploads that a lost connection ended. */
export function resumeUploads() {
  for (const { attached, upload } of jobs.values()) {
    if (upload.state === "interrupted") retryUpload(attached);
  }
}

/** Cancels and erases the files that have left their draft or message. */
export function dropUnusedFiles() {
  stopUnneeded();
  void eraseUnusedFiles();
}

function stopUnneeded() {
  const inUse = keysInUse();
  for (const [key, job] of jobs) {
    if (inUse.has(key) && !hubCopyOf(job.attached)) continue;
    jobs.delete(key);
    job.stop.abort();
  }
  startNext();
}

/** The smallest go first, so that a screenshot does not wait for every video. */
function startNext() {
  const inState = (/** @type {Upload["state"]} */ state) => [...jobs.values()].filter((job) => job.upload.state === state);
  const smallestFirst = inState("waiting").sort((a, b) => a.attached.size - b.attached.size);
  const free = AT_ONCE - inState("uploading").length;
  for (const job of smallestFirst.slice(0, free)) void run(job);
}

/** @param {Job} job */
async function run(job) {
  const { key } = job.attached;
  const { signal } = job.stop;
  job.upload = { state: "uploading", percent: 0 };
  changed();
  try {
    // Plain HTTP has no locks. There two tabs may both upload a file, and the hub still takes its message once.
    if (navigator.locks) await navigator.locks.request(`wigwag.upload.${key}`, { signal }, () => transfer(job));
    else await transfer(job);
    jobs.delete(key);
  } catch (error) {
    job.upload = { state: isLasting(error) ? "refused" : "interrupted", percent: 0, problem: explain(error) };
  }
  startNext();
  changed();
  for (const listener of listeners) listener(job.upload.problem ? "failed" : "done");
}

/** @param {Job} job */
async function transfer(job) {
  const { attached, stop } = job;
  const bytes = await bytesOf(attached);
  if (hubCopyOf(attached)) return; // Another tab had the lock.
  const file = await uploadOnce(attached.name, bytes, { signal: stop.signal, onProgress: (sent) => advance(job, sent) });
  rememberHubCopy(attached, file);
}

/** @param {Job} job @param {number} sent */
function advance(job, sent) {
  const percent = Math.floor((100 * sent) / job.attached.size);
  if (percent !== job.upload.percent) changed();
  job.upload.percent = percent;
  if (sent <= job.furthest) return;
  job.furthest = sent;
  for (const listener of listeners) listener("advanced");
}
