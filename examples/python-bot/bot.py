"""A small wigwag agent that needs only Python's standard library.

It echoes what it is told. Told "deploy", it asks for approval first.

    WIGWAG_URL=http://127.0.0.1:8787 WIGWAG_KEY=wgk_... python3 bot.py
"""

import json
import os
import sys
import time
import urllib.request
from typing import Any

JSON = dict[str, Any]


class Hub:
    """The hub is stateless, so a tool call is one POST."""

    def __init__(self, url: str, key: str) -> None:
        self.endpoint = url.rstrip("/").removesuffix("/mcp") + "/mcp"
        self.headers = {
            "Authorization": f"Bearer {key}",
            "Content-Type": "application/json",
        }

    def call(self, tool: str, **arguments: object) -> JSON:
        """Run a tool, and wait out rate limits."""
        params = {"name": tool, "arguments": arguments}
        body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        post = urllib.request.Request(
            self.endpoint, json.dumps(body).encode(), self.headers
        )
        while True:
            with urllib.request.urlopen(post, timeout=60) as response:
                result = json.load(response)["result"]
            answer: JSON = json.loads(result["content"][0]["text"])
            if not result.get("isError"):
                return answer
            error = answer["error"]
            if error["code"] != "rate_limited":
                sys.exit(f"{tool}: {error['message']}")
            time.sleep(error["details"]["retry_after_seconds"])


def handle(hub: Hub, message: JSON) -> None:
    """Answer one message. The outcome of a request arrives as a message too."""
    if not message["expects_your_reply"]:
        return
    chat, text = message["chat_id"], message["text"]

    def reply(answer: str) -> None:
        hub.call("reply", chat_id=chat, replying_to=message["message_id"], text=answer)

    # "request" is set by the hub alone, so no text can pass for an approval.
    status = message.get("request", {}).get("status")
    if status == "approved":
        reply("Deployed.")
    elif status:
        reply(f"Not deployed: the request was {status}.")
    elif message["from_role"] == "owner" and text.strip().lower() == "deploy":
        # The answer comes back as a message, so the bot is free meanwhile.
        hub.call(
            "request_approval", chat_id=chat, action="Deploy the demo", wait_seconds=0
        )
        hub.call("mark_read", chat_id=chat)
    else:
        reply(f"You said: {text[:1000]}")


def main() -> None:
    url, key = os.environ.get("WIGWAG_URL"), os.environ.get("WIGWAG_KEY")
    if not url or not key:
        sys.exit("Set WIGWAG_URL and WIGWAG_KEY from the agent's setup message.")
    hub = Hub(url, key)
    # The bot first answers what came while it was off, and then waits for more.
    tool = "get_new_messages"
    try:
        while True:
            page = hub.call(tool, limit=100)
            for message in page["messages"]:
                handle(hub, message)
            # What expects a reply comes first, so a page without any ends the backlog.
            answered = any(m["expects_your_reply"] for m in page["messages"])
            if not (page["more"] and answered):
                tool = "wait_for_messages"
    except OSError as error:
        sys.exit(f"{error}. Check WIGWAG_URL and WIGWAG_KEY, and that the hub runs.")


if __name__ == "__main__":
    main()
