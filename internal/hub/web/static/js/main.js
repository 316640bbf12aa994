// Starts the app, and shows the view that the address names.

import { byId } from "./dom.js";
import { reloadFailed } from "./history.js";
import { flush, unsent } from "./outbox.js";
import { refreshProfile } from "./profile.js";
import { clearNotifications, startPush } from "./push.js";
import { router } from "./router.js";
import { steadily } from "./steady.js";
import { applyEvent, changed, refreshLists, reportGap, state, subscribe } from "./store.js";
import { follow } from "./stream.js";
import { applyTheme } from "./theme.js";
import { openAddAgent } from "./views/add-agent.js";
import { chatList } from "./views/chat-list.js";
import { drawFrame } from "./views/frame.js";
import { drawGuide } from "./views/guide.js";
import { openNewGroup } from "./views/new-group.js";
import { drawSetupStatus } from "./views/setup.js";

/**
 * What fills the pane. It is drawn after every change, and opened and closed once.
 * @typedef {{element: HTMLElement, draw: () => void, opened?: () => void, closed?: () => void}} View
 */

const drawPane = router();
const drawChatList = chatList(byId("chat-list"));
let lost = false;
let following = false;

function draw() {
  const banner = byId("connection");
  banner.textContent = lost ? "No live connection to the hub. Reconnecting…" : state.error;
  // There is no chat list yet to show them in.
  if (banner.textContent && !state.loaded && unsent().length) banner.textContent += ` Unsent messages kept here: ${unsent().length}.`;
  banner.hidden = !banner.textContent;
  if (!state.loaded) return;

  drawChatList();
  drawFrame();
  drawGuide();
  drawSetupStatus();
  drawPane();
}

applyTheme();
byId("app").hidden = false;
void startPush();
void flush();
byId("add-agent").onclick = openAddAgent;
byId("new-group").onclick = openNewGroup;
byId("skip").onclick = () => byId("pane").focus();
addEventListener("hashchange", changed);
document.addEventListener("visibilitychange", () => following && void refreshLists());
subscribe(() => steadily(draw));

// Reading starts once the stream is open, so that nothing falls between the two.
follow({
  ready(gap) {
    if (gap) reportGap();
    reloadFailed();
    void flush();
    following = true;
    lost = false;
    void refreshProfile();
    void refreshLists();
    void clearNotifications();
  },
  event(event) {
    if (event.type === "chat" || event.type === "request") void clearNotifications();
    if (event.type === "profile") void refreshProfile();
    applyEvent(event);
  },
  lost() {
    lost = true;
    changed();
    if (!state.loaded) void refreshLists();
  },
});
