// Fetching files. An element cannot load one by its address, since it would not send the sign-in's header.

import { fetchAPI, TIMEOUT_MS, unreachable } from "./api.js";

/** @import { HubFile } from "./types.js" */

// The hub keeps a thumbnail within 200 KiB, so these take 12 MiB at most.
const THUMBNAILS_KEPT = 60;

/** @type {Map<string, Blob>} by the file's id, the least recently used first */
const thumbnails = new Map();

/** @param {HubFile} file @param {AbortSignal} signal @returns {Promise<Blob>} */
export async function fetchThumbnail({ file_id: id }, signal) {
  let thumbnail = thumbnails.get(id);
  if (!thumbnail) {
    const response = await fetchAPI(`/files/${id}/thumbnail`, { signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]) });
    thumbnail = await response.blob().catch(unreachable);
  }
  thumbnails.delete(id);
  thumbnails.set(id, thumbnail);
  for (const old of [...thumbnails.keys()].slice(0, -THUMBNAILS_KEPT)) thumbnails.delete(old);
  return thumbnail;
}

/**
 * @param {HubFile} file
 * @param {AbortSignal} signal
 * @param {(percent: number) => void} onProgress
 * @returns {Promise<Blob>}
 */
export async function fetchFile(file, signal, onProgress) {
  const response = await fetchAPI(`/files/${file.file_id}`, { signal });
  let received = 0;
  const counter = new TransformStream({
    transform(chunk, onward) {
      received += chunk.length;
      onProgress(Math.floor((100 * received) / file.size));
      onward.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(counter)).blob().catch(unreachable);
}

/**
 * Returns the text in a file's first bytes.
 * @param {HubFile} file
 * @param {number} length in bytes
 * @param {AbortSignal} signal
 * @returns {Promise<string>}
 */
export async function fetchText(file, length, signal) {
  const response = await fetchAPI(`/files/${file.file_id}`, { signal, headers: { Range: `bytes=0-${length - 1}` } });
  // A proxy may have dropped the range.
  const bytes = new Uint8Array(await response.arrayBuffer().catch(unreachable)).subarray(0, length);
  // As a stream, it leaves out a character that the range has cut in two.
  return new TextDecoder(encodingOf(bytes)).decode(bytes, { stream: file.size > length });
}

/** Windows writes UTF-16, behind a byte order mark. @param {Uint8Array} bytes @returns {string} */
function encodingOf([first, second]) {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  if (first === 0xfe && second === 0xff) return "utf-16be";
  return "utf-8";
}
