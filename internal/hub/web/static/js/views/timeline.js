// A chat's scrolling messages. It follows the end while the reader is there,
// and otherwise keeps their place. It never moves a pending request that is in
// view, and never brings a new one to where the reader saw another.

import { button, el, icon, keyedList } from "../dom.js";
import { historyAt, loadedHistory, loadPage, markRead, trim } from "../history.js";
import { pinnedRow, releasePlaces, restorePlaces } from "../places.js";
import { progressIn } from "../progress.js";
import { withCardsInPlace } from "../steady.js";
import { changed } from "../store.js";
import { timelineRows } from "./timeline-rows.js";

/** @import { History } from "../history.js" */
/** @import { Chat } from "../types.js" */
/** @import { Actions } from "./message.js" */

/** @typedef {{id: string, edge: "top" | "bottom", at: number}} Anchor where one edge of a row is on the screen */

const NEAR_END_PX = 40;
const LOAD_AHEAD_PX = 200;
const ABOVE_UNREAD_PX = 80;
// The last row counts as seen once this much of it is in view.
const MIN_VISIBLE_PX = 16;
const RELOAD_RETRY_MS = 3000;

/**
 * @param {string} chatId
 * @param {string} messageId to open at, or "" for the first unread message or else the end
 * @param {Omit<Actions, "show">} composing the actions that go to the chat's composer
 * @returns {{element: HTMLElement, draw: (chat: Chat) => void, show: Actions["show"]}}
 */
