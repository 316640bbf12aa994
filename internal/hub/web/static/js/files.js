// What the app makes of a file's name, size and type.

/** @import { HubFile } from "./types.js" */

// These are the hub's limits. The app knows them so that it can refuse before it uploads.
export const MAX_FILE_BYTES = 100 * 2 ** 20;
export const MAX_FILES = 10;

// Sound is often in a container that its bytes cannot tell from video.
const SOUND_NAME = /\.(m4a|oga|opus|weba)$/i;
const TEXT_TYPE = /^text\/|^application\/(json|x-ndjson|geo\+json|xml|javascript|x-subrip)$/;

/** @param {HubFile} file @returns {"picture" | "audio" | "diff" | "text" | "other"} how it can be shown */
export function kindOf({ name, type, width }) {
  // The hub gives a width only to what it has decoded itself, within its limit on pixels.
  if (width) return "picture";
  if (type.startsWith("audio/")) return "audio";
  if (type.startsWith("video/") && SOUND_NAME.test(name)) return "audio";
  if (type === "text/x-diff") return "diff";
  if (type === "text/html") return "other";
  return TEXT_TYPE.test(type) ? "text" : "other";
}

/** @param {number} bytes @returns {string} such as "1.5 KiB" or "12 MiB" */
export function sizeInWords(bytes) {
  if (bytes < 2 ** 10) return `${bytes} B`;
  const [amount, unit] = bytes < 2 ** 20 ? [bytes / 2 ** 10, "KiB"] : [bytes / 2 ** 20, "MiB"];
  return `${amount.toFixed(amount < 10 ? 1 : 0)} ${unit}`;
}

/**
 * Returns what stands for a message on one line: its text or, like the hub's previews, its files' names.
 * @param {{text: string, files?: {name: string}[]}} message
 * @returns {string}
 */
export function textOrNames({ text, files = [] }) {
  if (text.trim() || !files.length) return text.trim();
  const names = files.map((file) => file.name).join(", ");
  return files.length === 1 ? `File: ${names}` : `${files.length} files: ${names}`;
}
