// A model server for the real agents. It speaks just enough of each one's streaming API to answer "done".
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
const item = { type: "message", id: "m", role: "assistant", content: [{ type: "output_text", text: "done" }] };

/** The events to send, by a part of the request's path. */
const STREAMS = {
  "/messages": [
    {
      type: "message_start",
      message: { id: "m", type: "message", role: "assistant", model: "mock", content: [], usage },
    },
    { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
    { type: "content_block_delta", index: 0, delta: { type: "text_delta", text: "done" } },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: "end_turn" }, usage },
    { type: "message_stop" },
  ],
  "/responses": [
    { type: "response.created", response: { id: "r" } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id: "r", usage } },
  ],
  ":streamGenerateContent": [
    { candidates: [{ content: { role: "model", parts: [{ text: "done" }] }, finishReason: "STOP" }] },
  ],
};

/** Returns the server's URL, and a list that gets the body of each request. */
export async function startMockModel(t) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push(await text(request));
    const events = Object.entries(STREAMS).find(([part]) => request.url.includes(part))?.[1];
    response.writeHead(events ? 200 : 404, { "content-type": "text/event-stream" });
    const format = (event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
    response.end(events?.map(format).join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}