export function timeline(chatId, messageId, composing) {
  const scroller = el("div", { className: "timeline keeps-places", role: "log", ariaLabel: "Messages", tabIndex: 0 });
  const jumpLabel = el("span", "");
  const jump = button("small jump", () => show(""), icon("down"), jumpLabel);
  const showRows = keyedList(scroller);
  const actions = { ...composing, show };
  let opened = false;
  /** Whether it scrolls to each new message. */
  let following = false;
  /** @type {string | undefined} the first message that was unread when the chat was opened */
  let firstUnread;
  /** @type {{id: string, highlight: boolean} | null} where to go once it has loaded; the id "" is the end */
  let target = null;
  /** Whether a pending request has been in view since the reader last asked to go somewhere. */
  let sawRequest = false;
  /** Whether only a pending request keeps it from following. */
  let pausedForRequest = false;
  /** Whether the history is being read again, while the old rows stay on show. */
  let stale = false;
  let reloadTimer = 0;
  /** How far it was scrolled when it last went to the end. */
  let followedTo = 0;

  const distanceToEnd = () => scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight;
  const size = () => `${scroller.clientWidth} ${scroller.clientHeight}`;
  // The scroller's size and width when they were last looked at, to tell a resize from the reader's scrolling.
  let knownSize = "";
  let knownWidth = 0;

  /** @returns {boolean} whether the reader sees the chat's last message */
  function atEnd() {
    if (loadedHistory(chatId)?.more.after) return false;
    // A change of size moves the end, although the reader has not scrolled away from it.
    if (following && size() !== knownSize) return true;
    const lastTop = scroller.lastElementChild?.getBoundingClientRect().top ?? 0;
    return distanceToEnd() < NEAR_END_PX && lastTop + MIN_VISIBLE_PX < scroller.getBoundingClientRect().bottom;
  }

  function goToEnd() {
    releasePlaces(scroller);
    scroller.scrollTop = scroller.scrollHeight;
    followedTo = scroller.scrollTop;
  }

  /**
   * An answer that streams is drawn many times a second. Each time would pull back a reader who has only begun to scroll up.
   * @returns {boolean}
   */
  function isLeavingStream() {
    return progressIn(chatId).length > 0 && scroller.scrollTop < followedTo && distanceToEnd() > 1;
  }

  /** @param {string} selector @param {"top" | "bottom"} edge of the view @returns {boolean} whether such an element ends below it */
  function reachesBelow(selector, edge) {
    const line = scroller.getBoundingClientRect()[edge];
    return [...scroller.querySelectorAll(selector)].some((element) => element.getBoundingClientRect().bottom > line);
  }

  /** Goes to a message, once it has loaded. @param {string} id of the message, or "" for the end */
  function show(id) {
    target = { id, highlight: true };
    sawRequest = false;
    stale = false;
    historyAt(chatId, id);
    changed();
  }

  /** @returns {Anchor | undefined} the first message in sight */
  function firstInView() {
    const top = scroller.getBoundingClientRect().top;
    const row = [...scroller.children].find((row) => row.id && row.getBoundingClientRect().bottom > top);
    if (!row) return undefined;
    // An answer that streams grows at its end. Any other row may lose its author's name when an earlier page comes.
    const edge = row.classList.contains("streaming") ? "top" : "bottom";
    return { id: row.id, edge, at: row.getBoundingClientRect()[edge] };
  }

  /** @param {{id: string, highlight: boolean}} target */
  function scrollToTarget({ id, highlight }) {
    const row = document.getElementById(id);
    scroller.querySelector(".found")?.classList.remove("found");
    if (!row) {
      goToEnd();
      return;
    }
    releasePlaces(scroller);
    const above = highlight ? Math.max((scroller.clientHeight - row.offsetHeight) / 2, 0) : ABOVE_UNREAD_PX;
    scroller.scrollTop = row.offsetTop - above;
    if (!highlight) return;
    row.classList.add("found");
    row.focus({ preventScroll: true });
  }

  function scrolled() {
    pausedForRequest = false;
    if (following !== atEnd()) changed();
    following = atEnd();
    loadAhead();
  }

  /** Loads the next page when the reader nears either end of what is loaded. After a failure they must ask for it. */
  function loadAhead() {
    const history = loadedHistory(chatId);
    if (!history || history.error) return;
    if (history.more.before && scroller.scrollTop < LOAD_AHEAD_PX) void loadPage(history, "before");
    else if (history.more.after && distanceToEnd() < LOAD_AHEAD_PX) void loadPage(history, "after");
  }

  function resized() {
    // Turning a phone lays everything out anew, so no card has a place to keep.
    const widthChanged = scroller.clientWidth !== knownWidth;
    if (widthChanged) releasePlaces(scroller);
    knownWidth = scroller.clientWidth;
    knownSize = size();
    // A growing composer or a phone's keyboard must not cover the last message.
    if (following && (widthChanged || mayFollow())) withCardsInPlace(goToEnd);
    else if (following !== atEnd()) changed();
    following = following && atEnd();
  }

  scroller.onscroll = scrolled;
  new ResizeObserver(resized).observe(scroller);

  /** @returns {boolean} whether going to the end would neither move a pending card nor put one where another was */
  function mayFollow() {
    if (!sawRequest && !pinnedRow(scroller)) return true;
    return !reachesBelow(".request.pending", "top");
  }

  /**
   * Returns the history to draw. If events were missed it is read again, about the reader's place.
   * @param {Chat} chat
   * @param {string | undefined} firstInSight
   * @returns {History}
   */
  function historyFor(chat, firstInSight) {
    if (!opened) {
      opened = true;
      firstUnread = chat.first_unread;
      target = { id: messageId || firstUnread || "", highlight: Boolean(messageId) };
      return historyAt(chatId, target.id);
    }
    const known = loadedHistory(chatId);
    if (known) return known;
    const readersPlace = following ? "" : firstInSight ?? "";
    if (!target && sawRequest) {
      // The old rows stay until the new ones have loaded, so that no card moves.
      stale = true;
      return historyAt(chatId, pinnedRow(scroller) || readersPlace);
    }
    target ??= { id: readersPlace, highlight: false };
    return historyAt(chatId, target.id);
  }

  /** Loads again by itself, since the old rows on show leave no room for a Try again button. @param {History} history */
  function retryLater(history) {
    clearTimeout(reloadTimer);
    reloadTimer = setTimeout(() => {
      if (scroller.isConnected && !history.loaded) void loadPage(history, "before");
    }, RELOAD_RETRY_MS);
  }

  /** Draws the rows, and then scrolls: to a target, to the end, or so that the reader's place stays. @param {Chat} chat */
  function draw(chat) {
    const anchor = firstInView();
    const pinned = Boolean(pinnedRow(scroller));
    if (pinned && !target) sawRequest = true;
    const history = historyFor(chat, anchor?.id);
    // A loading notice would replace the cards, and take the focus from a note that is being typed.
    if (stale && !history.loaded) {
      if (history.error) retryLater(history);
      return;
    }
    stale = false;

    // In a hidden tab it does not follow, so that the reader comes back to the first new message.
    const wasAtEnd = !target && following && atEnd() && !document.hidden && !isLeavingStream();
    if (wasAtEnd && !pinned) trim(history);
    showRows(timelineRows(chat, history, firstUnread, actions));
    const keptCard = restorePlaces();
    // Once the request is settled it follows again, unless that would skip what has gathered meanwhile.
    const catchingUp = pausedForRequest && !document.hidden && distanceToEnd() < scroller.clientHeight / 2;
    pausedForRequest = (pausedForRequest || wasAtEnd) && !mayFollow();
    if (!history.loaded) {
      // Unsent messages stand below the loading notice.
      goToEnd();
    } else if (target) {
      scrollToTarget(target);
      target = null;
    } else if ((wasAtEnd || catchingUp) && mayFollow()) {
      goToEnd();
    } else if (!keptCard && anchor) {
      keepInPlace(anchor);
    }
    knownSize = size();
    following = history.loaded && atEnd();
    jump.hidden = following || !history.loaded;
    jumpLabel.textContent = jumpText(chat);
    markReadIfSeen(chat, history);
  }

  /** A chat counts as read only while its end is in view, in a visible tab. @param {Chat} chat @param {History} history */
  function markReadIfSeen(chat, history) {
    if (!chat.unread || !following || document.hidden) return;
    const last = [...history.messages.keys()].at(-1);
    if (last) void markRead(chatId, last);
  }

  /** Scrolls so that a row is where it was. @param {Anchor} anchor */
  function keepInPlace({ id, edge, at }) {
    const row = document.getElementById(id);
    if (!row) return;
    const shift = row.getBoundingClientRect()[edge] - at;
    if (shift) scroller.scrollTop += shift;
  }

  /** @param {Chat} chat @returns {string} */
  function jumpText(chat) {
    if (!chat.unread) return "Latest messages";
    return reachesBelow(".request-controls", "bottom") ? "New request" : "New messages";
  }

  return { element: el("div", "timeline-frame", scroller, jump), draw, show };
}
