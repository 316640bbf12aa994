// Calls to the JSON API.

import { endRevokedSession, endSession, session } from "./session.js";

export const SESSION_HEADER = "Wigwag-Session";
export const TIMEOUT_MS = 30_000;
const UNREACHABLE = "The hub cannot be reached. Check your connection and try again.";
// The statuses of a refusal that a later try would get again.
const LASTING_STATUSES = [400, 403, 404, 409, 413];

/** @typedef {(address: string, options: RequestInit) => Promise<Response>} Transport */

/** An error that the hub itself answered with. */
export class Refusal extends Error {
  /** @param {number} status @param {{code: string, message: string, details?: Record<string, unknown>}} error */
  constructor(status, { code, message, details = {} }) {
    super(message);
    this.status = status;
    this.code = code;
    this.details = details;
  }
}

/** @param {unknown} error @returns {error is Refusal} whether a later try would end the same way */
export function isLasting(error) {
  return error instanceof Refusal && LASTING_STATUSES.includes(error.status);
}

/**
 * Resolves to a successful response, or rejects with a message fit to show.
 * @param {string} address
 * @param {RequestInit} options
 * @param {Transport} transport
 * @returns {Promise<Response>}
 */
export async function fetchOrFail(address, options, transport = fetch) {
  const response = await transport(address, options).catch(unreachable);
  if (response.ok) return response;
  const answer = await response.json().catch(() => undefined);
  if (answer?.error?.code) throw new Refusal(response.status, answer.error);
  // A proxy wants a sign-in of its own, and asks for it when the page loads.
  if (response.status === 401) location.reload();
  throw new Error(UNREACHABLE);
}

/**
 * Fetches from the API under this tab's sign-in, and ends the sign-in if the hub refuses it.
 * @param {string} path below /api/v1
 * @param {RequestInit} options
 * @param {Transport} [transport]
 * @returns {Promise<Response>}
 */
export async function fetchAPI(path, options, transport) {
  try {
    return await fetchOrFail(`/api/v1${path}`, { ...options, headers: { ...options.headers, [SESSION_HEADER]: session } }, transport);
  } catch (error) {
    if (error instanceof Refusal && error.code === "unauthenticated") {
      if (error.details.revoked) endRevokedSession();
      else endSession({ erase: false });
    }
    throw error;
  }
}

/**
 * Resolves to the answer's JSON, or rejects with a message fit to show.
 * @param {string} method
 * @param {string} path below /api/v1
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function call(method, path, body) {
  const response = await fetchAPI(path, {
    method,
    headers: body && { "Content-Type": "application/json" },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  return response.json().catch(unreachable);
}

/** @param {unknown} cause @returns {never} */
export function unreachable(cause) {
  throw new Error(UNREACHABLE, { cause });
}

/**
 * @param {unknown} error
 * @returns {string}
 */
export function explain(error) {
  return error instanceof Error ? error.message : String(error);
}
